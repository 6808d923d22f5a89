//! The parts that many of the cases' scenes have in common.

use crate::scene::{Fill, Fluid, Material, Scene, Shape, Solid, Vec3};

/// Indices into a tank's `open`.
pub const BOTTOM: usize = 2;
pub const FAR_END: usize = 1;

/// That of real water, in N/m.
pub const SURFACE_TENSION: f64 = 0.072;

/// A tank of this size, with still water up to a depth.
pub fn pool(size: [f64; 3], depth: f64) -> Scene {
    let mut scene = Scene::new(size);
    scene.world.fluids.push(liquid([0.0; 3], [size[0], depth, size[2]]));
    scene
}

/// A box of the scene's first material, by its lowest and its highest corner.
pub fn liquid(min: impl Into<Vec3>, max: impl Into<Vec3>) -> Fluid {
    Fluid::new(Shape::cuboid(min, max))
}

/// The scene's first material, in all the space that connects to a point, up to a level.
#[expect(clippy::needless_update, reason = "later versions may add fields")]
pub fn flood(from: impl Into<Vec3>, level: f64) -> Fluid {
    Fluid::new(Fill { from: from.into(), level, ..Default::default() })
}

/// A fixed box, by its lowest and its highest corner.
pub fn block(min: impl Into<Vec3>, max: impl Into<Vec3>) -> Solid {
    Solid::new(Shape::cuboid(min, max))
}

/// A fixed box that is rotated about z, so that it rises towards +x.
pub fn ramp(center: [f64; 3], size: [f64; 3], degrees: f64) -> Solid {
    Solid::new(Shape::cuboid_around(center, size).rotated([0.0, 0.0, degrees]))
}

/// A cylinder that lies across the tank, along z.
pub fn cylinder_across(center: [f64; 3], radius: f64, length: f64) -> Shape {
    Shape::cylinder(center, radius, length).rotated([90.0, 0.0, 0.0])
}

/// An upright tube with a closed top, in a tank that just holds it. Its lower end lies below the
/// tank's open bottom.
pub fn inverted_tube(outer_radius: f64, height: f64, wall: f64) -> Scene {
    let mut scene = Scene::new([2.0 * outer_radius, height, 2.0 * outer_radius]);
    scene.world.tank.open[BOTTOM] = true;
    let shape = Shape::cylinder([outer_radius, 0.0, outer_radius], outer_radius, 2.0 * height);
    scene.world.solids.push(Solid { hollow: Some(wall), ..Solid::new(shape) });
    scene
}

/// The water of a new scene, for changing its properties.
pub fn water(scene: &mut Scene) -> &mut Material {
    &mut scene.world.materials[0]
}

/// Adds air as a material, and a bubble of it. A scene can be given only one in this way.
pub fn add_bubble(scene: &mut Scene, shape: Shape) {
    let material = scene.world.materials.len();
    scene.world.materials.push(Material::air());
    scene.world.fluids.push(Fluid { material, ..Fluid::new(shape) });
}

/// The centres of a grid that has `count` cells along each axis, from its lowest corner.
pub fn cell_centres(corner: Vec3, cell: Vec3, count: usize) -> impl Iterator<Item = Vec3> {
    (0..count.pow(3)).map(move |index| {
        let place = [index % count, index / count % count, index / count / count];
        corner + Vec3::from(place.map(|it| it as f64 + 0.5)).component_mul(&cell)
    })
}
