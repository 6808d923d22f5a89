//! A table of measurements, as a spreadsheet, a logger or a person saved it: a column of times,
//! and one for each gauge.

mod cells;
#[cfg(test)]
mod tests;

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use self::cells::{Row, is_gap, is_number};
use super::recording::Channel;
use crate::scene::input::{self, MEGABYTE, excerpt};

const MAX_BYTES: u64 = 50 * MEGABYTE;
const MAX_COLUMNS: usize = 1024;

/// Each with its SI unit, and how many of that it is.
const UNITS: [(&str, &str, f64); 14] = [
    ("s", "s", 1.0),
    ("sec", "s", 1.0),
    ("ms", "s", 1e-3),
    ("min", "s", 60.0),
    ("m", "m", 1.0),
    ("cm", "m", 1e-2),
    ("mm", "m", 1e-3),
    ("pa", "Pa", 1.0),
    ("hpa", "Pa", 1e2),
    ("kpa", "Pa", 1e3),
    ("mbar", "Pa", 1e2),
    ("bar", "Pa", 1e5),
    ("n", "N", 1.0),
    ("kn", "N", 1e3),
];

pub struct Measurements {
    /// The file's.
    pub name: String,
    pub columns: Vec<Column>,
}

#[derive(Debug, PartialEq)]
pub struct Column {
    pub heading: String,
    /// The heading without its unit.
    pub name: String,
    /// The SI unit that the values were brought to, if the file states one.
    pub unit: Option<&'static str>,
    /// Time and value, in the order of time.
    pub points: Vec<[f64; 2]>,
}

impl Measurements {
    /// `channels` are those that it will be compared with, if any.
    pub fn open(path: &Path, channels: &[Channel]) -> Result<Self> {
        let (text, name) = (input::read_text(path, "measurements", MAX_BYTES)?, path.display());
        let columns =
            read(&text, channels).with_context(|| format!("can't read the measurements {name}"))?;
        Ok(Self { name: name.to_string(), columns })
    }
}

fn read(text: &str, channels: &[Channel]) -> Result<Vec<Column>> {
    let (rows, separator) = cells::split(text);
    let full = rows.iter().position(|row| row.numbers() >= 2);
    let full = full.context("no line holds both a time and a value")?;
    let first = rows[..full].iter().rposition(|row| row.numbers() == 0).map_or(0, |row| row + 1);
    let (above, data) = rows.split_at(first);
    let (data, remarks): (Vec<&Row>, Vec<&Row>) = data.iter().partition(|row| row.numbers() > 0);
    if let Some(Row { line, .. }) = remarks.first() {
        let count = remarks.len();
        tracing::warn!("{count} lines without measurements are left out, from line {line} on");
    }
    let headings = headings(above, data[0])?;
    for row in &data {
        ensure!(
            (row.filled()..=row.cells.len()).contains(&headings.len()),
            "line {} has {} cells, and there are {} columns. Is it cut, or is the separator also \
             the decimal mark?",
            row.line,
            row.cells.len(),
            headings.len()
        );
    }

    let mark = cells::decimal_mark(&data, separator)?;
    let mut columns = Vec::new();
    for (index, heading) in headings.into_iter().enumerate() {
        if !data.iter().any(|row| is_number(&row.cells[index])) {
            tracing::warn!("the column `{}` holds no number, and is left out", excerpt(&heading));
            continue;
        }
        let (name, unit) = split_unit(&heading, channels);
        let factor = unit.map_or(1.0, |(_, factor)| factor);
        let value = |row: &&Row| {
            let number = cells::number(&row.cells[index], mark);
            Ok(number.with_context(|| format!("line {}", row.line))?.map(|number| number * factor))
        };
        let values = data.iter().map(value).collect::<Result<Vec<_>>>()?;
        let unit = unit.map(|(unit, _)| unit);
        columns.push((Column { heading, name, unit, points: Vec::new() }, values));
    }

    let is_time = |column: &Column| ["t", "time"].contains(&&*column.name.to_lowercase());
    let time = (columns.iter().position(|(column, _)| column.unit == Some("s")))
        .or_else(|| columns.iter().position(|(column, _)| is_time(column)));
    let (time, times) = columns.remove(time.unwrap_or(0));
    let guessed_right = is_time(&time) || time.unit.is_some() || times.iter().flatten().is_sorted();
    ensure!(
        guessed_right && time.unit.is_none_or(|unit| unit == "s"),
        "it has no column of times: name one `time`, and give it in seconds"
    );
    if let Some(row) = times.iter().position(Option::is_none) {
        bail!("line {} has no time", data[row].line);
    }
    let paired = |(mut column, values): (Column, Vec<Option<f64>>)| {
        column.points = times.iter().zip(values).filter_map(|(t, v)| Some([(*t)?, v?])).collect();
        column.points.sort_by(|a, b| a[0].total_cmp(&b[0]));
        column
    };
    Ok(columns.into_iter().map(paired).collect())
}

/// From the last row above the data, or the last two if one is of units. Titles come before them.
fn headings(above: &[Row], first: &Row) -> Result<Vec<String>> {
    let cell = |row: &Row, index| row.cells.get(index).unwrap_or_default().to_owned();
    let are_units = |row: &Row| row.cells.iter().all(|cell| is_gap(cell) || unit(cell).is_some());
    let headings: Vec<String> = match above {
        [.., names, units] if are_units(units) && names.filled() >= units.filled() => (0..names
            .filled())
            .map(|index| match cell(units, index).trim_matches(BRACKETS) {
                unit if is_gap(unit) => cell(names, index),
                unit => format!("{} ({unit})", cell(names, index)),
            })
            .collect(),
        [.., names] if names.filled() > 1 => {
            (0..names.filled()).map(|index| cell(names, index)).collect()
        }
        _ => (1..=first.filled()).map(|number| format!("column {number}")).collect(),
    };
    ensure!(headings.len() <= MAX_COLUMNS, "it has more than the limit of {MAX_COLUMNS} columns");
    // A header may be a comment, and our own files guard a name with an apostrophe.
    let bare = |heading: &String| {
        heading.trim_start_matches(['#', '\'', ' ']).replace(char::is_control, " ")
    };
    Ok(headings.iter().map(bare).collect())
}

const BRACKETS: [char; 5] = ['(', ')', '[', ']', ' '];

fn unit(text: &str) -> Option<(&'static str, f64)> {
    let text = text.trim_matches(BRACKETS);
    let known = UNITS.iter().find(|(name, ..)| name.eq_ignore_ascii_case(text));
    known.map(|&(_, unit, factor)| (unit, factor))
}

/// `h1_mm`, `h1 (mm)`, `h1 [mm]` or `h1/mm`. But a height probe named `gauge_s` is not in seconds.
fn split_unit(heading: &str, channels: &[Channel]) -> (String, Option<(&'static str, f64)>) {
    let namesake = channels.iter().find(|channel| channel.name.eq_ignore_ascii_case(heading));
    let fits = |(unit, _): &(&str, f64)| namesake.is_none_or(|channel| channel.unit == *unit);
    let bracketed = heading.ends_with([')', ']']);
    let starts: &[char] = if bracketed { &['(', '['] } else { &['_', '/', ' '] };
    match heading.rsplit_once(starts).map(|(name, rest)| (name, unit(rest).filter(fits))) {
        Some((name, Some(unit))) => (name.trim_end_matches([' ', ',', '_']).into(), Some(unit)),
        _ => (heading.into(), None),
    }
}
