//! What stands around the simulation: the tank's floor and walls, and the stage, the land or the sea.

use super::cache::WorldCache;
use super::drawables::{Drawable, Role};
use super::frame::Frame;
use super::land::{LAND_REACH, Setting};
use super::layout::{CATCHER, LAND, NO_GROUND, SEA, STAGE};
use super::open_water::{OpenWater, SEA_REACH};
use super::view::Camera;
use crate::scene::{
    Cut, Environment, Finish, Floor, Scene, Shape, Solid, Style, Surroundings, Texture, Vec3,
    Viewpoint, Walls,
};

pub struct Scenery {
    /// `STAGE`, `LAND` and so on.
    pub surroundings: i32,
    /// How the tank's sides look. In a landscape it has none.
    pub walls: Walls,
    pub floor: Option<Drawable>,
    pub basin: Vec<Drawable>,
    /// With few triangles, and with many.
    pub land: Option<[Drawable; 2]>,
    pub water: Option<OpenWater>,
}

/// The surroundings that a scene asks for. A figure, which is cut open or seen without perspective,
/// stands on the stage.
pub fn surroundings(scene: &Scene) -> i32 {
    let (look, tank) = (&scene.presentation.look, &scene.world.tank);
    let is_level =
        [tank.tilt, tank.rock.amplitude, tank.shake.amplitude, tank.position] == [Vec3::zeros(); 4];
    let is_view =
        is_level && look.cut == Cut::None && look.view == Viewpoint::Camera && !look.transparent;
    match (look.floor, look.surroundings) {
        (Floor::Shadows, _) => CATCHER,
        (_, Surroundings::Sea) if is_view && look.style == Style::Surface => SEA,
        (Floor::None, _) => NO_GROUND,
        _ if look.environment == Environment::White && look.panorama.is_none() => NO_GROUND,
        (_, Surroundings::Auto) if is_view && look.is_outdoors() && terrain(scene).is_some() => {
            LAND
        }
        _ => STAGE,
    }
}

/// Fixed terrain that covers the tank's floor.
fn terrain(scene: &Scene) -> Option<&Solid> {
    let size = scene.world.tank.size.xz();
    let mut solids = scene.world.solids.iter().enumerate();
    let found = solids.find(|(index, solid)| {
        let (low, high) = solid.shape.bounds();
        let covers = low.xz() <= 0.02 * size && high.xz() >= 0.98 * size;
        solid.shape.is_terrain()
            && covers
            && scene.stays_put(*index)
            && !solid.finish.hidden
            && !solid.finish.holdout
    });
    found.map(|(_, solid)| solid)
}

impl Scenery {
    pub(super) fn new(frame: &Frame, camera: &Camera, cache: &mut WorldCache) -> Self {
        let (scene, world) = (&*frame.scene, &frame.scene.world);
        let (mut surroundings, mut land, mut water) = (surroundings(scene), None, None);
        let is_sea = surroundings == SEA;
        if is_sea {
            water = frame.edges.as_ref().map(|edges| OpenWater::sea(edges, world.waves.is_some()));
        }
        if let Some(terrain) = terrain(scene).filter(|_| is_sea || surroundings == LAND) {
            let sides = world.open_ends().map(|(.., side)| side);
            let mut has_river = [0, 1, 4, 5].map(|side| !world.tank.has_wall(side));
            sides.for_each(|side| has_river[side.axis() + side.index() % 2] = true);
            let found = cache.land(&terrain.shape, Setting { has_river, is_sea_bed: is_sea });
            // From under the land there would be nothing to see.
            let target = camera.eye - camera.focus * camera.axes[2];
            match found.filter(|it| !it.hides(camera.eye, target)) {
                Some(found) => {
                    if !is_sea && found.bounds().size() <= 1.04 * world.tank.size.xz() {
                        water = frame.edges.as_deref().and_then(OpenWater::rivers);
                    }
                    land = Some([false, true].map(|is_fine| found.drawable(terrain, is_fine)));
                }
                None if is_sea => {}
                None => surroundings = STAGE,
            }
        }
        let walls = if [LAND, SEA].contains(&surroundings) {
            Walls::None
        } else {
            scene.presentation.look.walls
        };
        let (floor, basin) = slabs(scene, walls);
        Self {
            surroundings,
            walls,
            floor: floor.filter(|_| surroundings != SEA),
            basin,
            land,
            water,
        }
    }

    /// How far it reaches, in the tank's diagonals.
    pub fn reach(&self) -> f64 {
        match self.surroundings {
            SEA => 2.0 * SEA_REACH,
            LAND => 3.0 * LAND_REACH,
            _ => 0.0,
        }
    }

    /// The floor's thickness, or zero.
    pub fn thickness(&self) -> f64 {
        self.floor.as_ref().map_or(0.0, |floor| 2.0 * floor.geometry.bounds().1.y)
    }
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
    let Shape { geometry, pose, .. } = Shape::cuboid(min, max);
    let finish = Finish { roughness, texture, ..Finish::default() };
    Drawable { finish, role, ..Drawable::plain(geometry, pose, color) }
}

/// The tank's floor, and a basin's walls.
fn slabs(scene: &Scene, walls: Walls) -> (Option<Drawable>, Vec<Drawable>) {
    let (tank, look) = (&scene.world.tank, &scene.presentation.look);
    let thickness = 0.007 * tank.size.norm();
    let rim = if walls == Walls::Basin { 4.0 } else { 0.3 } * thickness;
    let (mut min, mut max) = (Vec3::repeat(-rim), tank.size.add_scalar(rim));
    for axis in [0, 2] {
        min[axis] *= f64::from(tank.has_wall(2 * axis));
        max[axis] -= rim * f64::from(!tank.has_wall(2 * axis + 1));
    }
    (min.y, max.y) = (-thickness, 0.0);
    let floor = match look.floor {
        Floor::Textured(texture) if !tank.open[2] => Some(slab(min, max, Role::Floor, texture)),
        _ => None,
    };
    let mut slabs = Vec::new();
    if walls == Walls::Basin {
        (min.y, max.y) = (0.0, look.wall_height * tank.size.y);
        for side in [0, 1, 4, 5].into_iter().filter(|&side| tank.has_wall(side)) {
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
    (floor, slabs)
}
