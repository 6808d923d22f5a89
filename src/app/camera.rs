//! The window's camera. It follows the scene's own, and the user moves it from there.

use std::ops::Range;

use nalgebra::{Point3, Vector2};

use super::camera_path::CameraPath;
use crate::picture::{Orbit, View, corners};
use crate::scene::{self, Keyframer, Owner, Scene, Tunable, Vec3, Viewpoint};

/// The share of the view's width and height that the tank may fill. The rest is for the toolbar.
const FILLED: Vector2<f64> = Vector2::new(0.94, 0.84);

pub struct Camera {
    pub orbit: Orbit,
    /// The picture's size in pixels.
    size: [u32; 2],
    /// The share of the picture's width that the panel covers.
    pub shift: f64,
    /// Whether a scene without a camera is framed as `millrace render` does it, with its top cropped.
    is_scripted: bool,
    /// The inputs of the last reset. `home` is the orbit that they gave.
    framing: Framing,
    home: Orbit,
    path: CameraPath,
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Framing {
    camera: Option<scene::Camera>,
    view: Viewpoint,
    tank: Vec3,
    size: [u32; 2],
    shift: f64,
}

impl Camera {
    pub fn new(scene: &Scene, size: [u32; 2], is_scripted: bool) -> Self {
        let View { orbit, size, shift, .. } = View::new(scene, size.map(|side| side.max(1)));
        let mut camera = Self {
            orbit,
            size,
            shift,
            is_scripted,
            framing: Framing::default(),
            home: orbit,
            path: CameraPath::default(),
        };
        camera.reset(scene);
        camera
    }

    pub fn view(&self) -> View {
        let Self { orbit, size, shift, .. } = *self;
        View {
            orbit,
            size,
            resolution: 1.0,
            tier: None,
            shift,
            hand: None,
            selected: None,
            shows_drains: true,
        }
    }

    /// A view that includes everything visible beside the panel, at this size or else at its own.
    pub fn framed(&self, size: Option<[u32; 2]>) -> View {
        let (view, [width, height]) = (self.view(), self.size);
        let own = [((f64::from(width) * (1.0 - self.shift)).round() as u32).max(1), height];
        let framed = View { size: size.unwrap_or(own), ..view.plain() };
        let seen = Vector2::new(view.lens().y * View { size: own, ..view }.aspect(), view.lens().y);
        View { orbit: self.orbit.widened(seen.component_div(&framed.lens()).max()), ..framed }
    }

    pub fn resize(&mut self, size: [u32; 2]) {
        self.size = size.map(|side| side.max(1));
    }

    pub fn reset(&mut self, scene: &Scene) {
        (self.framing, self.home) = (self.framing_of(scene), self.initial_orbit(scene));
        self.orbit = self.home;
    }

    /// Resets the view if the scene's camera has been edited. Until the user moves the view, it
    /// also keeps the tank framed.
    pub fn follow(&mut self, scene: &Scene) {
        let keeps_up = self.orbit == self.home && !self.is_scripted;
        let is_edited = (self.framing.camera, self.framing.view)
            != (scene.presentation.camera, scene.presentation.look.view);
        if is_edited || (keeps_up && self.framing != self.framing_of(scene)) {
            self.reset(scene);
        }
    }

    /// The current view as a scene's camera, or `None` if the scene would open with it anyway.
    pub fn moved(&self, scene: &Scene) -> Option<scene::Camera> {
        let [now, first] = [self.orbit, self.initial_orbit(scene)].map(|orbit| orbit.as_camera());
        (now != first && !self.orbit.is_parallel()).then_some(now)
    }

    /// Makes the current view the scene's camera. If the camera has a track, this sets a point.
    pub fn store_in(&self, scene: &mut Scene, time: f64) {
        let view = self.orbit.as_camera();
        scene.presentation.camera.get_or_insert(view);
        let mut camera = Keyframer::new(scene, Owner::Camera, time);
        view.declared().iter().for_each(|it| camera.tune(it.key, view.value(it.key)));
    }

    /// Records the current view for this simulated time, so that a video can repeat it.
    pub fn record_view(&mut self, time: f64, seekable: Option<Range<f64>>) {
        self.path.record(time, self.orbit, seekable.unwrap_or(time..time));
    }

    /// Restores the view that was recorded for this simulated time.
    pub fn replay_view(&mut self, time: f64) {
        self.orbit = self.path.at(time).unwrap_or(self.orbit);
    }

    /// If the user has moved the camera since the path was recorded, a video should use the new
    /// view.
    pub fn discard_path_if_moved(&mut self) {
        if !self.path.ends_with(&self.orbit) {
            self.path = CameraPath::default();
        }
    }

    fn framing_of(&self, scene: &Scene) -> Framing {
        Framing {
            camera: scene.presentation.camera,
            view: scene.presentation.look.view,
            tank: scene.world.tank.size,
            size: self.size,
            shift: self.shift,
        }
    }

    fn initial_orbit(&self, scene: &Scene) -> Orbit {
        if scene.presentation.camera.is_some()
            || scene.presentation.look.view != Viewpoint::Camera
            || self.is_scripted
        {
            return View::new(scene, self.size).orbit;
        }
        // Only the tank is framed, so that moving an object in it leaves the view still.
        let mut empty = Scene::default();
        empty.world.tank = scene.world.tank.clone();
        let mut view = View { shift: self.shift.min(0.8), ..View::new(&empty, self.size) };
        view.orbit.zoom(0.5);
        for _ in 0..8 {
            let (low, high) = corner_tangents(&view.orbit, scene.world.tank.size);
            let room = view.lens().component_mul(&Vector2::new(1.0 - view.shift, 1.0));
            view.orbit.pan(-(low + high) / 2.0 / view.orbit.lens(1.0).y);
            // The square root damps the zoom, because near corners grow faster than the distance
            // shrinks.
            view.orbit.zoom(
                (2.0 * room.component_mul(&FILLED)).component_div(&(high - low)).min().sqrt(),
            );
        }
        view.orbit
    }
}

/// The least and the greatest tangents at which the tank's corners are seen.
fn corner_tangents(orbit: &Orbit, tank: Vec3) -> (Vector2<f64>, Vector2<f64>) {
    let tangents = corners(Vec3::zeros(), tank).map(|corner| {
        let seen = orbit.view_from_world() * Point3::from(corner);
        seen.coords.xy() / -seen.z
    });
    tangents
        .iter()
        .fold((tangents[0], tangents[0]), |(low, high), slope| (low.inf(slope), high.sup(slope)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::SceneFile;

    #[test]
    fn a_moved_camera_stays_until_the_scenes_own_is_edited() {
        let mut scene = SceneFile::open("dam-break", &[]).unwrap().scene;
        let mut camera = Camera::new(&scene, [640, 480], false);
        assert_eq!(camera.moved(&scene), None);
        camera.orbit.zoom(2.0);
        scene.world.gravity.x = 1.0;
        camera.follow(&scene);
        assert!(camera.moved(&scene).is_some());

        let edited = scene::Camera { position: Vec3::z() * 5.0, target: Vec3::zeros(), fov: 20.0 };
        scene.presentation.camera = Some(edited);
        camera.follow(&scene);
        assert_eq!((camera.moved(&scene), camera.orbit.as_camera()), (None, edited));
    }

    #[test]
    fn the_whole_tank_is_beside_the_panel_and_in_a_screenshot_of_any_shape() {
        let mut scene = SceneFile::open("dam-break", &[]).unwrap().scene;
        scene.presentation.camera = None;
        let mut camera = Camera::new(&scene, [1280, 720], false);
        camera.shift = 0.27;
        for tank in [[3.2, 1.6, 1.2], [0.2, 5.0, 0.2], [1.0, 1.0, 9.0], [100.0, 2.0, 100.0]] {
            scene.world.tank.size = tank.into();
            camera.follow(&scene);
            assert_eq!(camera.moved(&scene), None);
            let (low, high) = corner_tangents(&camera.orbit, scene.world.tank.size);
            let share = |size| high.sup(&-low).component_div(&camera.framed(size).lens()).max();
            assert!((0.8..1.0).contains(&share(None)), "{tank:?}: {}", share(None));
            assert!(share(Some([4000, 500])) < 1.0 && share(Some([500, 4000])) < 1.0, "{tank:?}");
        }
        let framed = camera.framed(None);
        assert_eq!(framed.size, [934, 720]);
        let corner = camera.view().ray(Vector2::new(1280.0, 0.0));
        assert!((framed.ray(Vector2::new(934.0, 0.0)) - corner).norm() < 1e-3);
    }
}
