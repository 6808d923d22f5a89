//! A camera that orbits a point of the world.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use nalgebra::{Isometry3, Point3, Vector2};

use crate::scene::{Camera, Scene, Vec3, Viewpoint};

const STEEPEST: f64 = 1.55;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Orbit {
    target: Vec3,
    distance: f64,
    /// Radians about y, from +z towards +x.
    azimuth: f64,
    elevation: f64,
    /// The vertical field of view, in degrees.
    fov: f64,
    /// The size of the scene, which limits the zoom.
    scale: f64,
    /// Whether the projection is orthographic, at the scale that the target has in perspective.
    is_parallel: bool,
}

impl Orbit {
    /// The scene's own camera, or one that frames its tank in a picture `aspect` times as wide as high.
    pub fn for_scene(scene: &Scene, aspect: f64) -> Self {
        let (size, scale) = (scene.world.tank.size, scene.world.tank.size.norm());
        let is_parallel = scene.presentation.look.view != Viewpoint::Camera;
        if is_parallel {
            return Self::orthographic(scene.presentation.look.view, size, aspect);
        }
        if let Some(Camera { position, target, fov }) = scene.presentation.camera {
            let away = position - target;
            let elevation = away.y.atan2(away.xz().norm()).clamp(-STEEPEST, STEEPEST);
            let distance = away.norm().max(1e-3 * scale);
            return Self {
                target,
                distance,
                azimuth: away.x.atan2(away.z),
                elevation,
                fov,
                scale,
                is_parallel,
            };
        }

        // The top of a tank is mostly air, and may be cropped.
        let tops = scene.world.shapes().map(|shape| shape.bounds().1.y);
        let top = tops
            .chain(scene.world.emitters.iter().map(|emitter| emitter.position.y))
            .fold(0.0, f64::max);
        let seen = Vec3::new(size.x, (1.15 * top).clamp(0.7 * size.y, size.y), size.z);
        let target = seen.component_mul(&Vec3::new(0.5, 0.36, 0.5));
        let azimuth = if size.z > 1.5 * size.x { 1.1 } else { 0.42 };
        let mut orbit =
            Self { target, distance: 0.0, azimuth, elevation: 0.38, fov: 32.0, scale, is_parallel };
        let (lens, axes) = (orbit.lens(aspect) * 0.95, orbit.axes());
        let needs = corners(Vec3::zeros(), seen).map(|corner| {
            let [x, y, z] = axes.map(|axis| axis.dot(&(corner - target)));
            z + (x.abs() / lens.x).max(y.abs() / lens.y)
        });
        orbit.distance = needs.into_iter().fold(0.0, f64::max);
        orbit
    }

    /// The whole tank, without perspective.
    fn orthographic(view: Viewpoint, size: Vec3, aspect: f64) -> Self {
        let (azimuth, elevation, seen) = match view {
            Viewpoint::Top => (0.0, FRAC_PI_2, size.xz()),
            Viewpoint::Front => (FRAC_PI_2, 0.0, size.zy()),
            _ => (0.0, 0.0, size.xy()),
        };
        // The eye is far away, so that zooming in does not bring the eye into the tank.
        let (scale, half_height) = (size.norm(), 0.53 * seen.y.max(seen.x / aspect));
        let (target, distance) = (size / 2.0, 8.0 * scale);
        let fov = 2.0 * (half_height / distance).atan().to_degrees();
        Self { target, distance, azimuth, elevation, fov, scale, is_parallel: true }
    }

    pub fn as_camera(&self) -> Camera {
        let rounded = |point: Vec3| point.map(|x| (x * 1e4).round() / 1e4);
        Camera { position: rounded(self.eye()), target: rounded(self.target), fov: self.fov }
    }

    /// Right, up and backwards.
    pub fn axes(&self) -> [Vec3; 3] {
        let ((sin_a, cos_a), (sin_e, cos_e)) = (self.azimuth.sin_cos(), self.elevation.sin_cos());
        let (right, back) =
            (Vec3::new(cos_a, 0.0, -sin_a), Vec3::new(sin_a * cos_e, sin_e, cos_a * cos_e));
        [right, back.cross(&right), back]
    }

    pub fn distance(&self) -> f64 {
        self.distance
    }

    pub fn is_parallel(&self) -> bool {
        self.is_parallel
    }

    pub fn eye(&self) -> Vec3 {
        self.target + self.distance * self.axes()[2]
    }

    pub fn view_from_world(&self) -> Isometry3<f64> {
        Isometry3::look_at_rh(
            &Point3::from(self.eye()),
            &Point3::from(self.target),
            &self.axes()[1],
        )
    }

    /// The tangents of half the field of view.
    pub fn lens(&self, aspect: f64) -> Vector2<f64> {
        Vector2::new(aspect, 1.0) * (self.fov.to_radians() / 2.0).tan()
    }

    /// The camera with a lens that is wider by this factor.
    pub fn widened(self, factor: f64) -> Self {
        Self { fov: 2.0 * (factor * self.lens(1.0).y).atan().to_degrees(), ..self }
    }

    /// The ray through a point that is given in half heights from the picture's middle, y up. It
    /// is scaled to advance one unit along the view axis.
    pub fn ray(&self, point: Vector2<f64>) -> Vec3 {
        let ([right, up, back], slope) = (self.axes(), point * self.lens(1.0).y);
        right * slope.x + up * slope.y - back
    }

    /// Interpolates towards another camera.
    pub fn towards(&self, other: &Self, share: f64) -> Self {
        let mix = |from: f64, to: f64| from + share * (to - from);
        let turn = (other.azimuth - self.azimuth + PI).rem_euclid(TAU) - PI;
        Self {
            target: self.target.lerp(&other.target, share),
            distance: mix(self.distance, other.distance),
            azimuth: self.azimuth + share * turn,
            elevation: mix(self.elevation, other.elevation),
            fov: mix(self.fov, other.fov),
            ..*self
        }
    }

    /// Turns with a drag, in half heights of the picture.
    pub fn turn(&mut self, drag: Vector2<f64>) {
        self.azimuth -= 1.6 * drag.x;
        self.elevation =
            (self.elevation - 1.6 * drag.y).clamp(-0.1_f64.max(-self.elevation), STEEPEST);
    }

    /// Moves so that the target follows a drag.
    pub fn pan(&mut self, drag: Vector2<f64>) {
        self.target -= (self.ray(drag) - self.ray(Vector2::zeros())) * self.distance;
    }

    /// A scene's own camera may start beyond the limits, and is not pulled in.
    pub fn zoom(&mut self, factor: f64) {
        let nearest = self.distance.min(0.03 * self.scale);
        let farthest = self.distance.max(30.0 * self.scale);
        self.distance = (self.distance / factor).clamp(nearest, farthest);
    }
}

/// The eight corners of a box.
pub fn corners(min: Vec3, max: Vec3) -> [Vec3; 8] {
    std::array::from_fn(|corner| {
        Vec3::from_fn(|axis, _| if corner >> axis & 1 == 0 { min[axis] } else { max[axis] })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn scene(size: &str) -> Scene {
        let fluid = "[[fluid]]\nbox = { min = [0, 0, 0], max = [0.1, 0.1, 0.1] }";
        Scene::parse(&format!("[tank]\nsize = {size}\n{fluid}")).unwrap()
    }

    #[test]
    fn the_whole_floor_is_in_view_at_any_shape() {
        for (size, aspect) in
            [("[3, 1, 1]", 1.8), ("[3, 1, 1]", 0.5), ("[0.2, 5, 0.2]", 1.8), ("[1, 1, 9]", 1.0)]
        {
            let scene = scene(size);
            let orbit = Orbit::for_scene(&scene, aspect);
            for corner in corners(Vec3::zeros(), scene.world.tank.size)
                .iter()
                .filter(|corner| corner.y == 0.0)
            {
                let seen = orbit.view_from_world() * Point3::from(*corner);
                let position = seen.coords.xy().component_div(&orbit.lens(aspect)) / -seen.z;
                assert!(seen.z < 0.0 && position.amax() < 1.0, "{size} at {aspect}: {position}");
            }
        }
    }

    #[test]
    fn a_distant_camera_stays_until_it_is_zoomed_in() {
        let mut scene = scene("[1, 1, 1]");
        scene.presentation.camera =
            Some(Camera { position: Vec3::z() * 100.0, target: Vec3::zeros(), fov: 5.0 });
        let mut orbit = Orbit::for_scene(&scene, 1.5);
        for (factor, distance) in [(1.0, 100.0), (0.5, 100.0), (1.25, 80.0)] {
            orbit.zoom(factor);
            assert_eq!(orbit.distance, distance);
        }
    }

    #[test]
    fn a_saved_camera_gives_the_same_view() {
        let mut scene = scene("[3, 1, 1]");
        let mut orbit = Orbit::for_scene(&scene, 1.5);
        orbit.turn(Vector2::new(1.3, -0.2));
        orbit.pan(Vector2::new(0.2, 0.1));
        orbit.zoom(1.7);
        scene.presentation.camera = Some(orbit.as_camera());
        let reopened = Orbit::for_scene(&scene, 1.5);
        let point = Vector2::new(0.4, -0.7);
        assert!((reopened.eye() - orbit.eye()).norm() < 1e-3);
        assert!((reopened.ray(point) - orbit.ray(point)).norm() < 1e-3);
    }
}
