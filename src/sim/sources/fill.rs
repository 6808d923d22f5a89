//! The particles that a scene begins with.
//!
//! Reads the scene's fluids and solids, and returns each particle's initial state.

use std::collections::HashMap;

use super::lattice::Lattice;
use super::packing::{MIN_SEPARATION, Packing};
use super::room::{FluidDomain, Volume};
use crate::launch::Float4;
use crate::scene::{Region, Scene, Solid, Vec3};
use crate::sim::dye;
use crate::sim::geometry::{Surface, Walls};
use crate::sim::materials::heat_of;
use crate::sim::particles::ParticleState;
use crate::sim::scheme::Scheme;
use crate::sim::solids::Unresolved;

/// Fills the scene's fluids with particles, in the solver's units.
pub fn particles(scene: &Scene, scheme: Scheme, spacing: f64) -> Vec<ParticleState> {
    let is_seen = |solid: &Solid| Unresolved::of(scheme, solid, spacing).is_none();
    let (walls, mut earlier, mut particles) =
        (Walls::of(scene, spacing, is_seen), Vec::new(), Vec::new());
    for (index, fluid) in scene.world.fluids_by_precedence() {
        let (lattice, is_whole) = Lattice::covering(&scene.world, fluid, spacing);
        let own = match is_whole {
            true => Volume::Shape(Surface::of_volume(&lattice.shape(), spacing)),
            false => Volume::new(&scene.world, fluid, lattice, &walls, spacing),
        };
        if scene.world.materials[fluid.material].is_air {
            earlier.push(own);
            continue;
        }
        let domain = FluidDomain {
            tank: scene.world.tank.size,
            walls: &walls,
            own: &own,
            earlier: &earlier,
        };
        let mut points = Packing { lattice, domain, cell: scheme.cell }.points();
        if !earlier.is_empty() {
            drop_crowded(&mut points, &particles, |at| domain.clearance(at * spacing) < spacing);
        }
        if points.is_empty() && matches!(fluid.region, Region::Fill(_)) {
            tracing::warn!(
                "`fluid.{index}` is empty: under its level, `from` is in a solid or in another fluid"
            );
        }
        let (velocity, dye) = ((fluid.velocity / spacing).into(), dye::premultiplied(fluid.dye));
        let heat =
            heat_of(&scene.world.materials[fluid.material], fluid.temperature, fluid.salinity);
        for point in points {
            let position = Float4::new(point, fluid.material as f64);
            particles.push(ParticleState {
                dye,
                heat,
                ..ParticleState::new(particles.len() as u32, position, velocity)
            });
        }
        earlier.push(own);
    }
    particles
}

/// Drops the points that are too near an earlier fluid's particles, since each fluid is packed
/// separately.
fn drop_crowded(
    points: &mut Vec<Vec3>,
    earlier: &[ParticleState],
    is_outer: impl Fn(Vec3) -> bool,
) {
    let cube_of = |point: Vec3| point.map(|at| at.floor() as i32);
    let mut outer = HashMap::<_, Vec<usize>>::new();
    for (index, &point) in points.iter().enumerate().filter(|(_, point)| is_outer(**point)) {
        let [low, high] =
            [-MIN_SEPARATION, MIN_SEPARATION].map(|side| cube_of(point.add_scalar(side)));
        for z in low.z..=high.z {
            for y in low.y..=high.y {
                (low.x..=high.x).for_each(|x| outer.entry([x, y, z]).or_default().push(index));
            }
        }
    }
    let mut is_kept = vec![true; points.len()];
    for other in earlier.iter().map(|particle| particle.position.xyz()) {
        for &index in outer.get(cube_of(other).as_slice()).into_iter().flatten() {
            is_kept[index] &= (points[index] - other).norm() >= MIN_SEPARATION;
        }
    }
    let mut is_kept = is_kept.into_iter();
    points.retain(|_| is_kept.next() == Some(true));
}
