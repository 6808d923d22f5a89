//! A table of measurements, as a spreadsheet, a logger or a person saved it: a column of times,
//! and one for each gauge.

mod cells;
pub mod own_header;
#[cfg(test)]
mod tests;
mod units;

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use self::cells::{Row, is_gap, is_number};
use self::units::{BRACKETS, split_unit, unit};
use super::Channel;
use crate::scene::input::{self, MEGABYTE, excerpt};

pub(super) const MAX_BYTES: u64 = 50 * MEGABYTE;
const MAX_COLUMNS: usize = 1024;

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
    /// The index of the channel that it was written from, if `--probes` wrote it.
    pub channel: Option<usize>,
    /// Time and value, in the order of time.
    pub points: Vec<[f64; 2]>,
    /// The first line whose time is not after that of the line before.
    pub disorder: Option<u64>,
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

pub(super) fn read(text: &str, channels: &[Channel]) -> Result<Vec<Column>> {
    let own = own_header::read(text, channels);
    let (mut rows, separator) = cells::split(text, own.as_ref().map(|_| b','));
    if own.is_some() {
        rows.remove(0);
    }
    let full = rows.iter().position(|row| row.numbers() >= 2);
    let full = full.context("no line holds both a time and a value")?;
    let first = rows[..full].iter().rposition(|row| row.numbers() == 0).map_or(0, |row| row + 1);
    let (above, data) = rows.split_at(first);
    let (data, remarks): (Vec<&Row>, Vec<&Row>) = data.iter().partition(|row| row.numbers() > 0);
    if let Some(Row { line, .. }) = remarks.first() {
        let count = remarks.len();
        tracing::warn!("{count} lines without measurements are left out, from line {line} on");
    }
    let is_own = own.is_some();
    let headings = match own {
        Some(headings) => headings,
        None => headings(above, data[0]).into_iter().map(|heading| (heading, None)).collect(),
    };
    ensure!(headings.len() <= MAX_COLUMNS, "it has more than the limit of {MAX_COLUMNS} columns");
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
    for (index, (heading, channel)) in headings.into_iter().enumerate() {
        if !data.iter().any(|row| is_number(&row.cells[index])) {
            tracing::warn!("the column `{}` holds no number, and is left out", excerpt(&heading));
            continue;
        }
        let (name, unit) = match channel {
            Some(_) => (heading.clone(), None),
            None => split_unit(&heading, channels),
        };
        let factor = unit.map_or(1.0, |(_, factor)| factor);
        let value = |row: &&Row| {
            let number = cells::number(&row.cells[index], mark);
            Ok(number.with_context(|| format!("line {}", row.line))?.map(|number| number * factor))
        };
        let values = data.iter().map(value).collect::<Result<Vec<_>>>()?;
        let unit = unit.map(|(unit, _)| unit);
        columns.push((
            Column { heading, name, unit, channel, points: Vec::new(), disorder: None },
            values,
        ));
    }

    let is_time = |column: &Column| ["t", "time"].contains(&&*column.name.to_lowercase());
    let time = (columns.iter().position(|(column, _)| column.unit == Some("s")))
        .or_else(|| columns.iter().position(|(column, _)| is_time(column)));
    let (time, times) = columns.remove(time.filter(|_| !is_own).unwrap_or(0));
    let guessed_right = is_time(&time) || time.unit.is_some() || times.iter().flatten().is_sorted();
    ensure!(
        guessed_right && time.unit.is_none_or(|unit| unit == "s"),
        "it has no column of times: name one `time`, and give it in seconds"
    );
    if let Some(row) = times.iter().position(Option::is_none) {
        bail!("line {} has no time", data[row].line);
    }
    let disorder = times.array_windows().position(|[a, b]| a >= b).map(|row| data[row + 1].line);
    let paired = |(mut column, values): (Column, Vec<Option<f64>>)| {
        column.points = times.iter().zip(values).filter_map(|(t, v)| Some([(*t)?, v?])).collect();
        column.points.sort_by(|a, b| a[0].total_cmp(&b[0]));
        Column { disorder, ..column }
    };
    Ok(columns.into_iter().map(paired).collect())
}

/// From the last row above the data, or the last two if one is of units. Titles come before them.
fn headings(above: &[Row], first: &Row) -> Vec<String> {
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
    // A header may be a comment, and our own files guard a name with an apostrophe.
    let bare = |heading: &String| {
        heading.trim_start_matches(['#', '\'', ' ']).replace(char::is_control, " ")
    };
    headings.iter().map(bare).collect()
}
