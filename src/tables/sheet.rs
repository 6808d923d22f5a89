//! Splits a table's text into rows and named columns, leaving out titles and remarks.

use anyhow::{Context, Result, bail, ensure};

use super::Channel;
use super::cells::{self, Row, is_gap, is_number};
use super::heading::{CLOSING, Heading, OPENING};
use super::mentions::Mentions;
use super::units::Unit;
use super::{own_header, usgs};
use crate::files::input::excerpt;

const MAX_COLUMNS: usize = 1024;
const TIME_WORDS: [&str; 9] =
    ["time", "elapsed", "zeit", "temps", "tiempo", "tempo", "tijd", "tid", "czas"];

pub struct Sheet {
    pub rows: Vec<Row>,
    pub columns: Vec<Column>,
    pub has_header: bool,
    /// The numbers of the lines among the data that hold only text.
    pub remarks: Vec<u64>,
    pub decimal_mark: char,
    pub mentions: Mentions,
}

pub struct Column {
    pub index: usize,
    pub heading: Heading,
    /// Whether any of its cells is a number.
    pub is_numeric: bool,
    /// The index of the column's channel, if `--probes` wrote the table.
    pub channel: Option<usize>,
}

impl Sheet {
    /// `channels` are the probes' channels that the table will be compared with, if any.
    pub fn read(text: &str, channels: &[Channel]) -> Result<Self> {
        let own = own_header::read(text, channels);
        let (mut rows, separator) = cells::split(text, own.as_ref().map(|_| b','));
        usgs::simplify(&mut rows)?;
        // A Campbell logger's first line describes the logger, and contains numbers that aren't
        // data.
        let skipped =
            usize::from(own.is_some() || rows.first().is_some_and(|it| &it.cells[0] == "TOA5"));
        let full = rows.iter().skip(skipped).position(Row::has_time_and_value);
        let full = skipped + full.context("no line holds both a time and a value")?;
        // Rows whose values are all missing may come before the first full row.
        let first =
            rows[..full].iter().rposition(|row| !row.starts_with_value()).map_or(0, |at| at + 1);
        let data = rows.split_off(first.max(skipped));
        let (data, remarks): (Vec<_>, Vec<_>) = data.into_iter().partition(Row::has_value);

        let header = header_among(&rows);
        if let Some(Row { line, .. }) = remarks.iter().find(|row| {
            is_header(row)
                && !row.is_comment()
                && header.is_none_or(|at| rows[at].cells != row.cells)
        }) {
            bail!("line {line} begins a second table. Give each its own file");
        }
        let has_header = own.is_some() || header.is_some();
        let titles = if own.is_some() { &[] } else { &rows[..header.unwrap_or(rows.len())] };
        let widest = header.map_or(data[0].line, |at| rows[at].line);
        let headings = own.unwrap_or_else(|| {
            let headings = match header {
                Some(at) => headings(&rows[at], &rows[at + 1..]),
                None => (0..data[0].filled()).map(|index| heading("", "", index)).collect(),
            };
            headings.into_iter().map(|heading| (heading, None)).collect()
        });
        ensure!(
            headings.len() <= MAX_COLUMNS,
            "it has more than the limit of {MAX_COLUMNS} columns"
        );
        for row in &data {
            ensure!(
                (row.filled()..=row.cells.len()).contains(&headings.len()),
                "line {} has {} cells, and line {widest} has {}. Is it cut, or is the separator also \
                 the decimal mark?",
                row.line,
                row.cells.len(),
                headings.len()
            );
        }
        let column = |(index, (heading, channel))| {
            let is_numeric = data.iter().any(|row: &Row| is_number(&row.cells[index]));
            Column { index, heading, is_numeric, channel }
        };
        Ok(Self {
            mentions: Mentions::find(titles, &data[0], headings.iter().map(|it| &it.0)),
            columns: headings.into_iter().enumerate().map(column).collect(),
            has_header,
            remarks: remarks.iter().filter(|row| !row.is_comment()).map(|row| row.line).collect(),
            decimal_mark: cells::decimal_mark(&data, separator)?,
            rows: data,
        })
    }

    pub fn numeric_columns(&self) -> impl Iterator<Item = &Column> {
        self.columns.iter().filter(|column| column.is_numeric)
    }

    pub fn cells(&self, &Column { index, .. }: &Column) -> impl Iterator<Item = &str> {
        self.rows.iter().map(move |row| &row.cells[index])
    }

    /// The column's number in each row, or `None` where it is missing.
    pub fn numbers(&self, column: &Column) -> Result<Vec<Option<f64>>> {
        let number = |row: &Row| {
            cells::number(&row.cells[column.index], self.decimal_mark)
                .with_context(|| format!("line {}", row.line))
        };
        let numbers: Vec<_> = self.rows.iter().map(number).collect::<Result<_>>()?;
        if let Some(row) = cells::no_data_marker(&numbers).map(|at| &self.rows[at]) {
            bail!(
                "line {}: `{}` looks like a mark for no data; leave the cell empty for a gap",
                row.line,
                excerpt(&row.cells[column.index])
            );
        }
        Ok(numbers)
    }
}

/// Whether a name contains one of the [`TIME_WORDS`].
pub fn names_time(name: &str) -> bool {
    name.to_lowercase().split(|c: char| !c.is_alphabetic()).any(|word| TIME_WORDS.contains(&word))
}

/// Whether the row names several columns, including one for times or dates.
fn is_header(row: &Row) -> bool {
    let is_time = |cell: &str| {
        let name = Heading::new(bare(&excerpt(cell))).name().to_lowercase();
        names_time(&name) || ["t", "date", "datetime", "timestamp"].contains(&&*name)
    };
    row.filled() > 1 && row.cells.iter().take(MAX_COLUMNS).any(is_time)
}

fn has_unit(row: &Row) -> bool {
    row.cells
        .iter()
        .take(MAX_COLUMNS)
        .any(|cell| Unit::parse(unbracketed(&excerpt(cell))).is_some())
}

/// The index of the row that names the columns, among those above the data. Titles come before it, and
/// units after it.
fn header_among(above: &[Row]) -> Option<usize> {
    let last = above.iter().rposition(|row| row.filled() > 1)?;
    let is_wide = |at: &usize| above[*at].filled() >= above[last].filled();
    let are_units = |row: &Row| {
        row.cells.iter().all(|it| is_gap(it) || Unit::parse(unbracketed(&excerpt(it))).is_some())
    };
    let mut near = (last.saturating_sub(3)..=last).rev().filter(is_wide);
    let named = near.clone().find(|&at| is_header(&above[at]));
    let named = named.filter(|&at| at == last || above[at + 1..].iter().any(has_unit));
    named.or_else(|| near.nth(1).filter(|_| are_units(&above[last]))).or(Some(last))
}

/// `below` are the rows between the header and the data.
fn headings(names: &Row, below: &[Row]) -> Vec<Heading> {
    let units = below.iter().find(|row| has_unit(row) && row.filled() > 1);
    let unit = |index| units.and_then(|row| row.cells.get(index)).map_or("", unbracketed);
    (0..names.filled()).map(|index| heading(&names.cells[index], unit(index), index)).collect()
}

fn heading(name: &str, unit: &str, index: usize) -> Heading {
    let name = match bare(name).replace(char::is_control, " ") {
        name if name.is_empty() => format!("column {}", index + 1),
        name => name,
    };
    // HEC's tables label their row of units in its first cell.
    if is_gap(unit) || unit.eq_ignore_ascii_case("units") {
        return usgs::heading(&name).unwrap_or_else(|| Heading::new(&name));
    }
    Heading::with_unit(&format!("{name} ({unit})"), &name, unit)
}

/// Strips the `#` of a header that is a comment, and the apostrophe with which Millrace escapes a
/// name.
fn bare(name: &str) -> &str {
    name.trim_start_matches(['#', '\'', ' '])
}

fn unbracketed(unit: &str) -> &str {
    unit.trim().trim_start_matches(OPENING).trim_end_matches(CLOSING).trim()
}
