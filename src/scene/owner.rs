//! A scene's parameters by their keys, and the scene at a time, once its tracks have set them.

use super::model::{Material, Scene};
use super::object::Object;
use super::parameter::{Described, Kind, Parameter, Value};
use super::source::Region;
use super::track::{List, Owner, Target, Track};

/// Anything with parameters, whatever its type.
pub trait Tunable {
    fn declared(&self) -> Vec<Parameter<()>>;
    fn value(&self, key: &str) -> Value;
    fn tune(&mut self, key: &str, value: Value);
}

impl<T: Described> Tunable for T {
    fn declared(&self) -> Vec<Parameter<()>> {
        self.parameters().iter().map(Parameter::detached).collect()
    }

    fn value(&self, key: &str) -> Value {
        self.parameters().iter().find(|it| it.key == key).map_or(Value::Unset, |it| it.get(self))
    }

    fn tune(&mut self, key: &str, value: Value) {
        self.parameters().iter().filter(|it| it.key == key).for_each(|it| it.set(self, value));
    }
}

impl Scene {
    pub fn owner(&mut self, owner: &Owner) -> Option<&mut dyn Tunable> {
        Some(match *owner {
            Owner::Top => self,
            Owner::Tank => &mut self.tank,
            Owner::Air => &mut self.air,
            Owner::Solver => &mut self.solver,
            Owner::Waves => self.waves.as_mut()?,
            Owner::Camera => self.camera.as_mut()?,
            Owner::Look => &mut self.look,
            Owner::Material(ref name) => self.materials.iter_mut().find(|it| it.name == *name)?,
            Owner::Entry(List::Fluid, index) => match &mut self.fluids.get_mut(index)?.region {
                Region::Shape(shape) => shape,
                Region::Fill(fill) => fill,
            },
            Owner::Entry(List::Solid, index) => self.solids.get_mut(index)?,
            Owner::Entry(List::Shape, index) => &mut self.solids.get_mut(index)?.shape,
            Owner::Entry(List::Hinge, index) => self.solids.get_mut(index)?.hinge.as_mut()?,
            Owner::Entry(List::Rope, index) => self.ropes.get_mut(index)?,
            Owner::Entry(List::Emitter, index) => self.emitters.get_mut(index)?,
            Owner::Entry(List::Inlet, index) => self.inlets.get_mut(index)?,
            Owner::Entry(List::Outlet, index) => self.outlets.get_mut(index)?,
            Owner::Entry(List::Drain, index) => self.drains.get_mut(index)?,
            Owner::Entry(List::Force, index) => self.forces.get_mut(index)?,
            Owner::Entry(List::Probe, index) => &mut self.probes.get_mut(index)?.measure,
        })
    }

    /// Each owner with what its keys begin with, as `--set` spells them. One with a name comes twice,
    /// and by that name first.
    pub fn prefixes(&self) -> Vec<(Owner, String)> {
        let plain = [
            (Owner::Top, ""),
            (Owner::Tank, "tank."),
            (Owner::Air, "air."),
            (Owner::Solver, "solver."),
            (Owner::Look, "look."),
        ];
        let mut all = Vec::from(plain.map(|(owner, prefix)| (owner, prefix.to_owned())));
        all.extend(self.waves.map(|_| (Owner::Waves, "waves.".into())));
        all.extend(self.camera.map(|_| (Owner::Camera, "camera.".into())));
        for Material { name, .. } in self.materials.iter().filter(|it| !it.is_air) {
            all.push((Owner::Material(name.clone()), format!("materials.{name}.")));
        }
        let mut add = |list: List, index: usize, inner: Option<&str>| {
            let table = if list.key() == "solid" { List::Solid } else { list };
            let name = Object::Entry(table, index).name(self).map(str::to_owned);
            let inner = inner.map(|key| format!("{key}.")).unwrap_or_default();
            for entry in name.into_iter().chain([index.to_string()]) {
                all.push((Owner::Entry(list, index), format!("{}.{entry}.{inner}", list.key())));
            }
        };
        for (index, solid) in self.solids.iter().enumerate() {
            add(List::Solid, index, None);
            add(List::Shape, index, Some(solid.shape.geometry.key()));
            solid.hinge.iter().for_each(|_| add(List::Hinge, index, Some("hinge")));
        }
        for list in [List::Rope, List::Emitter, List::Inlet, List::Outlet] {
            (0..list.len(self)).for_each(|index| add(list, index, None));
        }
        for (index, drain) in self.drains.iter().enumerate() {
            add(List::Drain, index, Some(drain.geometry.key()));
        }
        for (index, force) in self.forces.iter().enumerate() {
            add(List::Force, index, Some(force.key()));
        }
        for (index, probe) in self.probes.iter().enumerate() {
            add(List::Probe, index, Some(probe.measure.key()));
        }
        all
    }

    /// The ways to spell a target, or none if its owner is gone.
    pub fn keys_of(&self, target: &Target) -> Vec<String> {
        let axis = target.axis.map_or("", |axis| [".x", ".y", ".z"][axis]);
        let own = self.prefixes().into_iter().filter(|(owner, _)| *owner == target.owner);
        own.map(|(_, prefix)| format!("{prefix}{}{axis}", target.key)).collect()
    }

    pub fn is_vector(&mut self, target: &Target) -> bool {
        let declared = self.owner(&target.owner).map(|owner| owner.declared()).unwrap_or_default();
        target.axis.is_none()
            && declared.iter().any(|it| it.key == target.key && it.kind != Kind::Number)
    }

    /// Why a parameter that could change can't follow a track in this scene. It completes a sentence.
    pub fn why_untrackable(&self, Target { owner, key, .. }: &Target) -> Option<&'static str> {
        let &Owner::Entry(list @ (List::Solid | List::Shape), index) = owner else { return None };
        let solid = self.solids.get(index)?;
        let is_motion = ["center", "position", "rotation", "spin"].contains(key)
            || key.starts_with("oscillate");
        if solid.is_body() && is_motion {
            Some("belongs to a body, which only the water and its contacts move")
        } else if list == List::Solid && solid.value(key) == Value::Unset {
            Some("is left out of its solid, and needs a value there")
        } else {
            None
        }
    }

    /// With every tracked value as it is at this time.
    pub fn at(&self, time: f64) -> Self {
        let mut scene = self.clone();
        // A direction or a rotation must have all its components before it is set.
        let mut values: Vec<(&Target, Value)> = Vec::new();
        for track @ Track { target, .. } in &self.tracks {
            let is_same = |(other, _): &(&Target, Value)| other.is_part_of(target);
            let Some(owner) =
                scene.owner(&target.owner).filter(|_| self.why_untrackable(target).is_none())
            else {
                continue;
            };
            let before = values.iter().position(is_same).map(|at| values.remove(at).1);
            let before =
                before.or(Some(owner.value(target.key))).filter(|value| *value != Value::Unset);
            let usual =
                || owner.declared().iter().find(|it| it.key == target.key).map(|it| it.usual);
            let now = track.value_at(time);
            values.extend(match (before.or_else(usual), target.axis) {
                (Some(Value::Vector(mut vector)), Some(axis)) => {
                    vector[axis] = now.x;
                    Some((target, Value::Vector(vector)))
                }
                (Some(Value::Vector(_)), None) => Some((target, Value::Vector(now))),
                (before, _) => before.map(|_| (target, Value::Number(now.x))),
            });
        }
        for (target, value) in values {
            scene.owner(&target.owner).into_iter().for_each(|owner| owner.tune(target.key, value));
        }
        scene
    }

    /// With the look, the camera, the speed of play and the words of another scene. None of these moves the water.
    pub fn shown_like(&self, other: &Self) -> Self {
        fn moving(scene: &Scene) -> impl Iterator<Item = &Track> {
            scene.tracks.iter().filter(|track| !track.is_for_show())
        }
        let tracks = match moving(self).eq(moving(other)) {
            true => other.tracks.clone(),
            false => moving(self)
                .chain(other.tracks.iter().filter(|it| it.is_for_show()))
                .cloned()
                .collect(),
        };
        Self {
            look: other.look.clone(),
            camera: other.camera,
            time_scale: other.time_scale,
            names: other.names.clone(),
            description: other.description.clone(),
            tracks,
            ..self.clone()
        }
    }

    /// Removes an entry of a list, with the tracks on it. With a solid go its ropes and probes.
    pub fn remove(&mut self, list: List, index: usize) {
        match list {
            List::Solid | List::Shape | List::Hinge => {
                while let Some(rope) = self.ropes.iter().position(|rope| rope.solid == index) {
                    self.remove(List::Rope, rope);
                }
                while let Some(probe) =
                    self.probes.iter().position(|it| it.measure.solid() == Some(index))
                {
                    self.remove(List::Probe, probe);
                }
                self.solids.remove(index);
                let probed = self.probes.iter_mut().filter_map(|probe| probe.measure.solid_mut());
                for solid in probed.chain(self.ropes.iter_mut().map(|rope| &mut rope.solid)) {
                    *solid -= usize::from(*solid > index);
                }
            }
            List::Fluid => _ = self.fluids.remove(index),
            List::Rope => _ = self.ropes.remove(index),
            List::Emitter => _ = self.emitters.remove(index),
            List::Inlet => _ = self.inlets.remove(index),
            List::Outlet => _ = self.outlets.remove(index),
            List::Drain => _ = self.drains.remove(index),
            List::Force => _ = self.forces.remove(index),
            List::Probe => _ = self.probes.remove(index),
        }
        self.names.remove(&(list, index));
        let moved_up =
            |((own, at), name)| ((own, at - usize::from(own == list && at > index)), name);
        self.names = std::mem::take(&mut self.names).into_iter().map(moved_up).collect();
        self.tracks.retain_mut(|track| match &mut track.target.owner {
            Owner::Entry(own, at) if own.key() == list.key() => {
                let stays = *at != index;
                *at -= usize::from(*at > index);
                stays
            }
            _ => true,
        });
    }

    /// Whether an edit has left a track with nothing to act on.
    pub fn is_idle(&self, track: &Track) -> bool {
        self.keys_of(&track.target).is_empty() || self.why_untrackable(&track.target).is_some()
    }
}
