//! Writing a scene into a file's text. Only what differs is touched, so comments and layout stay.

use anyhow::Result;
use toml_edit::{DocumentMut, Item, Table};

use super::values::{self, tidy};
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
            // The opening is only read back as a rectangle if the table has `width` or `height`.
            if let Opening::Rectangle { width, .. } = new.opening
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
    on_map::contract(top, new.world.map_frame().as_ref());
    Ok(edit::finish(&document))
}

/// Writes the parameters that have changed. `old` is what the table describes now, or `None` for a
/// new table.
fn update<T: Described>(table: &mut Item, old: Option<&T>, new: &T) {
    let find = |owner: &T, key| owner.parameters().iter().find(|parameter| parameter.key == key);
    for gone in old.map_or(&[][..], T::parameters).iter().filter(|p| find(new, p.key).is_none()) {
        edit::remove(table, gone.key);
    }
    for parameter in new.parameters() {
        let before = old.and_then(|old| Some(find(old, parameter.key)?.get(old)));
        let implied = (!parameter.required).then(|| parameter.default());
        if before.or(implied) != Some(parameter.get(new)) {
            set_parameter(table, parameter, parameter.get(new));
        }
    }
}

fn set_parameter<T>(table: &mut Item, parameter: &Parameter<T>, value: Value) {
    let (table, key) = match parameter.key.split_once('.') {
        Some((inner, key)) => (edit::inline(table, inner), key),
        None => (table, parameter.key),
    };
    let value = match value {
        // The angles are stored as a quaternion, which adds rounding noise.
        Value::Vector(degrees) if key == "rotation" => Value::Vector(degrees.map(tidy)),
        value => value,
    };
    match values::write(parameter.kind, value) {
        Some(value) => edit::set(table, key, value),
        None => edit::remove(table, key),
    }
}

fn set_text(table: &mut Item, key: &str, text: &str, default: &str) {
    if table.get(key).and_then(Item::as_str).unwrap_or(default) != text {
        edit::set(table, key, text);
    }
}

fn update_table<T: Described>(top: &mut Item, key: &str, old: &T, new: &T) {
    if similarity_of(old, new) < new.parameters().len() {
        update(edit::headed(top, key), Some(old), new);
    }
}

fn update_materials(top: &mut Item, old: &Scene, new: &Scene) {
    let find = |scene: &Scene, name: &str| {
        scene.world.materials.iter().find(|material| material.name == name).cloned()
    };
    for gone in old.world.materials.iter().filter(|material| find(new, &material.name).is_none()) {
        if top.get("materials").is_some() {
            edit::remove(&mut top["materials"], &gone.name);
        }
    }
    for (index, material) in new.world.materials.iter().enumerate().filter(|(_, it)| !it.is_air) {
        let before = find(old, &material.name).unwrap_or_else(|| Material::named(&material.name));
        let used = new.world.indices_poured().any(|poured| poured == index);
        if !(used && before == *material && Material::presets().contains(material)) {
            let is_written =
                top.get("materials").is_some_and(|all| all.get(&material.name).is_some());
            let table = edit::headed(edit::headed(top, "materials"), &material.name);
            if let Some(table) = table.as_table_mut().filter(|table| !table.is_dotted()) {
                table.set_implicit(false);
            }
            if is_written && before == *material {
                continue;
            }
            let start = super::materials::choose_start(table, material);
            update(table, Some(&before), material);
            for parameter in material.parameters() {
                if table.get(parameter.key).is_none()
                    && parameter.get(&start) != parameter.get(material)
                {
                    set_parameter(table, parameter, parameter.get(material));
                }
            }
        }
    }
}

fn update_shape(
    owner: &mut Item,
    old: Option<&Shape>,
    new: &Shape,
    name_of: &dyn Fn(Location) -> String,
) {
    let table = edit::inline(owner, new.geometry.key());
    if let Geometry::Mesh(mesh) = &new.geometry {
        set_text(table, "file", &name_of((&*mesh.model).into()), "");
        let was = old.and_then(Shape::as_mesh).map(|old| old.model.cutout()).unwrap_or_default();
        let Cutout { crop, is_walled } = mesh.model.cutout();
        if is_walled != was.is_walled {
            edit::set(table, "walled", is_walled);
        }
        match crop {
            crop if crop == was.crop => {}
            Some(Bounds(edges)) => edit::set(
                table,
                "crop",
                toml_edit::Value::from_iter(edges.map(values::write_number)),
            ),
            None => edit::remove(table, "crop"),
        }
    }
    let has_corners = table.get("min").is_some();
    let (Geometry::Box { half_size }, [center, size, rotation]) = (&new.geometry, new.parameters())
    else {
        return update(table, old, new);
    };
    if old == Some(new) || !(has_corners || old.is_none()) {
        return update(table, old, new);
    }
    // The box is written by its corners only if the rounded corners reproduce it exactly.
    let middle = new.pose.translation.vector;
    let (min, max) = ((middle - half_size).map(tidy), (middle + half_size).map(tidy));
    let from_corners = Shape::cuboid(min, max);
    if from_corners.geometry == new.geometry && from_corners.pose.translation.vector == middle {
        edit::set(table, "min", values::write_vector(min));
        edit::set(table, "max", values::write_vector(max));
    } else {
        edit::remove(table, "min");
        edit::remove(table, "max");
        set_parameter(table, center, center.get(new));
        set_parameter(table, size, size.get(new));
    }
    if rotation.get(old.unwrap_or(&from_corners)) != rotation.get(new) {
        set_parameter(table, rotation, rotation.get(new));
    }
}

fn update_probes(top: &mut Item, old: &Scene, new: &Scene) {
    let similarity = |a: &Probe, b: &Probe| {
        (a.measure.key() == b.measure.key()).then_some(usize::from(a.name == b.name))
    };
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

/// The number of parameters that are equal in both.
fn similarity_of<T: Described>(a: &T, b: &T) -> usize {
    a.parameters().iter().filter(|parameter| parameter.get(a) == parameter.get(b)).count()
}

fn shape_similarity(a: &Shape, b: &Shape) -> Option<usize> {
    (a.geometry.key() == b.geometry.key()).then(|| similarity_of(a, b))
}

/// Like [`update_list`], but also writes each entry's name.
fn update_named<T>(
    top: &mut Item,
    (scene, list): (&Scene, List),
    old: &[T],
    new: &[T],
    similarity: impl Fn(&T, &T) -> Option<usize>,
    mut update: impl FnMut(&mut Item, Option<&T>, &T),
) {
    let mut names = (0..).map(|index| Object::Entry(list, index).name(scene));
    update_list(top, list.key(), old, new, similarity, |table, old, new| {
        match names.next().flatten() {
            Some(name) => set_text(table, "name", name, ""),
            None => edit::remove(table, "name"),
        }
        update(table, old, new);
    });
}

/// Updates a list of tables. Each new entry reuses the table, and so the comments, of the old entry
/// that it matches.
fn update_list<T>(
    top: &mut Item,
    key: &str,
    old: &[T],
    new: &[T],
    similarity: impl Fn(&T, &T) -> Option<usize>,
    mut update: impl FnMut(&mut Item, Option<&T>, &T),
) {
    let pairs = align(old, new, similarity);
    if pairs.iter().all(|pair| matches!(pair, (Some(_), Some(_)))) {
        for (index, (old, new)) in old.iter().zip(new).enumerate() {
            let lone = top[key].is_table_like();
            update(if lone { &mut top[key] } else { &mut top[key][index] }, Some(old), new);
        }
        return;
    }
    let list = edit::list(top, key);
    let mut tables = std::mem::take(list).into_iter();
    for (old, new) in pairs {
        let mut table: Item = old.and_then(|_| tables.next()).unwrap_or_else(Table::new).into();
        match (new, table.as_table_mut()) {
            (None, Some(table)) => edit::empty(table),
            (new, _) => new.into_iter().for_each(|new| update(&mut table, old, new)),
        }
        list.extend(table.into_table());
    }
}

/// Aligns the two lists in order, pairing entries so that the total similarity is greatest.
fn align<'a, T>(
    old: &'a [T],
    new: &'a [T],
    similarity: impl Fn(&T, &T) -> Option<usize>,
) -> Vec<(Option<&'a T>, Option<&'a T>)> {
    // best[i][j] is the greatest sum for old[i..] and new[j..].
    let mut best = vec![vec![0; new.len() + 1]; old.len() + 1];
    let paired = |best: &[Vec<usize>], i: usize, j: usize| {
        Some(1 + similarity(old.get(i)?, new.get(j)?)? + best[i + 1][j + 1])
    };
    for i in (0..old.len()).rev() {
        for j in (0..new.len()).rev() {
            best[i][j] = paired(&best, i, j).unwrap_or(0).max(best[i + 1][j]).max(best[i][j + 1]);
        }
    }
    let (mut i, mut j, mut pairs) = (0, 0, Vec::new());
    while i < old.len() || j < new.len() {
        let pair = if paired(&best, i, j) == Some(best[i][j]) {
            (old.get(i), new.get(j))
        } else if i < old.len() && best[i + 1][j] == best[i][j] {
            (old.get(i), None)
        } else {
            (None, new.get(j))
        };
        (i, j) = (i + usize::from(pair.0.is_some()), j + usize::from(pair.1.is_some()));
        pairs.push(pair);
    }
    pairs
}
