//! The window's view. It follows the scene's camera until the user moves it, and moving it never
//! changes that camera.

use std::ops::Range;

use nalgebra::{Point3, Vector2};

use super::camera_path::CameraPath;
use crate::picture::{Orbit, View, corners};
use crate::scene::{self, Scene, Vec3, Viewpoint};

/// The share of the view's width and height that the tank may fill. The rest is for the toolbar.
const FILLED: Vector2<f64> = Vector2::new(0.94, 0.74);

pub struct Camera {
    pub orbit: Orbit,
    /// The window's size in pixels.
    window: [u32; 2],
    /// The share of the picture's width that the panel covers.
    pub shift: f64,
    /// The rows of pixels that the timeline takes from the picture.
    pub lift: u32,
    /// Whether a scene without a camera is framed as `millrace render` does it, with its top cropped.
    is_scripted: bool,
    looks_through: bool,
    /// The factor by which the lens is widened, so that a wide shot's frame fits.
    margin: f64,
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
        let View { orbit, size, shift, lift, .. } = View::new(scene, size.map(|side| side.max(1)));
        let mut camera = Self {
            orbit,
            window: size,
            shift,
            lift,
            is_scripted,
            looks_through: false,
            margin: 1.0,
            framing: Framing::default(),
            home: orbit,
            path: CameraPath::default(),
        };
        camera.reset(scene);
        camera
    }

    fn size(&self) -> [u32; 2] {
        [self.window[0], self.window[1].saturating_sub(self.lift).max(1)]
    }

    pub fn view(&self) -> View {
        View {
            orbit: if self.margin > 1.0 { self.orbit.widened(self.margin) } else { self.orbit },
            size: self.size(),
            resolution: 1.0,
            tier: None,
            shift: self.shift,
            lift: self.lift,
            hand: None,
            selected: None,
            shows_drains: true,
            has_aperture: false,
        }
    }

    /// A view that includes everything visible beside the panel, at this size or else at its own.
    pub fn framed(&self, size: Option<[u32; 2]>) -> View {
        let (view, [width, height]) = (self.view(), self.size());
        let own = [((f64::from(width) * (1.0 - self.shift)).round() as u32).max(1), height];
        let framed = View { size: size.unwrap_or(own), ..view.plain() };
        let seen = Vector2::new(view.lens().y * View { size: own, ..view }.aspect(), view.lens().y);
        View { orbit: view.orbit.widened(seen.component_div(&framed.lens()).max()), ..framed }
    }

    pub fn resize(&mut self, size: [u32; 2]) {
        self.window = size.map(|side| side.max(1));
    }

    pub fn reset(&mut self, scene: &Scene) {
        (self.framing, self.home) = (self.framing_of(scene), self.initial_orbit(scene));
        (self.orbit, self.looks_through, self.margin) = (self.home, false, 1.0);
    }

    /// Shows what a render would, until the user moves the view.
    pub fn look_through(&mut self, scene: &Scene) {
        let shot = View::new(scene, scene.presentation.shot.size());
        (self.framing, self.home, self.orbit) = (self.framing_of(scene), shot.orbit, shot.orbit);
        (self.looks_through, self.margin) = (true, (shot.aspect() / self.view().aspect()).max(1.0));
    }

    /// Takes the frame away, and leaves the view as it is.
    pub fn leave(&mut self) {
        self.looks_through = false;
    }

    pub fn is_looking_through(&self) -> bool {
        self.looks_through && self.orbit == self.home
    }

    /// The middle and the size in pixels of what a shot of this size would hold, if it had this view.
    pub fn frame(&self, [width, height]: [u32; 2]) -> [Vector2<f64>; 2] {
        let view = self.view();
        let size = Vector2::from(view.size.map(f64::from));
        let rows = size.y * self.orbit.lens(1.0).y / view.lens().y;
        let middle = Vector2::new((1.0 + view.shift) * size.x, size.y) / 2.0;
        [middle, rows * Vector2::new(f64::from(width) / f64::from(height), 1.0)]
    }

    /// Until the user moves the view, it keeps to the scene's camera, or keeps the tank framed.
    pub fn follow(&mut self, scene: &Scene) {
        let framing = self.framing_of(scene);
        let has_changed = match self.is_scripted {
            true => framing.camera != self.framing.camera,
            false => framing != self.framing,
        };
        if self.is_looking_through() {
            self.look_through(scene);
        } else if framing.view != self.framing.view || (has_changed && self.orbit == self.home) {
            self.reset(scene);
        }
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
            size: self.size(),
            shift: self.shift,
        }
    }

    fn initial_orbit(&self, scene: &Scene) -> Orbit {
        if scene.presentation.camera.is_some()
            || scene.presentation.look.view != Viewpoint::Camera
            || self.is_scripted
        {
            return View::new(scene, self.size()).orbit;
        }
        // Only the tank is framed, so that moving an object in it leaves the view still.
        let mut empty = Scene::default();
        empty.world.tank = scene.world.tank.clone();
        let mut view = View { shift: self.shift.min(0.8), ..View::new(&empty, self.size()) };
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
    fn the_view_keeps_to_the_scenes_camera_until_it_is_moved() {
        let mut scene = SceneFile::open("dam-break", &[]).unwrap().scene;
        let mut camera = Camera::new(&scene, [640, 480], false);
        let at =
            |z: f64| scene::Camera { position: Vec3::z() * z, target: Vec3::zeros(), fov: 20.0 };
        for (z, zoom, seen) in [(5.0, 1.0, 5.0), (6.0, 2.0, 2.5), (7.0, 1.0, 2.5)] {
            scene.presentation.camera = Some(at(z));
            camera.orbit.zoom(zoom);
            camera.follow(&scene);
            assert_eq!(camera.orbit.as_camera(), at(seen));
        }
        camera.look_through(&scene);
        assert!(camera.is_looking_through() && camera.orbit.as_camera() == at(7.0));
        camera.orbit.zoom(2.0);
        assert!(!camera.is_looking_through());
    }

    #[test]
    fn the_frame_holds_what_a_render_does_and_is_all_in_sight() {
        let mut scene = SceneFile::open("dam-break", &[]).unwrap().scene;
        let mut camera = Camera::new(&scene, [1280, 720], false);
        (camera.shift, scene.presentation.camera) = (0.27, None);
        for (size, lift) in [([1920, 1080], 0), ([1080, 1920], 200), ([4000, 500], 200)] {
            ([scene.presentation.shot.width, scene.presentation.shot.height], camera.lift) =
                (size, lift);
            camera.look_through(&scene);
            let [middle, sides] = camera.frame(size);
            let (low, high) = (middle - sides / 2.0, middle + sides / 2.0);
            assert!(
                low.x > 345.0 && low.y > 0.0 && high.x < 1280.01 && high.y < f64::from(720 - lift)
            );
            let rendered = View::new(&scene, size).point(Vector2::zeros(), 3.0);
            assert!((camera.view().pixel(rendered) - low).norm() < 1e-6, "{size:?}");
        }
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
            let (low, high) = corner_tangents(&camera.orbit, scene.world.tank.size);
            let share = |size| high.sup(&-low).component_div(&camera.framed(size).lens()).max();
            assert!((0.7..1.0).contains(&share(None)), "{tank:?}: {}", share(None));
            let rows_under_it = 360.0 * (1.0 + low.y / camera.view().lens().y);
            assert!(rows_under_it > 90.0, "{tank:?} is behind the toolbar: {rows_under_it}");
            assert!(share(Some([4000, 500])) < 1.0 && share(Some([500, 4000])) < 1.0, "{tank:?}");
        }
        let framed = camera.framed(None);
        assert_eq!(framed.size, [934, 720]);
        let corner = camera.view().ray(Vector2::new(1280.0, 0.0));
        assert!((framed.ray(Vector2::new(934.0, 0.0)) - corner).norm() < 1e-3);
    }
}
