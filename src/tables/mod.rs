//! Reads a table of measurements as a spreadsheet, a logger or a person saved it: a column of
//! times, and a column for each gauge. An ambiguous table is refused unless [`Hints`] resolve it.

pub mod cell;
mod cells;
mod channel;
mod heading;
mod hints;
mod mentions;
pub mod own_header;
mod sheet;
mod stamps;
#[cfg(test)]
mod tests;
mod time;
mod units;
mod usgs;

use std::path::Path;

use anyhow::{Context, Result};

pub use self::channel::Channel;
use self::heading::convert;
pub use self::hints::Hints;
pub use self::sheet::Column;
use self::sheet::Sheet;
use self::time::Times;
use crate::files::input::{self, MEGABYTE, excerpt};

pub const MAX_BYTES: u64 = 50 * MEGABYTE;
/// The headings of columns that only number the rows.
const ROW_NUMBERS: [&str; 7] = ["ordinate", "row", "no", "no.", "index", "record", "column 1"];

pub struct Measurements {
    sheet: Sheet,
    times: Times,
    unit: Option<String>,
}

/// One column, converted to the wanted unit.
#[derive(Debug)]
pub struct Series {
    /// The times and values, sorted by time.
    pub points: Vec<[f64; 2]>,
    /// The column's heading, and the unit that it was taken to be in.
    summary: String,
}

impl Measurements {
    /// `channels` are the probes' channels that the table will be compared with, if any.
    pub fn open(path: &Path, hints: &Hints, channels: &[Channel]) -> Result<Self> {
        Self::read(&input::read_text(path, "measurements", MAX_BYTES)?, hints, channels)
            .with_context(|| format!("can't read the measurements {}", path.display()))
    }

    pub fn read(text: &str, hints: &Hints, channels: &[Channel]) -> Result<Self> {
        let sheet = Sheet::read(text, channels)?;
        let times = time::find(&sheet, hints)?;
        Ok(Self { sheet, times, unit: hints.unit.clone() })
    }

    /// The heading of the first column that holds numbers.
    pub fn first_heading(text: &str) -> Option<String> {
        Some(Sheet::read(text, &[]).ok()?.numeric_columns().next()?.heading.text.clone())
    }

    /// The numeric columns, except for the times and the row numbers.
    pub fn columns(&self) -> Vec<&Column> {
        let numbers_rows =
            |it: &Column| it.index == 0 && ROW_NUMBERS.contains(&&*it.heading.text.to_lowercase());
        let is_value = |it: &&Column| {
            it.channel.is_some() || !(self.times.columns.contains(&it.index) || numbers_rows(it))
        };
        self.sheet.numeric_columns().filter(is_value).collect()
    }

    /// A column's values in the unit `wanted`. `is_name` says that the whole heading is known to be
    /// a name, so it needn't contain a valid unit.
    pub fn series(&self, column: &Column, wanted: &str, is_name: bool) -> Result<Series> {
        let name = excerpt(&column.heading.text);
        let conversion = match &self.unit {
            _ if column.channel.is_some() => None,
            Some(unit) if unit == wanted => None,
            Some(unit) => Some(convert(&name, unit, wanted)?),
            None => column
                .heading
                .conversion(wanted)
                .or_else(|error| is_name.then_some(None).ok_or(error))?,
        };
        if conversion.is_none() && self.unit.is_none() {
            self.sheet.mentions.check(&column.heading, wanted)?;
        }
        let (unit, factor) = conversion.map_or((wanted.into(), 1.0), |it| (it.from, it.factor));
        let values = self.times.seconds.iter().zip(self.sheet.numbers(column)?);
        let mut points =
            Vec::from_iter(values.filter_map(|(time, it)| Some([*time, factor * it?])));
        points.sort_by(|a, b| a[0].total_cmp(&b[0]));
        let summary =
            if unit.is_empty() { format!("`{name}`") } else { format!("`{name}` in {unit}") };
        Ok(Series { points, summary })
    }

    /// The first line whose time is not after that of the line before.
    pub fn first_unordered_line(&self) -> Option<u64> {
        let row = self.times.seconds.array_windows().position(|[a, b]| a >= b)?;
        Some(self.sheet.rows[row + 1].line)
    }

    /// A line for the log that says how the table was read.
    pub fn summary(&self, used: &[Series]) -> String {
        let Sheet { rows, remarks, decimal_mark, .. } = &self.sheet;
        let (first, last) =
            self.times.seconds.iter().fold((f64::MAX, f64::MIN), |(first, last), time| {
                (first.min(*time), last.max(*time))
            });
        let mut parts = vec![
            format!("{} rows from {first} to {last} s", rows.len()),
            format!("the time is {}", self.times.summary),
            Vec::from_iter(used.iter().map(|series| &*series.summary)).join(", "),
        ];
        parts.extend((*decimal_mark == ',').then(|| "decimal commas".into()));
        parts.extend(remarks.first().map(|line| {
            format!("{} lines of text are left out, the first at line {line}", remarks.len())
        }));
        parts.join("; ")
    }
}
