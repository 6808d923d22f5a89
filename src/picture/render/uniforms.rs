//! The block of values that every shader reads.

use bytemuck::{Pod, Zeroable};
use nalgebra::{Isometry3, Matrix4, Point3, Vector2};

use super::camera::corners;
use super::quality::QualitySettings;
use super::{Frame, View};
use crate::picture::render::appearance;
use crate::scene::{Style, Vec3};

const HAS_PARALLEL_RAYS: i32 = 32;

type Mat4 = [[f32; 4]; 4];

/// The same layout as `Frame` in shaders/frame.glsl, which says what each field is.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Uniforms {
    view_from_tank: Mat4,
    tank_from_view: Mat4,
    world_from_tank: Mat4,
    light_from_tank: Mat4,
    tank_from_light: Mat4,
    lens: [f32; 2],
    pub resolution: [f32; 2],
    eye: [f32; 3],
    pub far: f32,
    sun: [f32; 3],
    spacing: f32,
    tank_size: [f32; 3],
    cell: f32,
    box_min: [f32; 3],
    ground: f32,
    box_max: [f32; 3],
    extinction: f32,
    lens_shift: f32,
    tile: f32,
    foam_radius: f32,
    light_depth: f32,
    march_steps: i32,
    light_steps: i32,
    filter_taps: i32,
    features: i32,
    target: [f32; 4],
}

impl Uniforms {
    /// `solids` holds the corners of a box around each solid.
    pub fn new(
        frame: &Frame,
        view: &View,
        settings: &QualitySettings,
        samples: [u32; 2],
        solids: &[Vec3],
    ) -> Self {
        let (scene, look) = (&*frame.scene, &frame.scene.presentation.look);
        let (size, scale) = (scene.world.tank.size, scene.world.tank.size.norm());
        let view_from_tank = view.orbit.view_from_world() * frame.tank;
        let eye = view_from_tank.inverse().translation.vector;
        let points = [&corners(Vec3::zeros(), size), solids].concat();

        let sun = frame.tank.inverse_transform_vector(&look.sun());
        let (light_from_tank, light_depth) = fit_light(sun, &points);

        let (surface, has_floor) = (look.style == Style::Surface, !scene.world.tank.open[2]);
        // In the order of the `HAS_` bits.
        let features = [
            !solids.is_empty(),
            has_floor,
            surface,
            frame.diffuse_slots > 0,
            settings.fine_detail,
            view.orbit.is_parallel(),
            look.is_on_white(),
            frame.has_pockets,
        ];
        let cells = Vec3::from(frame.cells.map(f64::from));
        let matrix = |matrix: Matrix4<f64>| matrix.cast::<f32>().into();
        let vector = |vector: Vec3| vector.cast::<f32>().into();
        Self {
            view_from_tank: matrix(view_from_tank.to_matrix()),
            tank_from_view: matrix(view_from_tank.inverse().to_matrix()),
            world_from_tank: matrix(frame.tank.to_matrix()),
            light_from_tank: matrix(light_from_tank),
            tank_from_light: matrix(light_from_tank.try_inverse().unwrap_or_default()),
            lens: view.lens().cast::<f32>().into(),
            resolution: samples.map(|side| side as f32),
            eye: vector(eye),
            far: (scale + points.iter().map(|point| (point - eye).norm()).fold(0.0, f64::max))
                as f32,
            sun: vector(sun),
            spacing: frame.spacing as f32,
            tank_size: vector(size),
            cell: size.component_div(&cells).max() as f32,
            box_min: [0.0; 3],
            ground: frame.ground() as f32,
            box_max: vector(appearance::uncut_size(scene)),
            extinction: appearance::extinction(scene) as f32,
            lens_shift: view.shift as f32,
            tile: (scale / 24.0) as f32,
            foam_radius: frame.foam_radius() as f32,
            light_depth: light_depth as f32,
            march_steps: settings.march_steps,
            light_steps: settings.light_steps,
            target: [view.orbit.distance() as f32; 4],
            filter_taps: settings.filter_taps,
            features: features.iter().enumerate().map(|(bit, &on)| i32::from(on) << bit).sum(),
        }
    }

    /// The rectangle of samples that the liquid can cover: x, y, width and height.
    pub fn tank_rectangle(&self) -> [i32; 4] {
        let (resolution, lens) = (Vector2::from(self.resolution), Vector2::from(self.lens));
        let (mut low, mut high) = (resolution, Vector2::zeros());
        for corner in corners(Vec3::zeros(), nalgebra::Vector3::from(self.box_max).cast()) {
            let seen = Matrix4::from(self.view_from_tank)
                .transform_point(&Point3::from(corner.cast::<f32>()));
            if seen.z > -self.spacing || self.features & HAS_PARALLEL_RAYS != 0 {
                return [0, 0, resolution.x as i32, resolution.y as i32];
            }
            let position = seen.coords.xy().component_div(&lens) / -seen.z
                + Vector2::new(self.lens_shift, 0.0);
            let sample = position.add_scalar(1.0).component_mul(&resolution) / 2.0;
            (low, high) = (low.inf(&sample), high.sup(&sample));
        }
        let low = low.sup(&Vector2::zeros());
        let size = (high.inf(&resolution) - low).sup(&Vector2::zeros());
        [low.x, low.y, size.x + 2.0, size.y + 2.0].map(|value| value as i32)
    }
}

/// A projection along the sun's rays that puts `points` in the unit cube, and its depth in metres.
fn fit_light(sun: Vec3, points: &[Vec3]) -> (Matrix4<f64>, f64) {
    let up = if sun.z.abs() < 0.95 { Vec3::z() } else { Vec3::x() };
    let turn = Isometry3::look_at_lh(&Point3::origin(), &Point3::from(-sun), &up);
    let turned = points.iter().map(|point| turn * point);
    let low = turned.clone().fold(Vec3::repeat(f64::MAX), |low, point| low.inf(&point));
    let extent = turned.fold(Vec3::repeat(f64::MIN), |high, point| high.sup(&point)) - low;
    // The margin catches light that the liquid bends outwards.
    let (low, extent) = (low - 0.04 * extent, 1.08 * extent);
    let fitted = turn
        .to_matrix()
        .append_translation(&-low)
        .append_nonuniform_scaling(&extent.map(f64::recip));
    (fitted, extent.z)
}
