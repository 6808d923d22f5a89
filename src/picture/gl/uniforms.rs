//! The world as the shaders get it: one block of uniforms that every program reads.

use bytemuck::{Pod, Zeroable};
use nalgebra::Isometry3;

use crate::picture::world::World;
use crate::picture::world::constants::TILES_PER_DIAGONAL;
use crate::scene::Vec3;

// The bits of `features`.
pub const HAS_SOLIDS: i32 = 1;
const HAS_FLOOR: i32 = 2;
const HAS_SURFACE: i32 = 4;
const HAS_FOAM: i32 = 8;
pub const HAS_FINE_DETAIL: i32 = 16;
pub const HAS_PARALLEL_RAYS: i32 = 32;
const HAS_WHITE_BACKDROP: i32 = 64;
const HAS_POCKETS: i32 = 128;

type Mat4 = [[f32; 4]; 4];

/// The same layout as `Frame` in shaders/picture/gl/frame.glsl, which says what each field is.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Uniforms {
    pub view_from_tank: Mat4,
    pub tank_from_view: Mat4,
    pub world_from_tank: Mat4,
    pub light_from_tank: Mat4,
    pub tank_from_light: Mat4,
    pub lens: [f32; 2],
    pub resolution: [f32; 2],
    pub eye: [f32; 3],
    pub far: f32,
    pub sun: [f32; 3],
    pub spacing: f32,
    pub tank_size: [f32; 3],
    pub cell: f32,
    pub box_min: [f32; 3],
    pub ground: f32,
    pub box_max: [f32; 3],
    pub extinction: f32,
    pub lens_shift: f32,
    pub tile: f32,
    pub foam_radius: f32,
    pub light_depth: f32,
    pub march_steps: i32,
    pub light_steps: i32,
    pub filter_taps: i32,
    pub features: i32,
    pub target: [f32; 4],
}

impl Uniforms {
    /// The world, for a target of a size that stores the depth `far` as one. What only the raster
    /// renderer reads is left at zero.
    pub fn new(world: &World, resolution: [u32; 2], far: f64) -> Self {
        let World { frame, camera, light, tank, liquid, .. } = world;
        let tank_from_view = camera.view_from_tank.inverse();
        let features = [
            (HAS_FLOOR, tank.has_floor),
            (HAS_SURFACE, world.legend.is_none()),
            (HAS_FOAM, frame.diffuse_slots > 0),
            (HAS_PARALLEL_RAYS, camera.is_parallel),
            (HAS_WHITE_BACKDROP, light.is_on_white),
            (HAS_POCKETS, frame.has_pockets),
        ];
        let cells = Vec3::from(frame.cells.map(f64::from));
        let matrix = |pose: Isometry3<f64>| pose.to_matrix().cast::<f32>().into();
        let vector = |vector: Vec3| vector.cast::<f32>().into();
        Self {
            view_from_tank: matrix(camera.view_from_tank),
            tank_from_view: matrix(tank_from_view),
            world_from_tank: matrix(tank.pose),
            lens: camera.lens.cast::<f32>().into(),
            resolution: resolution.map(|side| side as f32),
            eye: vector(tank_from_view.translation.vector),
            far: far as f32,
            sun: vector(tank.pose.inverse_transform_vector(&light.sun)),
            spacing: frame.spacing as f32,
            tank_size: vector(tank.size),
            cell: tank.size.component_div(&cells).max() as f32,
            ground: tank.ground as f32,
            box_max: vector(tank.uncut_size),
            extinction: liquid.extinction as f32,
            lens_shift: camera.shift as f32,
            tile: (tank.diagonal / f64::from(TILES_PER_DIAGONAL)) as f32,
            foam_radius: liquid.foam_radius as f32,
            features: features.iter().filter(|(_, is_set)| *is_set).map(|(bit, _)| bit).sum(),
            target: [camera.focus as f32; 4],
            ..Self::zeroed()
        }
    }
}
