//! The world as the tracer's kernels take it: the camera, the tone mapping and the launch parameters.

use std::f64::consts::TAU;

use nalgebra::Point3;

use super::layout::{CLAMPED_CURVE, FILMIC_CURVE, LINEAR_CURVE, LaunchParams, Lens, ToneMapping};
use super::scenery;
use super::sky::Sky;
use crate::launch::{Float4, Int4};
use crate::picture::prepare::Volume;
use crate::picture::surface::Surface;
use crate::picture::world::{Camera, Drawable, World, corners};
use crate::scene::{Vec3, Walls};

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

/// The depth that a traced picture stores as one.
pub fn far(World { view, tank, .. }: &World) -> f64 {
    (view.orbit.eye() - (tank.pose * Point3::from(tank.size / 2.0)).coords).norm() + tank.diagonal
}

pub fn tone_mapping(world: &World, samples: u32, is_linear: bool) -> ToneMapping {
    let for_screen = if world.light.is_on_white { CLAMPED_CURVE } else { FILMIC_CURVE };
    ToneMapping {
        samples,
        exposure: world.light.exposure as f32,
        curve: if is_linear { LINEAR_CURVE } else { for_screen },
        far: far(world) as f32,
    }
}

/// Everything but the sun's direction and maps, which [`aim_sun`] adds.
pub fn of(world: &World, surface: &Surface, volume: &Volume, sky: &Sky) -> LaunchParams {
    let World { frame, tank, liquid, .. } = world;
    // The inset puts a solid that is flush with a wall in front of the liquid, and the floor inside it.
    let inset = Vec3::new(1.0, -1.0, 1.0) * 2e-4 * tank.diagonal;
    let sides = 0b11_00_11 & !tank.open_sides;
    let has_terrain = frame.scene.world.solids.iter().any(|it| it.shape.is_terrain());
    LaunchParams {
        bulk: surface.bulk,
        fine: surface.fine,
        bricks: surface.bricks,
        grid: volume.grid,
        tank_size: tank.size.into(),
        tank_position: tank.pose.translation.vector.into(),
        tank_rotation: Float4(tank.pose.rotation.coords.cast().into()),
        box_min: inset.into(),
        box_max: (tank.uncut_size - inset.abs()).into(),
        sun_color: Float4::new(sky.panorama_sun(), sky.sun.y),
        uniform_color: volume.uniform_color.unwrap_or(Float4([-1.0; 4])),
        environment: sky.environment,
        panes: if tank.walls == Walls::Glass { sides } else { 0 },
        scale: tank.diagonal as f32,
        spacing: frame.spacing as f32,
        ground: (tank.ground - 0.8 * scenery::thickness(&frame.scene)) as f32,
        extinction: liquid.extinction as f32,
        ripples: liquid.ripples as f32,
        // The time wraps, so that a float can still tell one frame from the next.
        time: frame.time.rem_euclid(3600.0) as f32,
        terrace: if has_terrain { 0.0 } else { 0.55 * tank.diagonal as f32 },
        ..LaunchParams::default()
    }
}

/// Fits the sun's maps around the tank. Each round but the first takes the sun from another point
/// of its disc, and shifts the photons by part of a texel.
pub fn aim_sun(params: &mut LaunchParams, world: &World, sky: &Sky, side: usize, round: u32) {
    let World { tank, drawables, .. } = world;
    let axes = |sun: Vec3| {
        let across = tank.pose.inverse_transform_vector(&Vec3::y()).cross(&sun);
        let across = across.try_normalize(1e-3).unwrap_or(sun.cross(&Vec3::z()).normalize());
        [across, sun.cross(&across), sun]
    };
    let [across, along, sun] = axes(tank.pose.inverse_transform_vector(&sky.sun));
    let (sin, cos) = (TAU * low_discrepancy(round, 0.754_877_67)).sin_cos();
    let stray = 0.5 * sky.sun_radius() * low_discrepancy(round, 0.569_840_29).sqrt();
    let axes = axes((sun + stray * (cos * across + sin * along)).normalize());

    let glass = drawables.iter().filter(|it| it.is_glass).flat_map(Drawable::corners);
    let points = corners(Vec3::zeros(), tank.size).into_iter().chain(glass);
    let seen = points.map(|point| Vec3::from(axes.map(|axis| axis.dot(&point))));
    let low = seen.clone().fold(Vec3::repeat(f64::MAX), |low, point| low.inf(&point));
    let extent = seen.fold(Vec3::repeat(f64::MIN), |high, point| high.sup(&point)) - low;
    let density = extent.map(|extent| side as f64 / ((1.0 + 2.0 * MARGIN) * extent));
    let shift = [0.819_172_5, 0.671_043_6].map(|step| low_discrepancy(round, step));
    let start = |axis: usize| low[axis] - MARGIN * extent[axis] - shift[axis] / density[axis];
    // The photons start far enough back for the solids that stand out of the tank to shade it.
    let front = low.z + extent.z + f64::from(params.scale);

    params.sun = Float4::new(axes[2], sky.sun_radius());
    params.map_corner = (axes[0] * start(0) + axes[1] * start(1) + axes[2] * front).into();
    params.map_across = Float4::new(axes[0], density.x);
    params.map_along = Float4::new(axes[1], density.y);
    params.map_side = side as i32;
}
