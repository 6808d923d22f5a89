//! The world as the tracer's kernels take it: the camera and the launch parameters.

use std::f64::consts::TAU;

use super::layout::{LaunchParams, Lens};
use crate::launch::{Float4, Int4};
use crate::picture::prepare::Volume;
use crate::picture::surface::Surface;
use crate::picture::world::{Camera, Drawable, World, corners};
use crate::scene::{Vec3, Walls, bounds_of};

/// The share of a map's side that is left around the tank, for light that the liquid bends outwards.
const MARGIN: f64 = 0.12;

/// A low-discrepancy sequence in 0 to 1 (Roberts 2018), for an irrational `step`.
pub fn low_discrepancy(index: u32, step: f64) -> f64 {
    (f64::from(index) * step).fract()
}

pub fn lens(camera: &Camera, [width, height]: [u32; 2]) -> Lens {
    let [right, up, back] = camera.axes;
    Lens {
        eye: Float4::new(camera.eye, camera.focus),
        right: Float4::new(right, camera.lens.x),
        up: Float4::new(up, camera.lens.y),
        back: Float4::new(back, camera.shift),
        size: Int4([width as i32, height as i32, camera.is_parallel.into(), 0]),
    }
}

/// Everything but the sun's direction and maps, which [`aim_sun`] adds.
pub fn of(world: &World, surface: &Surface, volume: &Volume) -> LaunchParams {
    let World { frame, light, tank, scenery, .. } = world;
    // The inset puts a solid that is flush with a wall in front of the liquid, and the floor inside it.
    let (inset, (low, high)) =
        (Vec3::new(1.0, -1.0, 1.0) * 2e-4 * tank.diagonal, world.liquid_box());
    let sides = 0b11_00_11 & !tank.open_sides;
    LaunchParams {
        bulk: surface.bulk,
        fine: surface.fine,
        bricks: surface.bricks,
        grid: volume.grid,
        stage: world.stage(),
        liquids: world.liquids,
        water: world.water_grid(),
        optics_cells: volume.mixture.cells.unwrap_or_default(),
        tank_position: tank.pose.translation.vector.into(),
        tank_rotation: Float4(tank.pose.rotation.coords.cast().into()),
        box_min: (low + inset).into(),
        box_max: (high - inset.abs()).into(),
        lamp_count: light.lamps.len() as i32,
        is_transparent: light.is_transparent.into(),
        panes: if scenery.walls == Walls::Glass { sides } else { 0 },
        scale: tank.diagonal as f32,
        spacing: frame.spacing as f32,
        time: frame.wrapped_time(),
        ..LaunchParams::default()
    }
}

/// Fits the sun's maps around the tank. Each round but the first takes the sun from another point
/// of its disc, and shifts the photons by part of a texel.
pub fn aim_sun(params: &mut LaunchParams, world: &World, side: usize, round: u32) {
    let World { light, tank, drawables, .. } = world;
    let axes = |sun: Vec3| {
        let across = tank.pose.inverse_transform_vector(&Vec3::y()).cross(&sun);
        let across = across.try_normalize(1e-3).unwrap_or(sun.cross(&Vec3::z()).normalize());
        [across, sun.cross(&across), sun]
    };
    let [across, along, sun] = axes(tank.pose.inverse_transform_vector(&light.sky.sun));
    let (sin, cos) = (TAU * low_discrepancy(round, 0.754_877_67)).sin_cos();
    let stray = 0.5 * light.sun_radius * low_discrepancy(round, 0.569_840_29).sqrt();
    let axes = axes((sun + stray * (cos * across + sin * along)).normalize());

    let glass = drawables.iter().filter(|it| it.is_glass).flat_map(Drawable::corners);
    let points = corners(Vec3::zeros(), tank.size).into_iter().chain(glass);
    let seen = points.map(|point| Vec3::from(axes.map(|axis| axis.dot(&point))));
    let (low, high) = bounds_of(seen);
    let extent = high - low;
    let density = extent.map(|extent| side as f64 / ((1.0 + 2.0 * MARGIN) * extent));
    let shift = [0.819_172_5, 0.671_043_6].map(|step| low_discrepancy(round, step));
    let start = |axis: usize| low[axis] - MARGIN * extent[axis] - shift[axis] / density[axis];
    // The photons start far enough back for the solids that stand out of the tank to shade it.
    let front = low.z + extent.z + f64::from(params.scale);

    params.sun = Float4::new(axes[2], light.sun_radius);
    params.map_corner = (axes[0] * start(0) + axes[1] * start(1) + axes[2] * front).into();
    params.map_across = Float4::new(axes[0], density.x);
    params.map_along = Float4::new(axes[1], density.y);
    params.map_side = side as i32;
}
