//! Reads and writes a `[[track]]`. Its points come from the scene file or from a table.

use toml_edit::{Array, Item};

use super::mistake::{Mistake, Result};
use super::section::Section;
use super::{edit, track_table, values};
use crate::scene::*;
use crate::tables::Hints;

pub fn read(section: &Section, scene: &Scene, files: &mut Files) -> Result<Track> {
    let keys = Vec::from_iter(["key", "points", "eases"].into_iter().chain(table_keys()));
    section.allow(&[&keys[..], &["ease", "repeat"]].concat())?;
    let key = section.text("key")?.ok_or_else(|| section.mistake("needs `key`"))?;
    let (target, parameter) =
        Target::find(scene, key).map_err(|cause| section.mistake_at("key", cause))?;
    let (points, source) = match (section.get("points"), section.text("file")?) {
        (Some(_), Some(_)) => return Err(section.mistake_at("file", "can't stand beside `points`")),
        (None, None) => return Err(section.mistake("needs `points`, or a `file`")),
        (Some(points), None) => (read_points(section, points, &parameter)?, None),
        (None, Some(file)) => {
            let (points, source) = read_file(section, file, &parameter, files)?;
            (points, Some(source.into()))
        }
    };
    let for_file = table_keys().find(|key| source.is_none() && section.get(key).is_some());
    if let Some(key) = for_file.filter(|key| *key != "column") {
        return Err(section.mistake_at(key, "is for a `file`, and can't stand beside `points`"));
    }
    let eases = read_eases(section, points.len())?;
    section.read(Track { source, eases: eases.into(), ..Track::new(target, points) }, &keys)
}

fn read_eases(section: &Section, points: usize) -> Result<Vec<Ease>> {
    let Some(item) = section.get("eases") else { return Ok(Vec::new()) };
    let names = item.as_array().filter(|names| names.len() == points);
    let ease = |name: &toml_edit::Value| Ease::named(name.as_str()?);
    names.and_then(|names| names.iter().map(ease).collect()).ok_or_else(|| {
        let known = values::quoted(Ease::NAMES);
        section.mistake_at(
            "eases",
            format!("must list one of {known} for each of the {points} points"),
        )
    })
}

/// The keys that say which table is read, and how.
fn table_keys() -> impl Iterator<Item = &'static str> {
    ["file", "column"].into_iter().chain(Hints::KEYS)
}

fn as_vector(value: Value) -> Vec3 {
    match value {
        Value::Vector(vector) => vector,
        Value::Number(number) => Vec3::x() * number,
        _ => Vec3::zeros(),
    }
}

fn read_points(
    section: &Section,
    item: &Item,
    parameter: &Parameter<()>,
) -> Result<Vec<(f64, Vec3)>> {
    let rows = item.as_array().filter(|rows| !rows.is_empty());
    let rows = rows
        .ok_or_else(|| section.mistake_at("points", "must be a list such as [[0, 1], [2.5, 3]]"))?;
    let mut points: Vec<(f64, Vec3)> = Vec::new();
    for (number, row) in (1..).zip(rows) {
        let wrong = |cause: String| Mistake {
            span: row.span(),
            ..section.mistake_at("points", format!("{cause}, at point {number}"))
        };
        let parts = Vec::from_iter(row.as_array().into_iter().flatten().cloned());
        let time =
            parts.first().and_then(values::number).filter(|time| time.abs() <= Track::LATEST);
        let (Some(time), [_, first, rest @ ..]) = (time, &parts[..]) else {
            return Err(wrong("must each be a time and a value, [1.5, 0.3]".into()));
        };
        // A vector's own brackets are optional.
        let value =
            if rest.is_empty() { first.clone() } else { Array::from_iter(&parts[1..]).into() };
        let value = values::read(parameter, &value.into())
            .map_err(|cause| wrong(format!("has a value that {cause}")))?;
        if let Some((before, _)) = points.last().filter(|(before, _)| *before >= time) {
            return Err(wrong(format!(
                "must be in the order of time, but {time} follows {before}"
            )));
        }
        points.push((time, as_vector(value)));
    }
    Ok(points)
}

/// Reads a track's points from a table, and records how the table was read.
fn read_file(
    section: &Section,
    file: &str,
    parameter: &Parameter<()>,
    files: &mut Files,
) -> Result<(track_table::Points, TrackSource)> {
    let mut hints = Hints::default();
    for key in Hints::KEYS {
        let set = section.text(key)?.map(|value| hints.set(key, value)).transpose();
        set.map_err(|cause| section.mistake_at(key, cause.to_string()))?;
    }
    let columns: Vec<String> = match section.get("column").and_then(Item::as_array) {
        Some(names) => (names.iter().map(|name| Some(name.as_str()?.trim().into())))
            .collect::<Option<_>>()
            .ok_or_else(|| section.mistake_at("column", "must be a name, or a list of three"))?,
        None => section.text("column")?.iter().map(|name| name.trim().into()).collect(),
    };
    let may_migrate = files.are_from_checkpoint && hints == Hints::default();
    let read = |table: std::sync::Arc<Table>| {
        track_table::read(table.clone(), columns.clone(), hints, parameter).or_else(|error| {
            may_migrate
                .then(|| track_table::migrate(&table, &columns, parameter))
                .flatten()
                .ok_or(error)
        })
    };
    (files.table(file).and_then(read))
        .map_err(|error| section.mistake_at("file", format!("gives no track: {error:#}")))
}

/// Updates `table`, which currently describes `old`, so that it describes `new`.
pub fn write(
    table: &mut Item,
    old: Option<&Track>,
    new: &Track,
    scene: &Scene,
    name_of: &dyn Fn(Location) -> String,
) {
    let bare = Scene { tracks: Vec::new(), ..scene.clone() };
    let resolves_to_target =
        |key: &str| Target::find(&bare, key).is_ok_and(|(to, _)| to == new.target);
    if !table.get("key").and_then(Item::as_str).is_some_and(resolves_to_target) {
        // Some names can't be used in a key, so this takes the first spelling that resolves.
        let key = new.target.keys(scene).into_iter().find(|key| resolves_to_target(key));
        edit::set(table, "key", key.unwrap_or_default());
    }
    if new.eases.is_empty() {
        edit::remove(table, "eases");
    } else if old.is_none_or(|old| old.eases != new.eases) {
        let names = new.eases.iter().map(|&ease| Ease::NAMES[ease as usize]);
        edit::set(table, "eases", Array::from_iter(names));
    }
    match &new.source {
        Some(source) => {
            edit::remove(table, "points");
            let file = name_of((&*source.table).into());
            let texts = [Some(&*file), source.columns.first().map(String::as_str)];
            for (key, text) in table_keys().zip(texts.into_iter().chain(source.hints.values())) {
                match text {
                    Some(_) if key == "column" && source.columns.len() > 1 => {
                        edit::set(table, key, Array::from_iter(&source.columns))
                    }
                    Some(text) if table.get(key).and_then(Item::as_str) == Some(text) => {}
                    Some(text) => edit::set(table, key, text),
                    None => edit::remove(table, key),
                }
            }
        }
        None if old.is_some_and(|old| {
            old.source.is_none()
                && old.points == new.points
                && old.target.key == new.target.key
                && old.target.axis == new.target.axis
        }) => {}
        None => {
            table_keys().for_each(|key| edit::remove(table, key));
            let is_vector = new.target.is_vector(scene);
            let row = |&(time, value): &(f64, Vec3)| {
                let value = if is_vector {
                    values::write_vector(value)
                } else {
                    values::write_number(value.x)
                };
                Array::from_iter([values::write_number(time), value])
            };
            edit::set(table, "points", Array::from_iter(new.points.iter().map(row)));
        }
    }
}
