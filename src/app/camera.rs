//! The window's camera. It follows the scene's own, and the user moves it from there.

use crate::render::{Orbit, View};
use crate::scene::{self, Scene};

pub struct Camera {
    pub orbit: Orbit,
    /// The picture's size in pixels.
    size: [u32; 2],
    /// The share of the picture's width that the panel covers.
    pub shift: f64,
    /// The scene's camera at the last reset, so that an edit to it is noticed.
    followed: Option<scene::Camera>,
    /// The orbit that the last reset gave.
    home: Orbit,
}

impl Camera {
    pub fn new(scene: &Scene, size: [u32; 2]) -> Self {
        let View { orbit, size, shift, .. } = View::new(scene, size.map(|side| side.max(1)));
        Self { orbit, size, shift, followed: scene.camera, home: orbit }
    }

    pub fn view(&self) -> View {
        View { orbit: self.orbit, size: self.size, shift: self.shift, hand: None, selected: None }
    }

    pub fn resize(&mut self, size: [u32; 2]) {
        self.size = size.map(|side| side.max(1));
    }

    pub fn reset(&mut self, scene: &Scene) {
        *self = Self { shift: self.shift, ..Self::new(scene, self.size) };
    }

    /// Resets if the scene's camera has been changed.
    pub fn follow(&mut self, scene: &Scene) {
        if self.followed != scene.camera {
            self.reset(scene);
        }
    }

    /// The present view as a scene's camera, if the user has moved it since the last reset.
    pub fn moved(&self) -> Option<scene::Camera> {
        (self.orbit != self.home).then(|| self.orbit.as_camera())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::{SceneFile, Vec3};

    #[test]
    fn a_moved_camera_stays_until_the_scenes_own_is_edited() {
        let mut scene = SceneFile::open("dam-break".as_ref(), &[]).unwrap().scene;
        let mut camera = Camera::new(&scene, [640, 480]);
        assert_eq!(camera.moved(), None);
        camera.orbit.zoom(2.0);
        scene.gravity.x = 1.0;
        camera.follow(&scene);
        assert!(camera.moved().is_some());

        let edited = scene::Camera { position: Vec3::z() * 5.0, target: Vec3::zeros(), fov: 20.0 };
        scene.camera = Some(edited);
        camera.follow(&scene);
        assert_eq!((camera.moved(), camera.orbit.as_camera()), (None, edited));
    }
}
