//! The numbers that the tracer's kernels take: the camera, the sun's maps and the scene's look.

use std::f64::consts::TAU;

use nalgebra::Point3;

use super::layout::{AS_LIGHT, Lens, ON_FILM, ON_PAPER, Print, Setting};
use super::scenery;
use super::sky::Sky;
use crate::launch::{Float4, Int4};
use crate::picture::present::surface::Surface;
use crate::picture::present::volume::Volume;
use crate::picture::render::appearance;
use crate::picture::render::{Drawable, Frame, View, corners};
use crate::scene::{Vec3, Walls};

/// The share of a map's side that is left around the tank, for light that the liquid bends outwards.
const MARGIN: f64 = 0.12;

/// The `index`th of some numbers that fill 0 to 1 evenly (Roberts 2018), from `start` on.
pub fn even(index: u32, step: f64, start: f64) -> f64 {
    (start + f64::from(index) * step).fract()
}

pub fn lens(frame: &Frame, view: &View, [width, height]: [u32; 2]) -> Lens {
    let [right, up, back] =
        view.orbit.axes().map(|axis| frame.tank.inverse_transform_vector(&axis));
    let eye = frame.tank.inverse_transform_point(&Point3::from(view.orbit.eye()));
    Lens {
        eye: Float4::new(eye.coords, view.orbit.distance()),
        right: Float4::new(right, view.lens().x),
        up: Float4::new(up, view.lens().y),
        back: Float4::new(back, view.shift),
        size: Int4([width as i32, height as i32, view.orbit.is_parallel().into(), 0]),
    }
}

pub fn print(frame: &Frame, view: &View, samples: u32, is_linear: bool) -> Print {
    let look = &frame.scene.presentation.look;
    let shown = if look.is_on_white() { ON_PAPER } else { ON_FILM };
    Print {
        samples,
        brightness: look.exposure.exp2() as f32,
        medium: if is_linear { AS_LIGHT } else { shown },
        far: frame.far(view) as f32,
    }
}

/// All but the sun, which [`aim_sun`] adds.
pub fn of(frame: &Frame, surface: &Surface, volume: &Volume, sky: &Sky) -> Setting {
    let (scene, look) = (&*frame.scene, &frame.scene.presentation.look);
    let scale = scene.world.tank.size.norm();
    // A solid that is flush with a wall must be in front of the liquid, and the floor in it.
    let inset = Vec3::new(1.0, -1.0, 1.0) * 2e-4 * scale;
    let sides = 0b11_00_11 & !scene.world.tank.open_sides();
    Setting {
        bulk: surface.bulk,
        fine: surface.fine,
        bricks: surface.bricks,
        grid: volume.grid,
        tank_size: scene.world.tank.size.into(),
        tank_position: frame.tank.translation.vector.into(),
        tank_rotation: Float4(frame.tank.rotation.coords.cast().into()),
        box_min: inset.into(),
        box_max: (appearance::uncut_size(scene) - inset.abs()).into(),
        sun_color: Float4::new(sky.panorama_sun(), sky.sun.y),
        only_color: volume.only_color.unwrap_or(Float4([-1.0; 4])),
        environment: sky.environment,
        panes: if look.walls == Walls::Glass { sides } else { 0 },
        scale: scale as f32,
        spacing: frame.spacing as f32,
        ground: (frame.ground() - 0.8 * scenery::thickness(scene)) as f32,
        extinction: appearance::extinction(scene) as f32,
        ripples: look.ripples as f32,
        // A float must still tell one frame from the next.
        time: frame.time.rem_euclid(3600.0) as f32,
        terrace: if scene.world.solids.iter().any(|it| it.shape.is_terrain()) {
            0.0
        } else {
            0.55 * scale as f32
        },
        ..Setting::default()
    }
}

/// Each round but the first takes the sun from another point of its disc, and moves its photons.
pub fn aim_sun(
    setting: &mut Setting,
    frame: &Frame,
    drawables: &[Drawable],
    sky: &Sky,
    side: usize,
    round: u32,
) {
    let axes = |sun: Vec3| {
        let across = frame.tank.inverse_transform_vector(&Vec3::y()).cross(&sun);
        let across = across.try_normalize(1e-3).unwrap_or(sun.cross(&Vec3::z()).normalize());
        [across, sun.cross(&across), sun]
    };
    let [across, along, sun] = axes(frame.tank.inverse_transform_vector(&sky.sun));
    let (sin, cos) = (TAU * even(round, 0.754_877_67, 0.0)).sin_cos();
    let stray = 0.5 * sky.sun_radius() * even(round, 0.569_840_29, 0.0).sqrt();
    let axes = axes((sun + stray * (cos * across + sin * along)).normalize());

    let glass = drawables.iter().filter(|it| it.is_glass).flat_map(Drawable::corners);
    let points = corners(Vec3::zeros(), frame.scene.world.tank.size).into_iter().chain(glass);
    let seen = points.map(|point| Vec3::from(axes.map(|axis| axis.dot(&point))));
    let low = seen.clone().fold(Vec3::repeat(f64::MAX), |low, point| low.inf(&point));
    let extent = seen.fold(Vec3::repeat(f64::MIN), |high, point| high.sup(&point)) - low;
    let density = extent.map(|extent| side as f64 / ((1.0 + 2.0 * MARGIN) * extent));
    let shift = [0.819_172_5, 0.671_043_6].map(|step| even(round, step, 0.0));
    let start = |axis: usize| low[axis] - MARGIN * extent[axis] - shift[axis] / density[axis];
    // Far enough back for the solids that stand out of the tank to shade it.
    let front = low.z + extent.z + f64::from(setting.scale);

    setting.sun = Float4::new(axes[2], sky.sun_radius());
    setting.map_corner = (axes[0] * start(0) + axes[1] * start(1) + axes[2] * front).into();
    setting.map_across = Float4::new(axes[0], density.x);
    setting.map_along = Float4::new(axes[1], density.y);
    setting.map_side = side as i32;
}
