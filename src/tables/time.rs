//! Finds the columns that give a table's time. It decides by names, units and timestamps, and never
//! by the trend of the numbers.

use std::ops::Range;

use anyhow::{Context, Result, bail, ensure};

use super::cells::is_gap;
use super::heading::{CLOSING, Conversion, Heading, convert};
use super::hints::Hints;
use super::sheet::{Column, Sheet, names_time};
use super::stamps::{self, Stamp};
use crate::files::input::excerpt;

/// The largest time in seconds, which is the same as for a track's own points.
const MAX_TIME: f64 = 1e9;

pub struct Times {
    /// The time of each row.
    pub seconds: Vec<f64>,
    /// The indices of the columns that give the time, whether or not they were used.
    pub columns: Vec<usize>,
    /// A phrase for the log that says how the times were found.
    pub summary: String,
}

pub fn find(sheet: &Sheet, hints: &Hints) -> Result<Times> {
    let stamped = StampColumns::find(sheet, hints.time.as_deref())?;
    let is_free = |column: &&Column| !stamped.columns().any(|it| it.index == column.index);
    let numeric =
        Vec::from_iter(sheet.numeric_columns().filter(is_free).filter(|it| it.channel.is_none()));
    let mut readings = Vec::new();
    if let Some(name) = &hints.time {
        let found = numeric.iter().find(|it| it.heading.is_named(name, "s"));
        let times = found.map_or_else(
            || stamped.times(sheet, hints),
            |it| from_numbers(sheet, it, hints).map(Some),
        );
        let is_named =
            found.is_some() || stamped.columns().any(|it| it.heading.is_named(name, "s"));
        ensure!(is_named, "it has no column of times that is named `{}`", excerpt(name));
        return times?.context("it has no times");
    }
    let rank = |column: &Column| rank(column, numeric[0].index == column.index);
    let best = numeric.iter().filter_map(|it| rank(it)).min();
    for column in numeric.iter().filter(|it| best.is_some() && rank(it) == best) {
        ensure!(
            stamped.date.is_none()
                || stamped.clock.is_some()
                || column.heading.has_unit()
                || hints.time_unit.is_some(),
            "beside a date, `{}` may count seconds, or be a clock time such as 130 for 1:30. Write it \
             with a colon, or give its unit with the key `time_unit`",
            excerpt(&column.heading.text)
        );
        readings.push(from_numbers(sheet, column, hints)?);
    }
    // A date that is the same on every row, such as the day of an experiment, is not the time.
    let tells_rows_apart = |times: &Times| times.seconds.iter().any(|time| *time > 0.0);
    readings.extend(
        stamped.times(sheet, hints)?.filter(|it| readings.is_empty() || tells_rows_apart(it)),
    );
    if readings.is_empty() {
        return from_first_column(sheet, &numeric, hints);
    }
    let mut first = readings.remove(0);
    for other in readings {
        ensure!(
            agree(&first.seconds, &other.seconds),
            "it has two time columns that disagree: {}, and {}. Name one column with the key `time`",
            first.summary,
            other.summary
        );
        first.columns.extend(other.columns);
    }
    Ok(first)
}

/// Ranks how likely a heading is to name the time. A lower rank is more certain.
fn rank(Column { heading, .. }: &Column, is_first: bool) -> Option<u8> {
    let in_time_units = heading.conversion("s");
    match &*heading.name().to_lowercase() {
        "time" => Some(0),
        // A `T` whose unit isn't one of time is a temperature.
        "t" if in_time_units.is_ok() || heading.name() == "t" => Some(1),
        name if name != "t" && names_time(name) => Some(2),
        _ => {
            let is_plain = heading.name() == heading.text || heading.text.ends_with(CLOSING);
            (is_first && is_plain && matches!(in_time_units, Ok(Some(_)))).then_some(3)
        }
    }
}

/// Whether two columns give the same times, apart from their start and from rounding to whole
/// seconds.
fn agree(one: &[f64], other: &[f64]) -> bool {
    one.iter().zip(other).all(|(a, b)| ((a - one[0]) - (b - other[0])).abs() < 1.0)
}

/// Handles a table in which no column is named as the time. The first column is used only if there
/// is no header.
fn from_first_column(sheet: &Sheet, numeric: &[&Column], hints: &Hints) -> Result<Times> {
    let first = numeric.first().context("it has no column of times")?;
    let (times, name) = (from_numbers(sheet, first, hints), excerpt(&first.heading.text));
    let counts_rows = |times: &Times| {
        times.seconds.iter().copied().eq((1..=sheet.rows.len()).map(|it| it as f64))
    };
    let other = match &times {
        _ if sheet.has_header => "something else",
        Ok(times) if numeric.len() > 2 && counts_rows(times) => "the rows' numbers",
        _ => return times,
    };
    bail!(
        "it has no column of times by name: `{name}` may be seconds, or {other}. Head the times \
         `time`, or name their column with the key `time`"
    )
}

/// Reads the times from a column of numbers.
fn from_numbers(sheet: &Sheet, column: &Column, hints: &Hints) -> Result<Times> {
    let name = excerpt(&column.heading.text);
    let conversion = time_unit(&column.heading, hints)?;
    let factor = conversion.as_ref().map_or(1.0, |it| it.factor);
    let mut seconds = Vec::new();
    for (row, value) in sheet.rows.iter().zip(sheet.numbers(column)?) {
        let (line, value) =
            (row.line, value.with_context(|| format!("line {} has no time", row.line))?);
        ensure!(
            (factor * value).abs() <= MAX_TIME,
            "line {line}: the time {value} is over the limit of {MAX_TIME:e} s. Count from the first row, \
             or write dates"
        );
        seconds.push(factor * value);
    }
    if conversion.is_none() {
        check_seconds(sheet, column, &seconds)?;
    }
    let unit = conversion.map_or("s".into(), |it| it.from);
    Ok(Times { seconds, columns: vec![column.index], summary: format!("`{name}` in {unit}") })
}

/// Refuses numbers that state no unit, and look like something other than seconds.
fn check_seconds(sheet: &Sheet, column: &Column, numbers: &[f64]) -> Result<()> {
    /// A spreadsheet's count of days, from 1954 to 2119.
    const SERIAL_DATES: Range<f64> = 20_000.0..80_000.0;
    sheet.mentions.check(&column.heading, "s")?;
    let other = if sheet.cells(column).all(|it| stamps::military(it).is_some())
        && sheet.cells(column).any(|it| it.starts_with('0'))
    {
        "clock times without their colon"
    } else if numbers.iter().all(|it| SERIAL_DATES.contains(it)) {
        "dates that a spreadsheet has saved as numbers"
    } else {
        return Ok(());
    };
    bail!(
        "`{}` may be seconds, or {other}. Write them as times, or give their unit with the key \
         `time_unit`",
        excerpt(&column.heading.text)
    )
}

fn time_unit(heading: &Heading, hints: &Hints) -> Result<Option<Conversion>> {
    match &hints.time_unit {
        Some(unit) => convert(&excerpt(&heading.text), unit, "s").map(Some),
        None => heading.conversion("s"),
    }
}

/// The columns that together give a timestamp. One column may hold all three parts.
#[derive(Default)]
struct StampColumns<'a> {
    date: Option<&'a Column>,
    clock: Option<&'a Column>,
    zone: Option<&'a Column>,
}

impl<'a> StampColumns<'a> {
    /// `named` is the name that chooses among several candidate columns.
    fn find(sheet: &'a Sheet, named: Option<&str>) -> Result<Self> {
        let stamps = Vec::from_iter(sheet.columns.iter().filter_map(|column| {
            // A spreadsheet leaves out a time of 0:00, so several rows are examined.
            let first = sheet.cells(column).take(100).filter_map(Stamp::parse);
            let stamp = first.max_by_key(|it| it.clock.is_some());
            Some((column, stamp.filter(|_| !column.is_numeric)?))
        }));
        let is_named = |column: &Column| named.is_some_and(|it| column.heading.is_named(it, "s"));
        let only = |is_wanted: fn(&Stamp) -> bool| {
            let found =
                Vec::from_iter(stamps.iter().filter(|(_, it)| is_wanted(it)).map(|it| it.0));
            match (found.iter().find(|it| is_named(it)), &found[..]) {
                (None, [one, other, ..]) if named.is_none() => bail!(
                    "it has two times: `{}` and `{}`. Name one with the key `time`",
                    excerpt(&one.heading.text),
                    excerpt(&other.heading.text)
                ),
                (chosen, _) => Ok(chosen.or(found.first()).copied()),
            }
        };
        let is_zone = |it: &&Column| {
            sheet
                .cells(it)
                .all(|cell| cell.starts_with(char::is_alphabetic) && stamps::zone(cell).is_some())
        };
        let zone = sheet.columns.iter().find(is_zone);
        let names_a_part =
            stamps.iter().any(|(it, stamp)| is_named(it) && stamp.date.and(stamp.clock).is_none());
        if !names_a_part && let Some(whole) = only(|it| it.date.and(it.clock).is_some())? {
            return Ok(Self { date: Some(whole), clock: Some(whole), zone });
        }
        let date = only(|it| it.clock.is_none())?;
        let is_military = |it: &&Column| {
            date.is_some()
                && it.heading.text.eq_ignore_ascii_case("time")
                && sheet.cells(it).all(|cell| stamps::military(cell).is_some())
        };
        let clock = only(|it| it.date.is_none())?.or(sheet.columns.iter().find(is_military));
        Ok(Self { date, clock, zone })
    }

    fn columns(&self) -> impl Iterator<Item = &'a Column> {
        let clock = self.clock.filter(|it| self.date.is_none_or(|date| date.index != it.index));
        self.date.into_iter().chain(clock)
    }

    /// Returns `None` if the table has no timestamps.
    fn times(&self, sheet: &Sheet, hints: &Hints) -> Result<Option<Times>> {
        let Some(first) = self.columns().next() else { return Ok(None) };
        let mut stamps = Vec::new();
        for row in &sheet.rows {
            let mut whole = Stamp::default();
            for column in self.columns() {
                let (line, cell) = (row.line, &row.cells[column.index]);
                ensure!(!is_gap(cell), "line {line} has no time");
                let stamp = match column.is_numeric {
                    true => Some(Stamp { clock: stamps::military(cell), ..Stamp::default() }),
                    false => Stamp::split(cell),
                };
                let is_date = self.date.is_some_and(|it| it.index == column.index);
                let stamp = stamp.filter(|it| it.date.is_some() == is_date).with_context(|| {
                    format!(
                        "line {line}: `{}` is not a date or time as the others are",
                        excerpt(cell)
                    )
                })?;
                whole = Stamp { date: whole.date.or(stamp.date), ..stamp };
            }
            let ahead = self.zone.and_then(|it| stamps::zone(&row.cells[it.index]));
            whole.clock = Some(whole.clock.unwrap_or(0.0) - ahead.unwrap_or(0.0));
            stamps.push((row.line, whole));
        }
        if self.date.is_none() && stamps.iter().all(|(_, stamp)| stamp.has_two_parts) {
            let Ok(Some(Conversion { factor: factor @ (60.0 | 3600.0), .. })) =
                time_unit(&first.heading, hints)
            else {
                bail!(
                    "line {}: {} may be hours and minutes, or minutes and seconds. Say which with the key \
                     `time_unit`, as \"h\" or \"min\"",
                    stamps[0].0,
                    &sheet.rows[0].cells[first.index]
                );
            };
            stamps.iter_mut().flat_map(|it| &mut it.1.clock).for_each(|it| *it *= factor / 3600.0);
        }
        let seconds = stamps::elapsed(&stamps, hints.date_order)?;
        let start = &sheet.rows[seconds.iter().position(|it| *it == 0.0).unwrap_or(0)];
        let listed = |text: &dyn Fn(&Column) -> String| Vec::from_iter(self.columns().map(text));
        let summary = format!(
            "`{}`, with {} as 0",
            listed(&|it| excerpt(&it.heading.text)).join("` and `"),
            listed(&|it| excerpt(&start.cells[it.index])).join(" ")
        );
        Ok(Some(Times { seconds, columns: self.columns().map(|it| it.index).collect(), summary }))
    }
}
