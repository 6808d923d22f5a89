//! Setting, keying and focusing the scene's camera, which is the one that a render has.

use anyhow::{Result, ensure};

use crate::picture::{Orbit, View};
use crate::scene::{Camera, Keyframer, Keying, Owner, Scene, Tunable, Value, Vec3, Viewpoint};

/// The scene's camera at one time.
pub struct ShotCamera<'a> {
    pub scene: &'a mut Scene,
    pub time: f64,
}

impl ShotCamera<'_> {
    /// The view of a render's frame at a time. A scene without a camera has one that frames the tank.
    pub fn view(scene: &Scene, time: f64) -> View {
        View::new(&scene.at(time), scene.presentation.shot.size())
    }

    /// Its position at even times through the keys of its tracks. It is empty if it has none.
    pub fn path(scene: &Scene) -> Vec<Vec3> {
        const PIECES: u32 = 96;
        let times = Self::key_times(scene);
        let (Some(first), Some(last)) = (times.first(), times.last()) else { return Vec::new() };
        let time = |piece| first + (last - first) * f64::from(piece) / f64::from(PIECES);
        (0..=PIECES).filter_map(|piece| Self::position(scene, time(piece))).collect()
    }

    pub fn position(scene: &Scene, time: f64) -> Option<Vec3> {
        let mut camera = scene.presentation.camera?;
        crate::scene::TrackedValues::at(scene, time).apply_to(&Owner::Camera, &mut camera);
        Some(camera.position)
    }

    /// The times at which its position has a key, in order.
    pub fn key_times(scene: &Scene) -> Vec<f64> {
        let own = (scene.tracks.iter())
            .filter(|it| it.target.owner == Owner::Camera && it.target.key == "position");
        let mut times = Vec::from_iter(own.flat_map(|it| it.points.iter()).map(|(time, _)| *time));
        times.sort_by(f64::total_cmp);
        times.dedup();
        times
    }

    fn parameters(&mut self) -> Result<Keyframer<'_>> {
        ensure!(
            self.scene.camera_of_mesh(self.time).is_none(),
            "This scene's camera comes from a glTF file. Clear that solid's Camera to set your own"
        );
        ensure!(
            self.scene.presentation.look.view == Viewpoint::Camera,
            "This view has no perspective. Set View to Camera on the Look page first"
        );
        let automatic = Self::view(self.scene, self.time).orbit.as_camera();
        self.scene.presentation.camera.get_or_insert(automatic);
        Ok(Keyframer::new(self.scene, Owner::Camera, self.time))
    }

    /// Gives it a view. A parameter that has a track gets a key.
    pub fn set(&mut self, orbit: &Orbit) -> Result<()> {
        let (view, mut camera) = (orbit.as_camera(), self.parameters()?);
        view.declared().iter().for_each(|it| camera.tune(it.key, view.value(it.key)));
        Ok(())
    }

    /// The same, and starts the tracks of its position and its target.
    pub fn key(&mut self, orbit: &Orbit) -> Result<()> {
        self.set(orbit)?;
        let mut camera = self.parameters()?;
        for key in ["position", "target"] {
            if camera.keying(key) == Keying::Untracked {
                camera.toggle_point(key);
            }
        }
        Ok(())
    }

    /// Moves its target along the line of sight, to the depth of a point of the world. Returns that depth.
    pub fn focus_on(&mut self, point: Vec3) -> Result<f64> {
        let Camera { position, target, .. } = Self::view(self.scene, self.time).orbit.as_camera();
        let forward = (target - position).normalize();
        let depth = (point - position).dot(&forward);
        ensure!(depth > 1e-3, "That point is behind the camera");
        let target = (position + depth * forward).map(|x| (x * 1e4).round() / 1e4);
        self.parameters()?.tune("target", Value::Vector(target));
        Ok(depth)
    }
}

#[cfg(test)]
mod tests {
    use nalgebra::Vector2;

    use super::*;

    #[test]
    fn two_keys_move_it_and_focusing_keeps_its_aim() {
        let mut scene = Scene::new([2.0, 1.0, 1.0]);
        let first = ShotCamera::view(&scene, 0.0).orbit;
        let mut second = first;
        second.turn(Vector2::new(0.5, 0.0));
        ShotCamera { scene: &mut scene, time: 0.0 }.key(&first).unwrap();
        ShotCamera { scene: &mut scene, time: 2.0 }.key(&second).unwrap();
        let middle = ShotCamera::view(&scene, 1.0).orbit.eye();
        assert!((middle - first.eye().lerp(&second.eye(), 0.5)).norm() < 1e-3);
        assert_eq!(ShotCamera::key_times(&scene), [0.0, 2.0]);

        let point = second.eye() - 1.5 * second.axes()[2] + 0.3 * second.axes()[0];
        let depth = ShotCamera { scene: &mut scene, time: 2.0 }.focus_on(point).unwrap();
        let focused = ShotCamera::view(&scene, 2.0).orbit;
        assert!((depth - 1.5).abs() < 1e-3 && (focused.distance() - 1.5).abs() < 1e-3);
        assert!((focused.axes()[2] - second.axes()[2]).norm() < 1e-3);
        assert!((ShotCamera::view(&scene, 0.0).orbit.distance() - first.distance()).abs() < 1e-3);
        let behind = second.eye() + second.axes()[2];
        assert!(ShotCamera { scene: &mut scene, time: 2.0 }.focus_on(behind).is_err());
    }
}
