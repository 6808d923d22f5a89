//! What every scene must satisfy, whether it was read from a file or made in code.

use super::error::{Error, Result};
use super::keys::prefixes;
use super::warnings::{self, holds, misses, outside, scale_hint};
use super::*;
use crate::files::input::excerpt;

impl Scene {
    /// Finds the first mistake, if there is one. A simulation does this itself when it starts.
    pub fn check(&self) -> Result<()> {
        check(self)?;
        warnings::lost_ground(&self.world)
            .map_or(Ok(()), |(index, cause)| Err(Error::invalid(format!("solid.{index}"), cause)))
    }

    /// A sentence for each thing that is allowed but probably not meant, such as an emitter outside
    /// the tank. A scene that fails its [`check`](Self::check) has none.
    pub fn warnings(&self) -> Vec<String> {
        check(self).map(|()| warnings::warnings(self)).unwrap_or_default()
    }
}

/// A sentence on terrain that the floor cuts off, if there is any.
pub fn lost_ground(scene: &Scene) -> Option<String> {
    warnings::lost_ground(&scene.world).map(|(index, cause)| format!("`solid.{index}` {cause}"))
}

/// All of [`Scene::check`] but for terrain that the floor cuts off, which the window opens so that it
/// can be moved.
pub fn check(scene: &Scene) -> Result<()> {
    // The later checks rely on the earlier ones.
    check_counts(scene)?;
    check_indices(&scene.world)?;
    check_names(scene)?;
    check_ranges(scene)?;
    if scene.presentation.camera.is_some_and(|camera| camera.position == camera.target) {
        return Err(Error::invalid("camera.target", "is where the camera is, so it looks nowhere"));
    }
    if scene.presentation.shot.end.is_some_and(|end| end < scene.presentation.shot.start) {
        return Err(Error::invalid("shot.end", "is before `shot.start`"));
    }
    (0..).zip(&scene.world.solids).try_for_each(|(index, solid)| check_terrain(index, solid))?;
    check_nozzle_meshes(&scene.world)?;
    check_sources(&scene.world)?;
    periodic::check(&scene.world)?;
    check_flume(&scene.world)
}

/// A copy whose directions have unit length, as those of a scene that was read from a file have.
pub fn with_unit_directions(scene: &Scene) -> Scene {
    let mut scene = scene.clone();
    for (owner, _) in prefixes(&scene) {
        let Some(owner) = scene.owner_mut(&owner) else { continue };
        for parameter in owner.declared().iter().filter(|it| it.kind == Kind::Direction) {
            owner.tune(parameter.key, owner.value(parameter.key));
        }
    }
    scene
}

fn check_counts(scene: &Scene) -> Result<()> {
    let lists = List::TABLES.map(|list| (list.key(), list.len(scene), list.limit()));
    let others = [
        ("materials", scene.world.materials.len(), MAX_MATERIALS),
        ("track", scene.tracks.len(), MAX_ITEMS),
    ];
    match lists.into_iter().chain(others).find(|(_, count, limit)| count > limit) {
        Some((key, count, limit)) => {
            Err(Error::invalid(key, format!("has {count} entries, and the limit is {limit}")))
        }
        None => Ok(()),
    }
}

fn missing(kind: &str, index: usize, count: usize) -> String {
    format!(
        "refers to the {kind} with the index {index}, but the scene's list of {kind}s has a length of {count}"
    )
}

fn check_indices(world: &World) -> Result<()> {
    fn within(list: &str, key: &str, indices: Vec<Option<usize>>, count: usize) -> Result<()> {
        let stray = (0..).zip(indices).find_map(|(entry, index)| {
            index.filter(|&index| index >= count).map(|index| (entry, index))
        });
        stray.map_or(Ok(()), |(entry, index): (usize, usize)| {
            let cause = missing(key, index, count);
            Err(Error::invalid(format!("{list}.{entry}.{key}"), cause))
        })
    }
    let World { materials, fluids, solids, ropes, emitters, inlets, seas, probes, .. } = world;
    for (list, indices) in [
        ("fluid", Vec::from_iter(fluids.iter().map(|it| Some(it.material)))),
        ("emitter", Vec::from_iter(emitters.iter().map(|it| Some(it.material)))),
        ("inlet", Vec::from_iter(inlets.iter().map(|it| Some(it.material)))),
        ("sea", Vec::from_iter(seas.iter().map(|it| Some(it.material)))),
    ] {
        within(list, "material", indices, materials.len())?;
    }
    let is_liquid = |rain: Rain| materials.get(rain.material).is_some_and(|it| !it.is_air);
    if !world.rain.is_none_or(is_liquid) {
        return Err(Error::invalid("rain.material", "must be one of the scene's liquids"));
    }
    within("rope", "solid", ropes.iter().map(|it| Some(it.solid)).collect(), solids.len())?;
    within("probe", "solid", probes.iter().map(|it| it.measure.solid()).collect(), solids.len())?;
    if materials.iter().all(|material| material.is_air) {
        return Err(Error::invalid("materials", "must hold at least one liquid"));
    }
    // A file knows air only by its name.
    if materials.iter().any(|material| material.is_air && *material != Material::air()) {
        return Err(Error::invalid("materials", "can hold air only as `Material::air()` gives it"));
    }
    Ok(())
}

fn check_names(scene: &Scene) -> Result<()> {
    fn distinct<'a>(names: impl Iterator<Item = (String, &'a str)>) -> Result<()> {
        let mut taken = Vec::new();
        for (key, name) in names {
            if !is_name(name) {
                let cause =
                    format!("must be named with 1 to {LONGEST_NAME} characters on one line");
                return Err(Error::invalid(key, cause));
            } else if taken.contains(&name) {
                return Err(Error::invalid(key, format!("\"{name}\" is taken by an earlier one")));
            }
            taken.push(name);
        }
        Ok(())
    }
    let materials = scene.world.materials.iter().map(|material| material.name.as_str());
    distinct(materials.map(|name| (format!("materials.{}", excerpt(name)), name)))?;
    List::TABLES.into_iter().try_for_each(|list| {
        let entries = (0..list.len(scene)).map(|index| Object::Entry(list, index));
        distinct(entries.filter_map(|entry| Some((format!("{entry}.name"), entry.name(scene)?))))
    })
}

fn check_ranges(scene: &Scene) -> Result<()> {
    // Last to first, so that an entry is called by its index, which it is sure to have.
    for (owner, prefix) in prefixes(scene).into_iter().rev() {
        scene.owner(&owner).map_or(Ok(()), |owner| check_parameters(&prefix, owner))?;
    }
    for (index, fluid) in scene.world.fluids.iter().enumerate() {
        check_parameters(&format!("fluid.{index}."), fluid)?;
        let prefix = format!("fluid.{index}.{}.", fluid.region.key());
        let region = scene.owner(&Owner::Entry(List::Fluid, index));
        region.map_or(Ok(()), |region| check_parameters(&prefix, region))?;
    }
    for (index, probe) in scene.world.probes.iter().enumerate() {
        check_measure(&format!("probe.{index}."), &probe.measure, &scene.world)?;
    }
    Ok(())
}

/// For a measurement that is taken once. A probe outside the tank only gets a warning, since a slider
/// can put it there.
pub fn check_single_measure(measure: &Measure, world: &World) -> Result<()> {
    check_measure("", measure, world)?;
    match measure.point() {
        Some(point) if !holds(&world.tank, point) => {
            Err(Error::invalid(measure.key(), format!("is {}", outside(&world.tank))))
        }
        _ => Ok(()),
    }
}

fn check_measure(prefix: &str, measure: &Measure, world: &World) -> Result<()> {
    let (key, solids) = (format!("{prefix}{}", measure.key()), world.solids.len());
    if let Some(index) = measure.solid().filter(|&index| index >= solids) {
        return Err(Error::invalid(key, missing("solid", index, solids)));
    }
    match *measure {
        Measure::Discharge { x, y, z } if [x, y, z].iter().flatten().count() != 1 => {
            Err(Error::invalid(key, "needs one of `x`, `y` and `z`"))
        }
        _ => check_parameters(&format!("{key}."), measure),
    }
}

fn check_parameters(prefix: &str, owner: &dyn Tunable) -> Result<()> {
    owner.declared().iter().try_for_each(|parameter| {
        let checked = parameter.check(owner.value(parameter.key));
        checked.map_err(|cause| Error::invalid(format!("{prefix}{}", parameter.key), cause))
    })
}

fn check_terrain(index: usize, solid: &Solid) -> Result<()> {
    /// Metres to a degree of latitude, on a sphere of the Earth's mean radius.
    const DEGREE: f64 = 111_195.0;
    if let Some(map) = &solid.manning_map {
        map.check(&solid.shape)
            .map_err(|cause| Error::invalid(format!("solid.{index}.manning"), cause))?;
    }
    let Some(Mesh { model, sizing, .. }) = solid.shape.as_mesh().map(|it| &**it) else {
        return Ok(());
    };

    let plain = Solid::new(solid.shape.clone());
    let unfit = Solid::NOT_FOR_TERRAIN.into_iter().find(|key| solid.value(key) != plain.value(key));
    if let Some(key) = unfit.filter(|_| solid.shape.is_terrain()) {
        let cause = "can't stand beside `terrain`, which is fixed and solid";
        return Err(Error::invalid(format!("solid.{index}.{key}"), cause));
    }

    // A grid in degrees would be a few centimetres wide, and as high as its mountains.
    let is_sized = sizing.terrain.is_some_and(|it| it.size.is_some()) || sizing.fit.is_some();
    let latitude = model.latitude.filter(|_| !is_sized && sizing.scale.x == sizing.scale.y);
    latitude.map_or(Ok(()), |latitude| {
        let cause = format!(
            "is a grid in degrees, and lengths must be in metres. Project it in a GIS, or give it \
             `scale = [{:.0}, 1, {DEGREE}]`",
            DEGREE * latitude.to_radians().cos()
        );
        Err(Error::invalid(format!("solid.{index}.{}.file", solid.shape.key()), cause))
    })
}

fn check_nozzle_meshes(world: &World) -> Result<()> {
    for (index, emitter) in world.emitters.iter().enumerate() {
        let cause = match &emitter.mesh {
            Some(shape) if shape.key() != "mesh" || shape.carving.is_some() => {
                "must be a mesh with no cuts"
            }
            Some(_) if emitter.area() == 0.0 => {
                "is seen edge-on along the emitter's `direction`, so it has no area"
            }
            _ => continue,
        };
        return Err(Error::invalid(format!("emitter.{index}.mesh"), cause));
    }
    Ok(())
}

/// If there is liquid, some must be in the tank. Any more that isn't only gets a warning, since a
/// slider can cause that.
fn check_sources(world: &World) -> Result<()> {
    let World { tank, fluids, emitters, .. } = world;
    if fluids.iter().any(|fluid| !misses(fluid.bounds(tank.size), tank))
        || emitters.iter().any(|emitter| holds(tank, emitter.position))
        || world.has_endless_supply()
    {
        return Ok(());
    }
    if let Some(fluid) = fluids.first() {
        let hint = fluid.shape().and_then(|shape| scale_hint(shape, tank));
        let hint = hint.map(|hint| format!(". {hint}")).unwrap_or_default();
        let cause = format!("lies wholly {}{hint}", outside(tank));
        Err(Error::invalid(format!("fluid.0.{}", fluid.region.key()), cause))
    } else if emitters.is_empty() {
        Ok(())
    } else {
        Err(Error::invalid("emitter.0.position", format!("is {}", outside(tank))))
    }
}

/// A side of the tank has only one use, and waves need water.
fn check_flume(world: &World) -> Result<()> {
    let is_air = |material: usize| world.materials[material].is_air;
    let inlet = world.inlets.iter().position(|it| is_air(it.material)).map(|at| ("inlet", at));
    let sea = world.seas.iter().position(|it| is_air(it.material)).map(|at| ("sea", at));
    if let Some((list, index)) = inlet.or(sea) {
        let cause = "must be a liquid; an emitter can blow air";
        return Err(Error::invalid(format!("{list}.{index}.material"), cause));
    }
    let mut taken = Vec::from_iter(world.waves.map(|_| (Side::LowX, "has the waves' paddle")));
    for (list, index, side) in world.open_ends() {
        if let Some((_, cause)) = taken.iter().find(|(other, _)| *other == side) {
            return Err(Error::invalid(format!("{}.{index}.side", list.key()), *cause));
        }
        taken.push((side, "is taken by another inlet, outlet or sea"));
    }
    if world.waves.is_some() && world.wave_depth().is_none() {
        return Err(Error::invalid("waves", "need a fluid near the -x side, or a `depth`"));
    }
    Ok(())
}
