//! Fitting all of the liquid into a tank that has been made smaller.
//!
//! Reads the new scene, and rewrites the positions of saved particles on the host.

use std::collections::HashSet;

use crate::sim::error::{Error, Result};

use super::geometry::Walls;
use super::particles::ParticleState;
use crate::scene::{Scene, Vec3};

/// Scales the liquid inwards with the sides, and upwards to keep its volume. Particles that end
/// above the lid move to the highest free sites under it. It is an error if there are too few
/// sites.
pub fn squeeze(
    particles: &mut [ParticleState],
    spacing: f64,
    old_size: Vec3,
    scene: &Scene,
) -> Result<()> {
    let size = scene.world.tank.size / spacing;
    let limit = size.cast::<f32>();
    let scale = |axis: usize| {
        let is_in_the_way = particles.iter().any(|it| it.position.0[axis] > limit[axis] - 0.25);
        if is_in_the_way {
            (scene.world.tank.size[axis] / old_size[axis]).min(1.0) as f32
        } else {
            1.0
        }
    };
    let (x, z) = (scale(0), scale(2));
    for particle in particles.iter_mut() {
        let [px, py, pz, material] = particle.position.0;
        particle.position.0 = [px * x, py / (x * z), pz * z, material];
    }
    let is_over = |particle: &ParticleState| particle.position.0[1] > limit.y;
    if !particles.iter().any(is_over) {
        return Ok(());
    }

    let counts = size.map(|side| side.round().max(1.0));
    let (pitch, walls) = (size.component_div(&counts), Walls::stationary(scene, spacing));
    let [columns, layers, rows] = counts.map(|count| count as u32).into();
    let middle =
        |site: [u32; 3]| Vec3::from(site.map(f64::from)).add_scalar(0.5).component_mul(&pitch);
    let sites = (0..layers)
        .rev()
        .flat_map(|y| (0..rows).flat_map(move |z| (0..columns).map(move |x| [x, y, z])));
    // With as many open sites as there are particles, enough of them are sure to be free.
    let open = Vec::from_iter(
        sites.filter(|site| walls.distance(spacing * middle(*site)) > 0.0).take(particles.len()),
    );
    let room = (open.len() as f64).min(size.product().round());
    if room < particles.len() as f64 {
        return Err(Error::TankTooSmall { percent: 100.0 * room / particles.len() as f64 });
    }
    let site_of =
        |it: &ParticleState| it.position.xyz().component_div(&pitch).map(|at| at as u32).into();
    let taken: HashSet<[u32; 3]> =
        particles.iter().filter(|it| !is_over(it)).map(site_of).collect();
    let free = open.into_iter().filter(|site| !taken.contains(site));
    for (particle, site) in particles.iter_mut().filter(|it| is_over(it)).zip(free) {
        particle.position.0[..3].copy_from_slice(middle(site).cast().as_slice());
    }
    Ok(())
}
