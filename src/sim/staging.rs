//! The scene as the solver has it at a time: its tracks followed, its extremes tamed, its free falls open, and the waves'
//! paddle as its last solid.

use super::waves::{self, Paddle};
use crate::scene::Scene;

pub fn stage(written: &Scene, time: f64, paddle: Paddle) -> Scene {
    let mut scene = written.at(time);
    scene.tame();
    for outlet in &scene.outlets {
        scene.tank.open[outlet.side.index()] = outlet.level.is_none();
    }
    for inlet in &scene.inlets {
        scene.tank.open[inlet.side.index()] = false;
    }
    if scene.waves.is_some() {
        let mut solid = waves::solid(scene.tank.size);
        solid.shape.pose.translation.x += paddle.position;
        scene.solids.push(solid);
    }
    scene
}

/// Whether it is another at each time.
pub fn changes(written: &Scene) -> bool {
    !written.tracks.is_empty() || written.waves.is_some()
}
