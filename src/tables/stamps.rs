//! Parses dates and clock times, and converts them to seconds since the earliest.

use anyhow::{Context, Result, bail};
use jiff::civil::Date;

use super::hints::DateOrder;
use crate::files::input::excerpt;

const DAY: f64 = 86_400.0;

/// Each date format, with the order of day and month that it assumes if that can be ambiguous.
const DATE_FORMATS: [(&str, Option<DateOrder>); 19] = [
    ("%Y-%m-%d", None),
    ("%Y/%m/%d", None),
    ("%Y.%m.%d", None),
    ("%d %b %Y", None),
    ("%d %b %y", None),
    ("%d %B %Y", None),
    ("%d-%b-%Y", None),
    ("%d-%b-%y", None),
    ("%b %d, %Y", None),
    ("%B %d, %Y", None),
    ("%b %d %Y", None),
    ("%d.%m.%Y", None),
    ("%d.%m.%y", None),
    ("%d/%m/%Y", Some(DateOrder::DayFirst)),
    ("%d/%m/%y", Some(DateOrder::DayFirst)),
    ("%d-%m-%Y", Some(DateOrder::DayFirst)),
    ("%m/%d/%Y", Some(DateOrder::MonthFirst)),
    ("%m/%d/%y", Some(DateOrder::MonthFirst)),
    ("%m-%d-%Y", Some(DateOrder::MonthFirst)),
];

/// The time zones that gauges use, with their offsets from UTC in hours.
const ZONES: [(&str, i32); 12] = [
    ("Z UTC GMT", 0),
    ("BST CET", 1),
    ("CEST", 2),
    ("ChST", 10),
    ("ADT", -3),
    ("AST EDT", -4),
    ("EST CDT", -5),
    ("CST MDT", -6),
    ("MST PDT", -7),
    ("PST AKDT", -8),
    ("AKST HDT", -9),
    ("HST", -10),
];

/// A date, a clock time or both.
#[derive(Clone, Copy, Default)]
pub struct Stamp<'a> {
    /// The date as written. It is parsed later, because its format is inferred from the whole
    /// column.
    pub date: Option<&'a str>,
    /// Seconds since midnight, in UTC if it names a zone. It may be 24:00 or later.
    pub clock: Option<f64>,
    /// Whether the clock time, read as hours and minutes, could also be minutes and seconds.
    pub has_two_parts: bool,
}

impl<'a> Stamp<'a> {
    pub fn parse(cell: &'a str) -> Option<Self> {
        let is_date = |text| DATE_FORMATS.iter().any(|(format, _)| date(text, format).is_some());
        Self::split(cell).filter(|stamp| stamp.date.is_none_or(is_date))
    }

    /// Like [`parse`](Self::parse), but doesn't check that the date is valid.
    pub fn split(cell: &'a str) -> Option<Self> {
        let Some(colon) = cell.find(':') else {
            // HEC's programs write 01Jan2000 0100.
            let parted = cell.rsplit_once(' ').filter(|(date, _)| date.len() >= 7);
            let with_clock = parted.and_then(|(date, clock)| {
                let date = Some(date.trim_end_matches([' ', ','])).filter(|it| has_year(it))?;
                Some(Self { date: Some(date), clock: Some(military(clock)?), ..Self::default() })
            });
            let is_dated = cell.contains(|c: char| c.is_ascii_digit());
            return with_clock.or(is_dated.then_some(Self { date: Some(cell), ..Self::default() }));
        };
        let before = cell[..colon].trim_end_matches(|c: char| c.is_ascii_digit());
        let (date, rest) = (before.trim_end_matches([' ', ',', 'T']), &cell[before.len()..]);
        let end =
            rest.find(|c: char| !c.is_ascii_digit() && !":.,".contains(c)).unwrap_or(rest.len());
        let (digits, rest) = (rest[..end].replace(',', "."), rest[end..].trim());
        let parts: Vec<f64> = digits.split(':').map(|it| it.parse().ok()).collect::<Option<_>>()?;
        let mut seconds = match parts[..] {
            [minutes, seconds] if digits.contains('.') && seconds < 60.0 => {
                60.0 * minutes + seconds
            }
            [hours, minutes] if minutes < 60.0 => 3600.0 * hours + 60.0 * minutes,
            [hours, minutes, seconds] if minutes < 60.0 && seconds < 61.0 => {
                3600.0 * hours + 60.0 * minutes + seconds
            }
            _ => return None,
        };
        let half = ["am", "pm"].iter().position(|it| rest.to_ascii_lowercase().starts_with(it));
        if let Some(half) = half {
            seconds = seconds % (DAY / 2.0) + half as f64 * DAY / 2.0;
        }
        Some(Self {
            date: Some(date).filter(|date| !date.is_empty()),
            clock: Some(seconds - zone(rest[if half.is_some() { 2 } else { 0 }..].trim())?),
            has_two_parts: parts.len() == 2 && !digits.contains('.') && rest.is_empty(),
        })
    }
}

/// Whether a date such as `01 Jan 2000` already has its year, so that a number after it can be a
/// clock time.
fn has_year(date: &str) -> bool {
    date.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty()).count() >= 2
}

/// Converts a four-digit clock time such as `0130` to seconds.
pub fn military(text: &str) -> Option<f64> {
    let number: u32 =
        text.parse().ok().filter(|it| text.len() == 4 && *it <= 2400 && it % 100 < 60)?;
    Some(f64::from(number / 100 * 3600 + number % 100 * 60))
}

/// The offset from UTC in seconds, for a zone such as `EST` or `+01:00`. An empty text gives 0.
pub fn zone(text: &str) -> Option<f64> {
    let named = ZONES.iter().find(|(names, _)| names.split(' ').any(|name| name == text));
    let offset = || military(&format!("{:0<4}", text.get(1..)?.replace(':', "")));
    match text.chars().next() {
        None => Some(0.0),
        Some('+') => offset(),
        Some('-') => offset().map(|seconds| -seconds),
        _ => named.map(|(_, hours)| f64::from(3600 * hours)),
    }
}

fn date(text: &str, format: &str) -> Option<Date> {
    // `%Y` also accepts a year with fewer than four digits.
    Date::strptime(format, text).ok().filter(|date| date.year() >= 1000)
}

/// The seconds since the earliest stamp. Each stamp comes with its line number. Either all have a
/// date, or none has.
pub fn elapsed(stamps: &[(u64, Stamp)], order: Option<DateOrder>) -> Result<Vec<f64>> {
    let clocks = stamps.iter().map(|(_, stamp)| stamp.clock.unwrap_or(0.0));
    let mut times = Vec::from_iter(clocks);
    if stamps[0].1.date.is_some() {
        let days = days(stamps, order)?;
        times.iter_mut().zip(days).for_each(|(time, days)| *time += DAY * f64::from(days));
    } else {
        for row in 1..times.len() {
            // A clock that falls by over half a day has passed midnight.
            times[row] += DAY * ((times[row - 1] - times[row]) / DAY - 0.5).ceil().max(0.0);
        }
    }
    let earliest = times.iter().copied().fold(f64::MAX, f64::min);
    // Rounding to microseconds removes the noise of the subtraction.
    Ok(times.iter().map(|time| ((time - earliest) * 1e6).round() / 1e6).collect())
}

/// The days since the first date. It is an error if two formats fit all the dates but disagree.
fn days(stamps: &[(u64, Stamp)], order: Option<DateOrder>) -> Result<Vec<i32>> {
    let (mut found, mut furthest): (Option<Vec<i32>>, _) = (None, 0);
    let allowed = DATE_FORMATS.iter().filter(|(_, own)| own.and(order).is_none() || *own == order);
    for (format, _) in allowed {
        let dates = Vec::from_iter(stamps.iter().map_while(|(_, it)| date(it.date?, format)));
        if dates.len() < stamps.len() {
            furthest = furthest.max(dates.len());
            continue;
        }
        let days = Vec::from_iter(dates.iter().map(|date| (*date - dates[0]).get_days()));
        if let Some(row) = found.iter().flatten().zip(&days).position(|(one, other)| one != other) {
            let (line, Stamp { date, .. }) = stamps[row];
            bail!(
                "line {line}: {} may have the day first or the month. Say which with the key \
                 `date_order`, as \"dmy\" or \"mdy\"",
                date.unwrap_or_default()
            );
        }
        found = Some(days);
    }
    let (line, Stamp { date, .. }) = stamps[furthest];
    found.with_context(|| {
        format!(
            "line {line}: `{}` is not a date as the others are",
            excerpt(date.unwrap_or_default())
        )
    })
}
