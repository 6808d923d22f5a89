//! A `[[track]]`: its key, and its points, from the scene or from a table.

use toml_edit::{Array, Item};

use super::mistake::{Mistake, Result};
use super::section::Section;
use super::{edit, values};
use crate::scene::input::{excerpt, nearest};
use crate::scene::*;

const MOST_POINTS: usize = 1_000_000;

/// The scene is left as it is.
pub fn read(section: &Section, scene: &mut Scene, files: &mut Files) -> Result<Track> {
    section.allow(&["key", "points", "file", "column", "ease", "repeat"])?;
    let key = section.text("key")?.ok_or_else(|| section.mistake("needs `key`"))?;
    let (target, parameter) = find(scene, key).map_err(|cause| section.mistake_at("key", cause))?;
    let (points, source) = match (section.get("points"), section.text("file")?) {
        (Some(_), Some(_)) => return Err(section.mistake_at("file", "can't stand beside `points`")),
        (None, None) => return Err(section.mistake("needs `points`, or a `file`")),
        (Some(points), None) => (read_points(section, points, &parameter)?, None),
        (None, Some(file)) => {
            let bad_file = |error: anyhow::Error| {
                section.mistake_at("file", format!("gives no track: {error:#}"))
            };
            let (table, column) = (files.table(file).map_err(bad_file)?, section.text("column")?);
            (
                read_table(&table, column, &parameter).map_err(bad_file)?,
                Some((table, column.map(Into::into))),
            )
        }
    };
    section
        .read(Track { source, ..Track::new(target, points) }, &["key", "points", "file", "column"])
}

/// With the parameter that its values are checked against. The error completes a sentence.
fn find(scene: &mut Scene, key: &str) -> std::result::Result<(Target, Parameter<()>), String> {
    let spelt = key.trim().replace('[', ".").replace([']', '"', '\''], "");
    let (mut known, mut found) = (Vec::new(), None);
    for (owner, prefix) in scene.prefixes() {
        for parameter in scene.owner(&owner).map(|it| it.declared()).unwrap_or_default() {
            let whole = format!("{prefix}{}", parameter.key);
            let is_vector = matches!(parameter.usual, Value::Vector(_));
            let axis = spelt.strip_prefix(&whole).and_then(|rest| match rest {
                "" => Some(None),
                _ => [".x", ".y", ".z", ".0", ".1", ".2"]
                    .iter()
                    .position(|it| is_vector && *it == rest)
                    .map(|at| Some(at % 3)),
            });
            if let Some(axis) = axis.filter(|_| found.is_none()) {
                found =
                    Some((Target { owner: owner.clone(), key: parameter.key, axis }, parameter));
            }
            known.push(whole);
        }
    }
    let shown = excerpt(key);
    let Some((target, mut parameter)) = found else {
        return Err(match spelt.split('.').next() {
            Some("fluid") => {
                format!("`{shown}` can't change while the scene runs: fluids are only its start")
            }
            Some(table @ ("camera" | "waves")) if !known.iter().any(|it| it.starts_with(table)) => {
                format!("`{shown}` needs a [{table}] to start from")
            }
            _ => {
                let nearest = nearest(&spelt, known.iter().map(String::as_str)).unwrap_or_default();
                format!(
                    "`{shown}` is nothing that can follow a track; the nearest key is `{nearest}`"
                )
            }
        });
    };
    let overlaps = |Track { target: other, .. }: &Track| {
        other.is_part_of(&target)
            && (other.axis == target.axis || other.axis.and(target.axis).is_none())
    };
    let cause = if parameter.fixed {
        Some("can't change while the scene runs")
    } else if !matches!(parameter.usual, Value::Number(_) | Value::Vector(_)) {
        Some("is neither a number nor a vector")
    } else if scene.tracks.iter().any(overlaps) {
        Some("has an earlier track")
    } else {
        scene.why_untrackable(&target)
    };
    if target.axis.is_some() {
        parameter.kind = Kind::Number;
    }
    cause.map_or(Ok((target, parameter)), |cause| Err(format!("`{shown}` {cause}")))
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
        let time = parts.first().and_then(values::number).filter(|time| time.abs() <= 1e9);
        let (Some(time), [_, first, rest @ ..]) = (time, &parts[..]) else {
            return Err(wrong("must each be a time and a value, [1.5, 0.3]".into()));
        };
        // A vector may do without its own brackets.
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

/// A vector takes the columns that end in `_x`, `_y` and `_z`, or with no name the only three.
fn read_table(
    table: &Table,
    column: Option<&str>,
    parameter: &Parameter<()>,
) -> anyhow::Result<Vec<(f64, Vec3)>> {
    use anyhow::{Context, bail, ensure};
    let (name, columns) =
        (&table.name, measurements::read(&table.text, &[]).context(table.name.clone())?);
    let suffixes: &[&str] =
        if parameter.kind == Kind::Number { &[""] } else { &["_x", "_y", "_z"] };
    let listed = || excerpt(&Vec::from_iter(columns.iter().map(|it| it.name.as_str())).join(", "));
    let named = |wanted: String| {
        let is_wanted = |it: &&measurements::Column| {
            [&it.name, &it.heading].iter().any(|own| own.eq_ignore_ascii_case(&wanted))
        };
        columns.iter().find(is_wanted).with_context(|| {
            format!("{name} has no column `{}`, only {}", excerpt(&wanted), listed())
        })
    };
    let chosen: Vec<_> = match column {
        Some(column) => suffixes
            .iter()
            .map(|suffix| named(format!("{}{suffix}", column.trim())))
            .collect::<anyhow::Result<_>>()?,
        None if columns.len() == suffixes.len() => columns.iter().collect(),
        None => bail!("it needs a `column`, since {name} has {}", listed()),
    };
    if let Some(line) = chosen[0].disorder {
        bail!("{name}:{line}: its times must ascend");
    }
    let mut points =
        Vec::from_iter(chosen[0].points.iter().map(|[time, _]| (*time, Vec3::zeros())));
    ensure!(points.len() <= MOST_POINTS, "{name} has more than the limit of {MOST_POINTS} points");
    for (axis, column) in chosen.into_iter().enumerate() {
        let times = column.points.iter().map(|[time, _]| *time);
        ensure!(
            times.eq(points.iter().map(|(time, _)| *time)),
            "{name} has a gap in only some of a vector's columns"
        );
        if let Some(unit) = column.unit.filter(|unit| *unit != parameter.unit) {
            bail!("`{}` in {name} is in {unit}, and the key is not", excerpt(&column.heading));
        }
        let (low, high) = parameter.limits;
        for ((_, vector), &[time, value]) in points.iter_mut().zip(&column.points) {
            ensure!(
                (low..=high).contains(&value),
                "{name} has {value} at {time} s, and the key takes {low} to {high}"
            );
            vector[axis] = value;
        }
    }
    Ok(points)
}

/// `old` is what the table gives now.
pub fn write(
    table: &mut Item,
    old: Option<&Track>,
    new: &Track,
    scene: &Scene,
    name_of: &dyn Fn(Location) -> String,
) {
    let mut bare = Scene { tracks: Vec::new(), ..scene.clone() };
    let mut leads_there = |key: &str| find(&mut bare, key).is_ok_and(|(to, _)| to == new.target);
    if !table.get("key").and_then(Item::as_str).is_some_and(&mut leads_there) {
        // Not every name can stand in a key.
        let key = scene.keys_of(&new.target).into_iter().find(|key| leads_there(key));
        edit::set(table, "key", key.unwrap_or_default());
    }
    match &new.source {
        Some((file, column)) => {
            edit::remove(table, "points");
            for (key, text) in
                [("file", Some(name_of((&**file).into()))), ("column", column.clone())]
            {
                match text {
                    Some(text) if table.get(key).and_then(Item::as_str) == Some(&text) => {}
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
            ["file", "column"].into_iter().for_each(|key| edit::remove(table, key));
            let is_vector = scene.clone().is_vector(&new.target);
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
