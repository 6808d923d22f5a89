//! The world as the shaders get it: one block of uniforms that every program reads.

use bytemuck::{Pod, Zeroable};
use nalgebra::Isometry3;

use crate::launch::Float4;
use crate::picture::world::layout::{
    Film, LampLight, Liquids, MAX_LAMPS, Stage, TILES_PER_DIAGONAL, WaterGrid,
};
use crate::picture::world::{World, foam_radius};
use crate::scene::{Vec3, Walls};

// The bits of `features`.
pub const HAS_SOLIDS: i32 = 1;
const HAS_FLOOR: i32 = 2;
const HAS_SURFACE: i32 = 4;
const HAS_FOAM: i32 = 8;
pub const HAS_FINE_DETAIL: i32 = 16;
pub const HAS_PARALLEL_RAYS: i32 = 32;
const HAS_TRANSPARENT_BACKGROUND: i32 = 64;
const HAS_POCKETS: i32 = 128;
const HAS_PANES: i32 = 256;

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
    pub stage: Stage,
    pub film: Film,
    pub liquids: Liquids,
    pub water: WaterGrid,
    pub lamps: [LampLight; MAX_LAMPS],
    pub ambient_cube: [Float4; 6],
    pub lens: [f32; 2],
    pub resolution: [f32; 2],
    pub eye: [f32; 3],
    pub far: f32,
    pub sun: [f32; 3],
    pub spacing: f32,
    pub tank_size: [f32; 3],
    pub cell: f32,
    pub box_min: [f32; 3],
    pub time: f32,
    pub box_max: [f32; 3],
    pub unused: f32,
    pub lens_shift: f32,
    pub tile: f32,
    pub foam_radius: f32,
    pub light_depth: f32,
    pub march_steps: i32,
    pub light_steps: i32,
    pub filter_taps: i32,
    pub features: i32,
    pub floor_min: [f32; 3],
    pub focus: f32,
    pub floor_max: [f32; 3],
    pub lamp_count: i32,
    pub solids_min: [f32; 4],
    pub solids_max: [f32; 4],
}

impl Uniforms {
    /// The world, for a target of a size that stores the depth `far` as one. What only the raster
    /// renderer reads is left at zero.
    pub fn new(world: &World, resolution: [u32; 2], far: f64, is_linear: bool) -> Self {
        let World { frame, camera, light, tank, scenery, .. } = world;
        let tank_from_view = camera.view_from_tank.inverse();
        let features = [
            (HAS_FLOOR, scenery.floor.is_some()),
            (HAS_SURFACE, world.legend.is_none()),
            (HAS_FOAM, frame.diffuse_slots > 0),
            (HAS_PARALLEL_RAYS, camera.is_parallel),
            (HAS_TRANSPARENT_BACKGROUND, light.is_transparent),
            (
                HAS_PANES,
                scenery.walls == Walls::Glass && tank.open_sides & 0b11_00_11 != 0b11_00_11,
            ),
            (HAS_POCKETS, frame.has_pockets),
        ];
        let cell = |cells: [u32; 3]| {
            tank.size.component_div(&Vec3::from(cells.map(f64::from))).max() as f32
        };
        let floor = scenery.floor.as_ref().map(|floor| floor.corners()).unwrap_or_default();
        let (box_min, box_max) = world.liquid_box();
        let matrix = |pose: Isometry3<f64>| pose.to_matrix().cast::<f32>().into();
        let vector = |vector: Vec3| vector.cast::<f32>().into();
        Self {
            view_from_tank: matrix(camera.view_from_tank),
            tank_from_view: matrix(tank_from_view),
            world_from_tank: matrix(tank.pose),
            stage: world.stage(),
            film: light.film(is_linear),
            liquids: world.liquids,
            water: world.water_grid(),
            lamps: std::array::from_fn(|index| light.lamps.get(index).copied().unwrap_or_default()),
            lens: camera.lens.cast::<f32>().into(),
            resolution: resolution.map(|side| side as f32),
            eye: vector(tank_from_view.translation.vector),
            far: far as f32,
            sun: vector(tank.pose.inverse_transform_vector(&light.sky.sun)),
            spacing: frame.spacing as f32,
            tank_size: vector(tank.size),
            cell: cell(frame.cells),
            box_min: vector(box_min),
            time: frame.wrapped_time(),
            box_max: vector(box_max),
            lens_shift: camera.shift as f32,
            tile: (tank.diagonal / f64::from(TILES_PER_DIAGONAL)) as f32,
            foam_radius: foam_radius(frame) as f32,
            features: features.iter().filter(|(_, is_set)| *is_set).map(|(bit, _)| bit).sum(),
            floor_min: vector(floor[0]),
            focus: camera.focus as f32,
            floor_max: vector(floor[7]),
            lamp_count: light.lamps.len() as i32,
            ..Self::zeroed()
        }
    }
}
