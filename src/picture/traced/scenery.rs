//! The tank's floor and a basin's walls, as solids for the tracer.

use crate::picture::world::{Drawable, Role};
use crate::scene::{Finish, Scene, Shape, Texture, Vec3, Walls};

/// The floor's thickness.
pub fn thickness(scene: &Scene) -> f64 {
    0.007 * scene.world.tank.size.norm()
}

fn slab(min: Vec3, max: Vec3, role: Role, texture: Texture) -> Drawable {
    let (color, roughness) = match texture {
        Texture::Auto | Texture::Tiles => ([0.47, 0.56, 0.6], 0.22),
        Texture::Plain => ([0.72, 0.72, 0.72], 0.5),
        Texture::Wood | Texture::Planks => ([0.6, 0.46, 0.33], 0.5),
        Texture::Stone | Texture::Paving => ([0.58, 0.56, 0.52], 0.7),
        Texture::Sand | Texture::Ground => ([0.7, 0.63, 0.5], 0.9),
    };
    let texture = if texture == Texture::Auto { Texture::Tiles } else { texture };
    let Shape { geometry, pose } = Shape::cuboid(min, max);
    let finish = Finish { roughness, texture, ..Finish::default() };
    Drawable { finish, role, ..Drawable::plain(geometry, pose, color) }
}

pub fn of(scene: &Scene) -> Vec<Drawable> {
    let (tank, look, thickness) = (&scene.world.tank, &scene.presentation.look, thickness(scene));
    let rim = if look.walls == Walls::Basin { 4.0 } else { 0.3 } * thickness;
    let (mut min, mut max) = (Vec3::repeat(-rim), tank.size.add_scalar(rim));
    for axis in [0, 2] {
        min[axis] *= f64::from(!tank.open[2 * axis]);
        max[axis] -= rim * f64::from(tank.open[2 * axis + 1]);
    }
    let mut slabs = Vec::new();
    if !tank.open[2] {
        (min.y, max.y) = (-thickness, 0.0);
        slabs.push(slab(min, max, Role::Floor, look.floor));
    }
    if look.walls == Walls::Basin {
        (min.y, max.y) = (0.0, look.wall_height * tank.size.y);
        for side in [0, 1, 4, 5].into_iter().filter(|&side| !tank.open[side]) {
            let (mut min, mut max, axis) = (min, max, side / 2);
            if side % 2 == 0 {
                max[axis] = 0.0
            } else {
                min[axis] = tank.size[axis]
            }
            // The long walls make the corners.
            if axis == 0 {
                (min.z, max.z) = (0.0, tank.size.z);
            }
            slabs.push(slab(min, max, Role::Wall, Texture::Stone));
        }
    }
    slabs
}
