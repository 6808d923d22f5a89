//! The dotted keys, such as `solid.wheel.density`, by which tracks and messages name parameters.

use super::Material;
use super::model::Scene;
use super::object::Object;
use super::owner::Tunable;
use super::parameter::{Kind, Parameter, Value};
use super::track::{List, Owner, Target};
use crate::files::input::{excerpt, nearest};

/// Each owner, with the text that its keys begin with. An owner that has a name comes twice: first by
/// that name, and then by its index.
pub fn prefixes(scene: &Scene) -> Vec<(Owner, String)> {
    let plain = [
        (Owner::Top, ""),
        (Owner::Tank, "tank."),
        (Owner::Air, "air."),
        (Owner::Solver, "solver."),
        (Owner::Look, "look."),
        (Owner::Shot, "shot."),
    ];
    let mut all = Vec::from(plain.map(|(owner, prefix)| (owner, prefix.to_owned())));
    all.extend(scene.world.rain.map(|_| (Owner::Rain, "rain.".into())));
    all.extend(scene.world.waves.map(|_| (Owner::Waves, "waves.".into())));
    all.extend(scene.presentation.camera.map(|_| (Owner::Camera, "camera.".into())));
    for Material { name, .. } in scene.world.materials.iter().filter(|it| !it.is_air) {
        all.push((Owner::Material(name.clone()), format!("materials.{name}.")));
    }
    let mut add = |list: List, index: usize, inner: Option<&str>| {
        let table = if list.key() == "solid" { List::Solid } else { list };
        let name = Object::Entry(table, index).name(scene).map(str::to_owned);
        let inner = inner.map(|key| format!("{key}.")).unwrap_or_default();
        for entry in name.into_iter().chain([index.to_string()]) {
            all.push((Owner::Entry(list, index), format!("{}.{entry}.{inner}", list.key())));
        }
    };
    for (index, solid) in scene.world.solids.iter().enumerate() {
        add(List::Solid, index, None);
        add(List::Shape, index, Some(solid.shape.key()));
        solid.hinge.iter().for_each(|_| add(List::Hinge, index, Some("hinge")));
    }
    for list in [List::Rope, List::Emitter, List::Inlet, List::Outlet, List::Sea] {
        (0..list.len(scene)).for_each(|index| add(list, index, None));
    }
    for (index, drain) in scene.world.drains.iter().enumerate() {
        add(List::Drain, index, Some(drain.key()));
    }
    for (index, force) in scene.world.forces.iter().enumerate() {
        add(List::Force, index, Some(force.key()));
    }
    for (index, probe) in scene.world.probes.iter().enumerate() {
        add(List::Probe, index, Some(probe.measure.key()));
    }
    for (index, lamp) in scene.presentation.lamps.iter().enumerate() {
        add(List::Lamp, index, Some(lamp.kind.key()));
    }
    all
}

/// Every parameter, with its whole key and its owner.
fn parameters(scene: &Scene) -> impl Iterator<Item = (String, Owner, Parameter<()>)> {
    prefixes(scene).into_iter().flat_map(|(owner, prefix)| {
        let declared = scene.owner(&owner).map(|it| it.declared()).unwrap_or_default();
        declared.into_iter().map(move |it| (format!("{prefix}{}", it.key), owner.clone(), it))
    })
}

fn normalised(key: &str) -> String {
    key.trim().replace('[', ".").replace([']', '"', '\''], "")
}

impl Target {
    /// What a key names, and the parameter that limits its values. For one component of a vector, that
    /// parameter is a number.
    pub fn look_up(scene: &Scene, key: &str) -> Option<(Self, Parameter<()>)> {
        const AXES: [&str; 6] = [".x", ".y", ".z", ".0", ".1", ".2"];
        let spelt = normalised(key);
        parameters(scene).find_map(|(whole, owner, mut parameter)| {
            let axis = match spelt.strip_prefix(&whole)? {
                "" => None,
                rest if matches!(parameter.usual, Value::Vector(_)) => {
                    parameter.kind = Kind::Number;
                    Some(AXES.iter().position(|axis| *axis == rest)? % 3)
                }
                _ => return None,
            };
            Some((Self { owner, key: parameter.key, axis }, parameter))
        })
    }

    /// What a new track with this key would act on, and the parameter that limits its values. The error
    /// is a sentence.
    pub fn find(scene: &Scene, key: &str) -> Result<(Self, Parameter<()>), String> {
        let (spelt, found) = (normalised(key), Self::look_up(scene, key));
        let shown = excerpt(key);
        let Some((target, parameter)) = found else {
            let known = Vec::from_iter(parameters(scene).map(|(key, ..)| key));
            return Err(match spelt.split('.').next() {
                Some("fluid") => {
                    format!(
                        "`{shown}` can't change while the scene runs: fluids are only its start"
                    )
                }
                Some(table @ ("camera" | "rain" | "waves"))
                    if !known.iter().any(|it| it.starts_with(table)) =>
                {
                    format!("`{shown}` needs a [{table}] to start from")
                }
                _ => {
                    let nearest =
                        nearest(&spelt, known.iter().map(String::as_str)).unwrap_or_default();
                    format!(
                        "`{shown}` is nothing that can follow a track; the nearest key is `{nearest}`"
                    )
                }
            });
        };
        let cause = if parameter.fixed {
            Some("can't change while the scene runs")
        } else if !matches!(parameter.usual, Value::Number(_) | Value::Vector(_)) {
            Some("is neither a number nor a vector")
        } else if scene.tracks.iter().any(|track| track.target.overlaps(&target)) {
            Some("has an earlier track")
        } else {
            target.why_untrackable(scene)
        };
        cause.map_or(Ok((target, parameter)), |cause| Err(format!("`{shown}` {cause}")))
    }

    /// The ways to spell it. There are none if its owner is gone.
    pub fn keys(&self, scene: &Scene) -> Vec<String> {
        let axis = self.axis.map_or("", |axis| [".x", ".y", ".z"][axis]);
        let own = prefixes(scene).into_iter().filter(|(owner, _)| *owner == self.owner);
        own.map(|(_, prefix)| format!("{prefix}{}{axis}", self.key)).collect()
    }

    pub fn is_vector(&self, scene: &Scene) -> bool {
        let declared = scene.owner(&self.owner).map(|owner| owner.declared()).unwrap_or_default();
        self.axis.is_none()
            && declared.iter().any(|it| it.key == self.key && it.kind != Kind::Number)
    }

    /// Whether an edit has left a track on it with nothing to act on.
    pub fn is_idle(&self, scene: &Scene) -> bool {
        self.keys(scene).is_empty() || self.why_untrackable(scene).is_some()
    }

    /// Why a parameter that could change can't follow a track in this scene. It completes a sentence.
    pub fn why_untrackable(&self, scene: &Scene) -> Option<&'static str> {
        let Self { owner, key, .. } = self;
        let &Owner::Entry(list @ (List::Solid | List::Shape), index) = owner else { return None };
        let solid = scene.world.solids.get(index)?;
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
}
