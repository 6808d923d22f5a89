//! Where a scene's particles are born.

use crate::launch::Float4;
use crate::scene::{Geometry, Scene, Shape, Vec3};
use crate::sim::geometry::{grid_points, shape_distance, solid_distance};
use crate::sim::particles::ParticleState;

/// Keeps a size that is a whole number of spacings from losing a layer to rounding.
const SLACK: f64 = 1e-4;

/// The part of a shape's bounds that is in the tank.
pub fn bounds_in_tank(scene: &Scene, shape: &Shape) -> (Vec3, Vec3) {
    let (low, high) = shape.bounds();
    let low = low.sup(&Vec3::zeros());
    (low, high.inf(&scene.tank.size).sup(&low))
}

/// An upright box has a lattice of its own, which starts half a spacing inside its faces. Every
/// other shape takes its points from the tank's.
pub fn is_upright_box(shape: &Shape) -> bool {
    matches!(shape.geometry, Geometry::Box { .. }) && shape.pose.rotation.angle() == 0.0
}

pub fn whole_spacings(length: f64, spacing: f64) -> f64 {
    (length / spacing + SLACK).floor()
}

/// The corner and the size of the lattice that covers a shape.
fn lattice(scene: &Scene, shape: &Shape, spacing: f64) -> (Vec3, [usize; 3]) {
    let (mut low, high) = bounds_in_tank(scene, shape);
    let counts = std::array::from_fn(|axis| {
        let tank = scene.tank.size[axis];
        if !is_upright_box(shape) {
            let first = (low[axis] / spacing).floor();
            low[axis] = first * spacing;
            return ((high[axis] / spacing).ceil().min(whole_spacings(tank, spacing)) - first)
                as usize;
        }
        let count = whole_spacings(high[axis] - low[axis], spacing);
        // What doesn't make a whole layer is left off a free face, not off one against a wall.
        let spare = high[axis] - low[axis] - count * spacing;
        if high[axis] >= tank - SLACK * spacing {
            low[axis] += if low[axis] > 0.0 { spare } else { spare / 2.0 };
        }
        count as usize
    });
    (low, counts)
}

/// The particles of every fluid, in the solver's units. Where fluids overlap, the first one wins.
pub fn particles(scene: &Scene, spacing: f64) -> Vec<ParticleState> {
    let mut particles = Vec::new();
    for (index, fluid) in scene.fluids.iter().enumerate() {
        let shape = &fluid.shape;
        let is_clear_of = |other: &Shape, point| {
            let room = match (is_upright_box(other), is_upright_box(shape)) {
                (true, _) => 0.5 - SLACK,
                (false, true) => 1.0,
                (false, false) => 0.0,
            };
            shape_distance(other, point) > room * spacing
        };
        let (corner, counts) = lattice(scene, shape, spacing);
        let points = grid_points(corner, Vec3::repeat(spacing), counts).filter(|&point| {
            (is_upright_box(shape) || shape_distance(shape, point) <= 0.0)
                && scene
                    .solids
                    .iter()
                    .all(|solid| solid_distance(solid, point) > (0.5 - SLACK) * spacing)
                && scene.fluids[..index].iter().all(|earlier| is_clear_of(&earlier.shape, point))
        });
        for point in points {
            let position = Float4::new(point / spacing, fluid.material as f64);
            let velocity = (fluid.velocity / spacing).into();
            particles.push(ParticleState::new(particles.len() as u32, position, velocity));
        }
    }
    particles
}
