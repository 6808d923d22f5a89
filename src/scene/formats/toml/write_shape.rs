//! Writes a shape and its cuts into the table of its owner.

use toml_edit::{Array, InlineTable, Item};

use super::edit;
use super::update::{set_parameter, set_text, similarity_of, update};
use super::values::{self, tidy};
use crate::scene::*;

pub fn update_shape(
    owner: &mut Item,
    old: Option<&Shape>,
    new: &Shape,
    name_of: &dyn Fn(Location) -> String,
) {
    update_whole(owner, old.map(Shape::whole).as_ref(), &new.whole(), name_of);
    let (old, new) = (old.map_or(&[][..], Shape::cuts), new.cuts());
    if !old.iter().map(Shape::key).eq(new.iter().map(Shape::key)) {
        edit::remove(owner, "cut");
        let table = |cut: &Shape| {
            let mut table = Item::Value(InlineTable::new().into());
            update_whole(&mut table, None, cut, name_of);
            table.into_value().ok()
        };
        if !new.is_empty() {
            edit::set(owner, "cut", Array::from_iter(new.iter().filter_map(table)));
        }
        return;
    }
    for (index, (old, new)) in old.iter().zip(new).enumerate() {
        update_whole(edit::entry(owner, "cut", index), Some(old), new, name_of);
    }
}

fn update_whole(
    owner: &mut Item,
    old: Option<&Shape>,
    new: &Shape,
    name_of: &dyn Fn(Location) -> String,
) {
    let table = edit::inline(owner, new.key());
    if let Geometry::Mesh(mesh) = &new.geometry {
        set_text(table, "file", &name_of((&*mesh.model).into()), "");
        let was = old.and_then(Shape::as_mesh).map(|old| old.model.cutout()).unwrap_or_default();
        let Cutout { crop, is_walled, picks } = mesh.model.cutout();
        for (key, (pick, was)) in
            Picks::KEYS.into_iter().zip(picks.all().into_iter().zip(was.picks.all()))
        {
            match pick {
                pick if pick == was => {}
                Some(Pick::Name(name)) => edit::set(table, key, name),
                Some(Pick::Index(index)) => edit::set(table, key, *index as i64),
                Some(Pick::Flag(flag)) => edit::set(table, key, *flag),
                None => edit::remove(table, key),
            }
        }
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

pub fn shape_similarity(a: &Shape, b: &Shape) -> Option<usize> {
    (a.key() == b.key()).then(|| similarity_of(&a.whole(), &b.whole()))
}
