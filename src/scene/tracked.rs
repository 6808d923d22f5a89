//! What a scene's tracks say at one time.

use super::mesh::Playing;
use super::model::{Camera, Scene};
use super::owner::Tunable;
use super::parameter::Value;
use super::shape::Geometry;
use super::solid::Solid;
use super::track::{Owner, Target, Track};

/// The value of each tracked parameter at one time. The rest of the scene never changes, so this is
/// all that a step has to work out.
pub struct TrackedValues<'a>(Vec<(&'a Target, Value)>);

impl<'a> TrackedValues<'a> {
    pub fn at(scene: &'a Scene, time: f64) -> Self {
        // Tracks on single components are merged, since a direction or a rotation is set as a whole.
        let mut values: Vec<(&Target, Value)> = Vec::new();
        for track @ Track { target, .. } in &scene.tracks {
            let owner = scene.owner(&target.owner);
            let Some(owner) = owner.filter(|_| target.why_untrackable(scene).is_none()) else {
                continue;
            };
            let earlier = values.iter().position(|(other, _)| other.is_part_of(target));
            let base =
                match earlier.map_or_else(|| owner.value(target.key), |at| values.remove(at).1) {
                    Value::Unset => {
                        owner.declared().iter().find(|it| it.key == target.key).map(|it| it.usual)
                    }
                    value => Some(value),
                };
            let now = track.value_at(time);
            values.extend(base.map(|base| match (base, target.axis) {
                (Value::Vector(mut vector), Some(axis)) => {
                    vector[axis] = now.x;
                    (target, Value::Vector(vector))
                }
                (Value::Vector(_), None) => (target, Value::Vector(now)),
                _ => (target, Value::Number(now.x)),
            }));
        }
        Self(values)
    }

    pub fn get(&self, owner: &Owner, key: &str) -> Option<Value> {
        let is_it = |target: &Target| target.owner == *owner && target.key == key;
        self.0.iter().find(|(target, _)| is_it(target)).map(|(_, value)| *value)
    }

    pub fn apply(&self, scene: &mut Scene) {
        for (Target { owner, key, .. }, value) in &self.0 {
            scene.owner_mut(owner).into_iter().for_each(|owner| owner.tune(key, *value));
        }
    }

    /// Sets only those of one owner, in a copy of it.
    pub fn apply_to(&self, owner: &Owner, copy: &mut dyn Tunable) {
        let own = self.0.iter().filter(|(target, _)| target.owner == *owner);
        own.for_each(|(target, value)| copy.tune(target.key, *value));
    }
}

impl Scene {
    /// A copy in which every tracked value is as it is at this time.
    pub fn at(&self, time: f64) -> Self {
        let mut scene = self.clone();
        TrackedValues::at(self, time).apply(&mut scene);
        scene.presentation.camera = scene.camera_of_mesh(time).or(scene.presentation.camera);
        scene
    }

    /// The camera that a solid's glTF file was asked for. It looks at the depth of that solid's middle.
    pub(crate) fn camera_of_mesh(&self, time: f64) -> Option<Camera> {
        self.world.solids.iter().find_map(|Solid { shape, .. }| {
            let Geometry::Mesh(mesh) = shape.uncut() else { return None };
            let ((eye, forward, fov), (low, high)) =
                (Playing::of(mesh)?.camera(time)?, mesh.bounds);
            let depth = ((low + high) / 2.0 - eye).dot(&forward).max(0.1 * (high - low).norm());
            let [position, target] = [eye, eye + depth * forward]
                .map(|it| shape.pose.transform_point(&it.into()).coords);
            let mut camera = Camera { position, target, ..Camera::default() };
            camera.tune("fov", Value::Number(fov));
            Some(camera)
        })
    }
}
