//! The particles that a scene begins with.

use super::lattice::Lattice;
use super::packing::Packing;
use super::room::{Room, Volume};
use crate::launch::Float4;
use crate::scene::{Region, Scene};
use crate::sim::geometry::{Surface, Walls};
use crate::sim::particles::ParticleState;

/// In the solver's units. Where fluids overlap, the first one wins.
pub fn particles(scene: &Scene, spacing: f64) -> Vec<ParticleState> {
    let (walls, mut earlier, mut particles) =
        (Walls::of(scene, spacing, |_| true), Vec::new(), Vec::new());
    for (index, fluid) in scene.fluids.iter().enumerate() {
        let (lattice, is_whole) = Lattice::covering(scene, fluid, spacing);
        let own = match is_whole {
            true => Volume::Shape(Surface::of_volume(&lattice.shape(), spacing)),
            false => Volume::new(scene, fluid, lattice, &walls, spacing),
        };
        let room = Room { tank: scene.tank.size, walls: &walls, own: &own, earlier: &earlier };
        let points = Packing { lattice, room }.points();
        if points.is_empty() && matches!(fluid.region, Region::Fill(_)) {
            tracing::warn!(
                "`fluid.{index}` is empty: under its level, `from` is in a solid or in another fluid"
            );
        }
        let velocity = (fluid.velocity / spacing).into();
        for point in points {
            let position = Float4::new(point, fluid.material as f64);
            particles.push(ParticleState::new(particles.len() as u32, position, velocity));
        }
        earlier.push(own);
    }
    particles
}
