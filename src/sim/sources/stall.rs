//! A source is a pump, and stalls when the closed space that it feeds is full.

use crate::scene::Scene;

/// In Pa. Air at this pressure takes up 6 % of its room.
const STALL_PRESSURE: f64 = 5e6;
/// Against ρ v². A jet's own impact stays under this.
const IMPACT: f64 = 4.0;

/// In Pa. It is far above what the liquid's weight or a jet's speed could account for.
pub fn stall_pressure(scene: &Scene) -> f64 {
    let density = scene.materials_poured().map(|it| it.density).fold(0.0, f64::max);
    let speed = scene.emitters.iter().map(|it| it.speed).fold(0.0, f64::max);
    let head = scene.gravity.norm() * scene.tank.size.norm() + IMPACT * speed * speed;
    STALL_PRESSURE + scene.air.pressure + density * head
}

/// Whether a source stands still at this pressure. One that has stalled waits until it has fallen to half.
pub fn stalls(scene: &Scene, pressure: f64, is_stalled: bool) -> bool {
    pressure > stall_pressure(scene) * if is_stalled { 0.5 } else { 1.0 }
}
