//! A source is a pump, and stalls when the closed space that it feeds is full.

use super::saved::{SavedSources, Source};
use crate::scene::World;

/// The base stall pressure, in Pa. It compresses air to 6 % of its volume.
const STALL_PRESSURE: f64 = 5e6;
/// A bound on the pressure of a jet's own impact, as a multiple of ρ v².
const IMPACT_FACTOR: f64 = 4.0;
/// Sources restart after this many steps of relief. In a space with no air left the pressure drifts,
/// and can pass through any value on its way to a vacuum.
const RELIEF_STEPS: u32 = 12;

/// The pressure at which sources stall, in Pa. It is far above what the liquid's weight or a jet's
/// speed could cause.
pub fn stall_pressure(world: &World) -> f64 {
    let density = world.materials_poured().map(|it| it.density).fold(0.0, f64::max);
    let speed = world.emitters.iter().map(|it| it.speed).fold(0.0, f64::max);
    let head = world.gravity.norm() * world.tank.size.norm() + IMPACT_FACTOR * speed * speed;
    STALL_PRESSURE + world.air.pressure + density * head
}

/// Stops and starts the sources by the pressure that each meets, in Pa.
pub fn update(saved: &mut SavedSources, world: &World, pressures: &[(Source, f64)]) {
    let were_stalled = std::mem::take(&mut saved.stalled);
    let has_room = |&(source, pressure): &(Source, f64)| {
        were_stalled.contains(&source) && is_relieved(world, pressure)
    };
    let steps =
        if pressures.iter().any(has_room) { saved.relief_steps.saturating_add(1) } else { 0 };
    saved.relief_steps = if steps < RELIEF_STEPS { steps } else { 0 };
    let is_stalled = |reading: &&(Source, f64)| match were_stalled.contains(&reading.0) {
        true => steps < RELIEF_STEPS || !has_room(reading),
        false => reading.1 > stall_pressure(world),
    };
    saved.stalled = pressures.iter().filter(is_stalled).map(|&(source, _)| source).collect();
}

/// Whether a stalled source's space has room again, going by this one reading.
fn is_relieved(world: &World, pressure: f64) -> bool {
    let is_near_vacuum = world.air.pressure > 0.0 && pressure < -0.5 * world.air.pressure;
    pressure < 0.5 * stall_pressure(world) && !is_near_vacuum
}
