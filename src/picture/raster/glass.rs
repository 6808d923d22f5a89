//! What is blended over a composed picture: the glass, and the tank's edges.

use super::models::Models;
use crate::picture::gl::{Blend, Draw, Program, Vertices};
use crate::picture::world::World;
use crate::scene::Walls;

/// Draws into the bound target. `half_width` is that of an edge, in the target's pixels.
pub fn draw(glass: &Program, edges: &Program, models: &Models, world: &World, half_width: f32) {
    for drawable in world.drawables.iter().filter(|drawable| drawable.is_glass) {
        glass.draw(Draw { blend: Blend::Over, ..models.draw(drawable, &world.view) });
    }
    if world.tank.walls != Walls::None {
        let parameters = [half_width, world.tank.open_sides as f32, 0.0, 0.0];
        let vertices = Vertices::triangles(12 * 6);
        edges.draw(Draw { vertices, parameters, blend: Blend::Over, ..Draw::default() });
    }
}
