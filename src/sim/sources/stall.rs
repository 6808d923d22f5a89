//! A source is a pump, and stalls when the closed space that it feeds is full.

use crate::scene::World;

/// In Pa. Air at this pressure takes up 6 % of its room.
const STALL_PRESSURE: f64 = 5e6;
/// Against ρ v². A jet's own impact stays under this.
const IMPACT: f64 = 4.0;

/// In Pa. It is far above what the liquid's weight or a jet's speed could account for.
pub fn stall_pressure(world: &World) -> f64 {
    let density = world.materials_poured().map(|it| it.density).fold(0.0, f64::max);
    let speed = world.emitters.iter().map(|it| it.speed).fold(0.0, f64::max);
    let head = world.gravity.norm() * world.tank.size.norm() + IMPACT * speed * speed;
    STALL_PRESSURE + world.air.pressure + density * head
}

/// Whether a source stands still at this pressure. One that has stalled waits until it has fallen to half.
pub fn stalls(world: &World, pressure: f64, is_stalled: bool) -> bool {
    pressure > stall_pressure(world) * if is_stalled { 0.5 } else { 1.0 }
}
