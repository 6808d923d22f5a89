//! Reads a track's points from the columns of a table.

use std::sync::Arc;

use anyhow::{Result, bail, ensure};

use crate::files::input::excerpt;
use crate::scene::{Kind, Parameter, Table, TrackSource, Vec3};
use crate::tables::{Column, Hints, Measurements};

const MAX_POINTS: usize = 1_000_000;

pub type Points = Vec<(f64, Vec3)>;

/// `columns` are the column names that the scene gives: none, one, or three for a vector.
pub fn read(
    table: Arc<Table>,
    columns: Vec<String>,
    hints: Hints,
    parameter: &Parameter<()>,
) -> Result<(Points, TrackSource)> {
    let name = &table.name;
    let in_file = |error: anyhow::Error| error.context(name.clone());
    let measurements = Measurements::read(&table.text, &hints, &[]).map_err(in_file)?;
    let chosen = choose(&measurements.columns(), &columns, parameter, name)?;
    if let Some(line) = measurements.first_unordered_line() {
        bail!("{name}:{line}: its times must ascend");
    }
    let series = chosen.iter().map(|column| measurements.series(column, parameter.unit, false));
    let series = series.collect::<Result<Vec<_>>>().map_err(in_file)?;

    let mut points =
        Vec::from_iter(series[0].points.iter().map(|[time, _]| (*time, Vec3::zeros())));
    ensure!(points.len() <= MAX_POINTS, "{name} has more than the limit of {MAX_POINTS} points");
    let (low, high) = parameter.limits;
    for (axis, series) in series.iter().enumerate() {
        let times = series.points.iter().map(|[time, _]| *time);
        ensure!(
            times.eq(points.iter().map(|(time, _)| *time)),
            "{name} has a gap in only some of a vector's columns"
        );
        for ((_, vector), &[time, value]) in points.iter_mut().zip(&series.points) {
            ensure!(
                (low..=high).contains(&value),
                "{name} has {value} at {time} s, and the key takes {low} to {high}"
            );
            vector[axis] = value;
        }
    }
    let summary = measurements.summary(&series);
    Ok((points, TrackSource { table, columns, hints, summary }))
}

/// Reads a checkpoint's table that [`read`] refuses, by the rules of the release that saved it:
/// unknown units are SI, the first column is the time, and a vector's columns are in order. The
/// returned source states those choices as explicit keys.
pub fn migrate(
    table: &Arc<Table>,
    columns: &[String],
    parameter: &Parameter<()>,
) -> Option<(Points, TrackSource)> {
    let (unit, seconds) = (Some(parameter.unit.to_owned()), Some("s".to_owned()));
    let times = [
        (None, None),
        (None, seconds.clone()),
        (Measurements::first_heading(&table.text), seconds),
    ];
    let candidates = times.into_iter().flat_map(|(time, time_unit)| {
        [None, unit.clone()].map(|unit| Hints {
            time: time.clone(),
            time_unit: time_unit.clone(),
            unit,
            date_order: None,
        })
    });
    candidates.into_iter().find_map(|hints| {
        let measurements = Measurements::read(&table.text, &hints, &[]).ok()?;
        let all = || measurements.columns().iter().map(|it| it.heading.text.clone()).collect();
        read(
            table.clone(),
            if columns.is_empty() { all() } else { columns.into() },
            hints,
            parameter,
        )
        .ok()
    })
}

/// Chooses one column for a number, or the x, y and z columns for a vector.
fn choose<'a>(
    all: &[&'a Column],
    names: &[String],
    parameter: &Parameter<()>,
    file: &str,
) -> Result<Vec<&'a Column>> {
    let (count, unit) = (if parameter.kind == Kind::Number { 1 } else { 3 }, parameter.unit);
    let listed = |columns: &[&Column]| {
        Vec::from_iter(columns.iter().take(12).map(|it| excerpt(it.heading.name()))).join(", ")
    };
    let named = |name: &str| {
        let exact = Vec::from_iter(all.iter().copied().filter(|it| it.heading.text == name));
        let alike =
            Vec::from_iter(all.iter().copied().filter(|it| it.heading.is_named(name, unit)));
        match (&exact[..], &alike[..]) {
            ([only], _) | (_, [only]) => Ok(*only),
            (_, [one, other, ..]) => bail!(
                "{file} has both `{}` and `{}`. Give the whole heading of one as `column`",
                excerpt(&one.heading.text),
                excerpt(&other.heading.text)
            ),
            _ => bail!("{file} has no column `{}`, only {}", excerpt(name), listed(all)),
        }
    };
    match names {
        _ if names.len() == count => names.iter().map(|name| named(name)).collect(),
        [name] => ["x", "y", "z"].iter().map(|axis| named(&format!("{name}_{axis}"))).collect(),
        [_, ..] => bail!("`column` names {} columns, and the key takes {count}", names.len()),
        [] if all.is_empty() => bail!("{file} has no column of numbers beside its times"),
        [] if all.len() != count => bail!("it needs a `column`, since {file} has {}", listed(all)),
        // Without a header, the columns are taken in order.
        [] if count == 1 || all.iter().all(|it| it.heading.text.starts_with("column ")) => {
            Ok(all.into())
        }
        [] => {
            let of_axis = |axis: char| {
                all.iter().copied().find(|it| axis_of(it.heading.name()) == Some(axis))
            };
            "xyz".chars().map(of_axis).collect::<Option<_>>().ok_or_else(|| {
                anyhow::anyhow!(
                    "the names {} in {file} don't say which is x, y and z. List them in that order as \
                     `column = [\"…\", \"…\", \"…\"]`",
                    listed(all)
                )
            })
        }
    }
}

/// The axis in a name such as `c_x`, `vx` or `X`.
fn axis_of(name: &str) -> Option<char> {
    let name = name.to_lowercase();
    let last = name.rsplit(|c: char| !c.is_alphabetic()).next()?;
    last.chars().next_back().filter(|_| last.len() <= 2)
}
