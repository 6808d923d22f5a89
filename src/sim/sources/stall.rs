//! A source is a pump, and stalls when the closed space that it feeds is full.

use crate::scene::World;

/// The base stall pressure, in Pa. It compresses air to 6 % of its volume.
const STALL_PRESSURE: f64 = 5e6;
/// A bound on the pressure of a jet's own impact, as a multiple of ρ v².
const IMPACT_FACTOR: f64 = 4.0;
/// Sources restart after this many steps of relief. In a space with no air left the pressure drifts,
/// and can pass through any value on its way to a vacuum.
pub const RELIEF_STEPS: u32 = 12;

/// The pressure at which sources stall, in Pa. It is far above what the liquid's weight or a jet's
/// speed could cause.
pub fn stall_pressure(world: &World) -> f64 {
    let density = world.materials_poured().map(|it| it.density).fold(0.0, f64::max);
    let speed = world.emitters.iter().map(|it| it.speed).fold(0.0, f64::max);
    let head = world.gravity.norm() * world.tank.size.norm() + IMPACT_FACTOR * speed * speed;
    STALL_PRESSURE + world.air.pressure + density * head
}

/// Whether a stalled source's space has room again, going by this one reading.
pub fn is_relieved(world: &World, pressure: f64) -> bool {
    let is_near_vacuum = world.air.pressure > 0.0 && pressure < -0.5 * world.air.pressure;
    pressure < 0.5 * stall_pressure(world) && !is_near_vacuum
}
