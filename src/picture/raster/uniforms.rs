//! What the raster renderer adds to the world's uniforms: its depth range, the sun's projection and
//! its quality.

use nalgebra::{Isometry3, Matrix4, Point3, Vector2};

use super::quality::QualitySettings;
use super::solids::Solids;
use crate::picture::gl::{HAS_FINE_DETAIL, HAS_PARALLEL_RAYS, HAS_SOLIDS, Uniforms};
use crate::picture::world::{Drawable, World, corners};
use crate::scene::{Vec3, bounds_of};

/// A ray that passes this many spacings behind a solid still counts as meeting it.
const SOLIDS_MARGIN: f64 = 2.0;

pub fn of(
    world: &World,
    solids: &Solids,
    settings: &QualitySettings,
    samples: [u32; 2],
    is_linear: bool,
) -> Uniforms {
    let World { camera, light, tank, scenery, .. } = world;
    let (low, high) = solids.bounds();
    let margin = SOLIDS_MARGIN * world.frame.spacing;
    let solids = Vec::from_iter(solids.casters().flat_map(Drawable::corners));
    let points = [&corners(Vec3::zeros(), tank.size)[..], &solids].concat();
    let farthest = points.iter().map(|point| (point - camera.eye).norm()).fold(0.0, f64::max);
    let (light_from_tank, light_depth) =
        fit_light(tank.pose.inverse_transform_vector(&light.sky.sun), &points);

    let common = Uniforms::new(
        world,
        samples,
        (1.0 + scenery.reach()) * tank.diagonal + farthest,
        is_linear,
    );
    Uniforms {
        light_from_tank: light_from_tank.cast::<f32>().into(),
        tank_from_light: light_from_tank.try_inverse().unwrap_or_default().cast::<f32>().into(),
        light_depth: light_depth as f32,
        solids_min: low.add_scalar(-margin).push(0.0).cast().into(),
        solids_max: high.add_scalar(margin).push(0.0).cast().into(),
        march_steps: settings.march_steps,
        light_steps: settings.light_steps,
        filter_taps: settings.filter_taps,
        features: common.features
            | if solids.is_empty() { 0 } else { HAS_SOLIDS }
            | if settings.fine_detail { HAS_FINE_DETAIL } else { 0 },
        ..common
    }
}

/// The rectangle of samples that the liquid can cover: x, y, width and height.
pub fn tank_rectangle(uniforms: &Uniforms) -> [i32; 4] {
    let (resolution, lens) = (Vector2::from(uniforms.resolution), Vector2::from(uniforms.lens));
    let (mut low, mut high) = (resolution, Vector2::zeros());
    for corner in corners(Vec3::zeros(), nalgebra::Vector3::from(uniforms.box_max).cast()) {
        let seen = Matrix4::from(uniforms.view_from_tank)
            .transform_point(&Point3::from(corner.cast::<f32>()));
        if seen.z > -uniforms.spacing || uniforms.features & HAS_PARALLEL_RAYS != 0 {
            return [0, 0, resolution.x as i32, resolution.y as i32];
        }
        let position = seen.coords.xy().component_div(&lens) / -seen.z
            + Vector2::new(uniforms.lens_shift, 0.0);
        let sample = position.add_scalar(1.0).component_mul(&resolution) / 2.0;
        (low, high) = (low.inf(&sample), high.sup(&sample));
    }
    let low = low.sup(&Vector2::zeros());
    let size = (high.inf(&resolution) - low).sup(&Vector2::zeros());
    [low.x, low.y, size.x + 2.0, size.y + 2.0].map(|value| value as i32)
}

/// A projection along the sun's rays that puts `points` in the unit cube, and its depth in metres.
fn fit_light(sun: Vec3, points: &[Vec3]) -> (Matrix4<f64>, f64) {
    let up = if sun.z.abs() < 0.95 { Vec3::z() } else { Vec3::x() };
    let turn = Isometry3::look_at_lh(&Point3::origin(), &Point3::from(-sun), &up);
    let (low, high) = bounds_of(points.iter().map(|point| turn * point));
    let extent = high - low;
    // The margin catches light that the liquid bends outwards.
    let (low, extent) = (low - 0.04 * extent, 1.08 * extent);
    let fitted = turn
        .to_matrix()
        .append_translation(&-low)
        .append_nonuniform_scaling(&extent.map(f64::recip));
    (fitted, extent.z)
}
