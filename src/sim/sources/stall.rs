//! A source is a pump, and stalls when the closed space that it feeds is full.

use crate::scene::World;

/// The base stall pressure, in Pa. It compresses air to 6 % of its volume.
const STALL_PRESSURE: f64 = 5e6;
/// A bound on the pressure of a jet's own impact, as a multiple of ρ v².
const IMPACT_FACTOR: f64 = 4.0;

/// The pressure at which sources stall, in Pa. It is far above what the liquid's weight or a jet's
/// speed could cause.
pub fn stall_pressure(world: &World) -> f64 {
    let density = world.materials_poured().map(|it| it.density).fold(0.0, f64::max);
    let speed = world.emitters.iter().map(|it| it.speed).fold(0.0, f64::max);
    let head = world.gravity.norm() * world.tank.size.norm() + IMPACT_FACTOR * speed * speed;
    STALL_PRESSURE + world.air.pressure + density * head
}

/// Whether a source is stopped at this pressure. A stalled source restarts at half the stall
/// pressure.
pub fn stalls(world: &World, pressure: f64, is_stalled: bool) -> bool {
    pressure > stall_pressure(world) * if is_stalled { 0.5 } else { 1.0 }
}
