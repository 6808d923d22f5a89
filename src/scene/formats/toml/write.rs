//! Writing a scene into a file's text. Only what differs is touched, so comments and layout stay.

use anyhow::Result;
use toml_edit::{DocumentMut, Item};

use super::materials::update_materials;
use super::update::{set_text, similarity_of, update, update_list, update_table};
use super::write_shape::{shape_similarity, update_shape};
use super::{edit, on_map, tracks};
use crate::scene::*;

/// Edits `text`, which describes the scene `old`, so that it describes `new`.
pub fn write(
    text: &str,
    old: &Scene,
    new: &Scene,
    name_of: &dyn Fn(Location) -> String,
) -> Result<String> {
    let mut document: DocumentMut = text.parse()?;
    let top = document.as_item_mut();
    on_map::expand(top, old.world.map_frame().as_ref());
    set_text(top, "description", &new.presentation.description, "");
    update(top, Some(old), new);
    update(edit::headed(top, "tank"), Some(&old.world.tank), &new.world.tank);
    update_table(top, "air", &old.world.air, &new.world.air);
    update_table(top, "solver", &old.solver, &new.solver);
    update_materials(top, old, new);

    let material = |table: &mut Item, index: usize| {
        set_text(table, "material", &new.world.materials[index].name, "water");
    };
    let similarity = |a: &Fluid, b: &Fluid| match (&a.region, &b.region) {
        (Region::Shape(a), Region::Shape(b)) => shape_similarity(a, b),
        (Region::Fill(a), Region::Fill(b)) => Some(similarity_of(a, b)),
        _ => None,
    };
    update_named(
        top,
        (new, List::Fluid),
        &old.world.fluids,
        &new.world.fluids,
        similarity,
        |table, old, new| {
            material(table, new.material);
            match (&new.region, old.map(|old| &old.region)) {
                (Region::Shape(shape), _) => {
                    update_shape(table, old.and_then(Fluid::shape), shape, name_of)
                }
                (Region::Fill(fill), Some(Region::Fill(old))) => {
                    update(edit::inline(table, "fill"), Some(old), fill)
                }
                (Region::Fill(fill), _) => update(edit::inline(table, "fill"), None, fill),
            }
            update(table, old, new);
        },
    );
    let similarity = |a: &Solid, b: &Solid| {
        let named_alike = usize::from(a.name.is_some() && a.name == b.name);
        Some(shape_similarity(&a.shape, &b.shape)? + similarity_of(a, b) + 100 * named_alike)
    };
    update_named(
        top,
        (new, List::Solid),
        &old.world.solids,
        &new.world.solids,
        similarity,
        |table, old, new| {
            update_shape(table, old.map(|old| &old.shape), &new.shape, name_of);
            if old.is_some_and(|old| old.manning_map.is_some()) && new.manning_map.is_none() {
                edit::remove(table, "manning");
            }
            update(table, old, new);
            if let Some(ManningMap(model)) = &new.manning_map {
                if !table.get("manning").is_some_and(Item::is_table_like) {
                    edit::set(table, "manning", toml_edit::InlineTable::new());
                }
                set_text(&mut table["manning"], "file", &name_of((&**model).into()), "");
            }
            match &new.hinge {
                Some(hinge) => update(
                    edit::inline(table, "hinge"),
                    old.and_then(|old| old.hinge.as_ref()),
                    hinge,
                ),
                None => edit::remove(table, "hinge"),
            }
        },
    );
    let similarity = |a: &Rope, b: &Rope| Some(similarity_of(a, b));
    update_named(
        top,
        (new, List::Rope),
        &old.world.ropes,
        &new.world.ropes,
        similarity,
        |table, old, rope| {
            set_solid(table, new, rope.solid);
            update(table, old, rope);
        },
    );
    let similarity = |a: &Emitter, b: &Emitter| Some(similarity_of(a, b));
    update_named(
        top,
        (new, List::Emitter),
        &old.world.emitters,
        &new.world.emitters,
        similarity,
        |table, old, new| {
            material(table, new.material);
            update(table, old, new);
            match &new.mesh {
                Some(mesh) => {
                    update_shape(table, old.and_then(|old| old.mesh.as_ref()), mesh, name_of)
                }
                None => edit::remove(table, "mesh"),
            }
            // The opening is only read back as a rectangle if the table has `width` or `height`.
            if let Opening::Rectangle { width, .. } = new.opening
                && new.mesh.is_none()
                && table.get("width").is_none()
            {
                edit::set(table, "width", width);
            }
        },
    );
    let similarity = |a: &Inlet, b: &Inlet| Some(similarity_of(a, b));
    update_named(
        top,
        (new, List::Inlet),
        &old.world.inlets,
        &new.world.inlets,
        similarity,
        |table, old, new| {
            update(table, old, new);
            material(table, new.material);
        },
    );
    let similarity = |a: &Outlet, b: &Outlet| Some(similarity_of(a, b));
    update_named(
        top,
        (new, List::Outlet),
        &old.world.outlets,
        &new.world.outlets,
        similarity,
        update,
    );
    let similarity = |a: &Sea, b: &Sea| Some(similarity_of(a, b));
    update_named(
        top,
        (new, List::Sea),
        &old.world.seas,
        &new.world.seas,
        similarity,
        |table, old, new| {
            update(table, old, new);
            material(table, new.material);
        },
    );
    match &new.world.rain {
        Some(rain) => {
            update(edit::headed(top, "rain"), old.world.rain.as_ref(), rain);
            material(edit::headed(top, "rain"), rain.material);
        }
        None => edit::remove(top, "rain"),
    }
    match &new.world.waves {
        Some(waves) => update(edit::headed(top, "waves"), old.world.waves.as_ref(), waves),
        None => edit::remove(top, "waves"),
    }
    update_named(
        top,
        (new, List::Drain),
        &old.world.drains,
        &new.world.drains,
        shape_similarity,
        |table, old, new| {
            update_shape(table, old, new, name_of);
        },
    );
    let similarity = |a: &Force, b: &Force| (a.key() == b.key()).then(|| similarity_of(a, b));
    update_named(
        top,
        (new, List::Force),
        &old.world.forces,
        &new.world.forces,
        similarity,
        |table, old, new| {
            update(edit::inline(table, new.key()), old, new);
        },
    );
    update_probes(top, old, new);
    let similarity = |a: &Lamp, b: &Lamp| (a.kind == b.kind).then(|| similarity_of(a, b));
    update_named(
        top,
        (new, List::Lamp),
        &old.presentation.lamps,
        &new.presentation.lamps,
        similarity,
        |table, old, new| update(edit::inline(table, new.kind.key()), old, new),
    );
    let kept =
        Vec::from_iter(new.tracks.iter().filter(|track| !track.target.is_idle(new)).cloned());
    let similarity = |a: &Track, b: &Track| {
        Some(usize::from(a.target == b.target) + usize::from(a.points == b.points))
    };
    update_list(top, "track", &old.tracks, &kept, similarity, |table, old, track| {
        tracks::write(table, old, track, new, name_of);
        update(table, old, track);
    });

    match &new.presentation.camera {
        Some(camera) => {
            update(edit::headed(top, "camera"), old.presentation.camera.as_ref(), camera)
        }
        None => edit::remove(top, "camera"),
    }
    if old.presentation.look.panorama.is_some() && new.presentation.look.panorama.is_none() {
        edit::remove(edit::headed(top, "look"), "environment");
    }
    update_table(top, "look", &old.presentation.look, &new.presentation.look);
    if let Some(panorama) = &new.presentation.look.panorama {
        set_text(edit::headed(top, "look"), "environment", &panorama.name, "");
    }
    update_table(top, "shot", &old.presentation.shot, &new.presentation.shot);
    on_map::contract(top, new.world.map_frame().as_ref());
    Ok(edit::finish(&document))
}

fn set_marks(table: &mut Item, object: Object, scene: &Scene) {
    let Object::Entry(list, _) = object else { return };
    for mark in Mark::ALL.into_iter().filter(|mark| !mark.is_parameter_of(list)) {
        match (object.has_mark(mark, scene), table.get(mark.key()).and_then(Item::as_bool)) {
            (true, None | Some(false)) => edit::set(table, mark.key(), true),
            (false, Some(true)) => edit::remove(table, mark.key()),
            _ => {}
        }
    }
}

fn update_probes(top: &mut Item, old: &Scene, new: &Scene) {
    let similarity = |a: &Probe, b: &Probe| {
        (a.measure.key() == b.measure.key()).then_some(usize::from(a.name == b.name))
    };
    let mut objects = (0..).map(|index| Object::Entry(List::Probe, index));
    let renumbered = old.world.probes.len() != new.world.probes.len();
    update_list(
        top,
        "probe",
        &old.world.probes,
        &new.world.probes,
        similarity,
        |table, old, probe| {
            if renumbered || old.is_none_or(|old| old.name != probe.name) {
                set_text(table, "name", &probe.name, "");
            }
            objects.next().into_iter().for_each(|object| set_marks(table, object, new));
            let inner = edit::inline(table, probe.measure.key());
            update(inner, old.map(|old| &old.measure), &probe.measure);
            match probe.measure.solid() {
                Some(solid) => set_solid(inner, new, solid),
                None if probe.measure.has_solid() => set_text(inner, "solid", "tank", ""),
                None => {}
            }
        },
    );
}

/// Refers to a solid by its name, or else by its index. An index that is already correct is kept.
fn set_solid(table: &mut Item, scene: &Scene, index: usize) {
    if table.get("solid").and_then(Item::as_integer) != Some(index as i64) {
        match scene.world.solids.get(index).and_then(|solid| solid.name.as_ref()) {
            Some(name) => set_text(table, "solid", name, ""),
            None => edit::set(table, "solid", index as i64),
        }
    }
}

/// Like [`update_list`], but also writes each entry's name and marks.
fn update_named<T>(
    top: &mut Item,
    (scene, list): (&Scene, List),
    old: &[T],
    new: &[T],
    similarity: impl Fn(&T, &T) -> Option<usize>,
    mut update: impl FnMut(&mut Item, Option<&T>, &T),
) {
    let mut index = 0;
    update_list(top, list.key(), old, new, similarity, |table, old, new| {
        let object = Object::Entry(list, index);
        index += 1;
        match object.name(scene) {
            Some(name) => set_text(table, "name", name, ""),
            None => edit::remove(table, "name"),
        }
        update(table, old, new);
        set_marks(table, object, scene);
    });
}
