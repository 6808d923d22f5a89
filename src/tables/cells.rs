//! Splits text into cells and parses their numbers, detecting the file's separator and decimal
//! mark.

use anyhow::{Context, Result, bail};
use csv::StringRecord;

use super::heading::OPENING;
use super::stamps::Stamp;
use crate::files::input::excerpt;

/// The separators and their weights, in the order in which they win a tie. Commas and spaces weigh
/// less, because they also occur within cells. A space stands for any run of spaces.
const SEPARATORS: [(u8, f64); 5] =
    [(b';', 3.0), (b'\t', 3.0), (b'|', 3.0), (b',', 1.0), (b' ', 1.0)];
const MAX_MAGNITUDE: f64 = 1e30;

pub struct Row {
    pub line: u64,
    pub cells: StringRecord,
}

impl Row {
    pub fn is_comment(&self) -> bool {
        // A spreadsheet's errors, such as #DIV/0!, start as a comment does.
        let is_error =
            |cell: &str| is_gap(cell) || (cell.ends_with(['!', '?']) && !cell.contains(' '));
        self.cells.get(0).is_some_and(|first| first.starts_with('#') && !is_error(first))
    }

    /// The cells that are numbers, dates or clock times.
    fn values(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().filter(|cell| !self.is_comment() && is_value(cell))
    }

    pub fn has_value(&self) -> bool {
        self.values().next().is_some()
    }

    pub fn has_time_and_value(&self) -> bool {
        self.values().nth(1).is_some() && self.values().any(is_number)
    }

    /// This tells a row of data from a title that contains a number.
    pub fn starts_with_value(&self) -> bool {
        !self.is_comment() && self.cells.iter().find(|cell| !is_gap(cell)).is_some_and(is_value)
    }

    /// How many cells there are, up to the last that isn't empty.
    pub fn filled(&self) -> usize {
        self.cells.len() - self.cells.iter().rev().take_while(|cell| cell.is_empty()).count()
    }
}

/// Returns the non-blank rows and the separator. Unless it is `known`, the separator is the one
/// that best gives rows of values.
pub fn split(text: &str, known: Option<u8>) -> (Vec<Row>, u8) {
    const SAMPLE: usize = 500;
    let share = |row: Row| {
        row.values().count() as f64 / row.cells.iter().filter(|it| !is_gap(it)).count() as f64
    };
    let scored = |(separator, weight): (u8, f64)| {
        let data = rows(text, separator).take(SAMPLE).filter(Row::has_time_and_value);
        (weight * data.map(share).sum::<f64>(), separator)
    };
    let best = || SEPARATORS.map(scored).into_iter().rev().max_by(|a, b| a.0.total_cmp(&b.0));
    let separator = known.or_else(|| Some(best()?.1)).unwrap_or(b',');
    (rows(text, separator).collect(), separator)
}

fn rows(text: &str, separator: u8) -> Box<dyn Iterator<Item = Row> + '_> {
    if separator == b' ' {
        let row = |(line, text)| Row { line, cells: words(text).into() };
        return Box::new((1..).zip(text.lines()).map(row).filter(|row| row.filled() > 0));
    }
    let mut reader = csv::ReaderBuilder::new();
    reader.delimiter(separator).has_headers(false).flexible(true).trim(csv::Trim::All);
    let row = move |cells: StringRecord| {
        // A record's position is that of any blank lines before it, so those are skipped.
        let (line, start) = cells.position().map_or((0, 0), |at| (at.line(), at.byte() as usize));
        let blank = text.as_bytes()[start..].iter().take_while(|&&byte| byte == b'\n').count();
        Row { line: line + blank as u64, cells }
    };
    // The reader can't fail, since the text is valid UTF-8 and rows may have any length.
    let records = reader.from_reader(text.as_bytes()).into_records().map_while(Result::ok);
    Box::new(records.map(row).filter(|row| row.filled() > 0))
}

/// Splits a line at spaces. A unit in brackets stays with the name before it.
fn words(line: &str) -> Vec<String> {
    let line = line.trim_start();
    let header = line.strip_prefix("# ").filter(|rest| !rest.split_whitespace().any(is_number));
    let mut words: Vec<String> = Vec::new();
    for word in header.unwrap_or(line).split_whitespace() {
        match words.last_mut() {
            Some(name) if word.starts_with(OPENING) && !name.starts_with(OPENING) => {
                *name += &format!(" {word}")
            }
            _ => words.push(word.into()),
        }
    }
    words
}

fn is_value(cell: &str) -> bool {
    is_number(cell) || Stamp::parse(cell).is_some()
}

pub fn is_gap(cell: &str) -> bool {
    ["", "-", "–", "—", "na", "n/a", "#n/a", "null"]
        .iter()
        .any(|gap| gap.eq_ignore_ascii_case(cell))
}

/// Accepts either decimal mark. NaN and infinity count as numbers, so that they are refused rather
/// than skipped.
pub fn is_number(cell: &str) -> bool {
    parse(cell, '.').is_some() || parse(cell, ',').is_some()
}

/// Parses a number with the decimal mark `mark`. Other marks are allowed only as thousands
/// separators.
fn parse(cell: &str, mark: char) -> Option<f64> {
    if let (Ok(number), true) = (cell.parse(), mark == '.' || !cell.contains('.')) {
        return Some(number);
    }
    let cell = cell.trim_start_matches('\'').replace('−', "-");
    let (whole, fraction) = cell.split_once(mark).unwrap_or((&cell, ""));
    let groups: Vec<_> = whole.split(['.', ',', ' ', '\u{a0}', '\u{202f}', '\'', '’']).collect();
    if let [first, rest @ ..] = &groups[..]
        && !rest.is_empty()
    {
        let first = first.trim_start_matches(['+', '-']);
        let leads = (1..=3).contains(&first.len()) && !first.starts_with('0');
        if !leads || rest.iter().any(|group| group.len() != 3) {
            return None;
        }
    }
    let point = if fraction.is_empty() { "" } else { "." };
    format!("{}{point}{fraction}", groups.concat()).parse().ok()
}

/// The decimal mark that the numbers imply, or else the usual one for this separator.
pub fn decimal_mark(rows: &[Row], separator: u8) -> Result<char> {
    let (mut point, mut comma, mut either) = (None, None, None);
    for (line, cell) in rows.iter().flat_map(|row| row.cells.iter().map(|cell| (row.line, cell))) {
        let evidence = match (parse(cell, '.'), parse(cell, ',')) {
            (Some(_), None) => &mut point,
            (None, Some(_)) => &mut comma,
            (Some(a), Some(b)) if a.total_cmp(&b).is_ne() => &mut either,
            _ => continue,
        };
        evidence.get_or_insert((line, cell));
    }
    match (point, comma, either) {
        (Some((line, cell)), Some((other_line, other)), _) => bail!(
            "it mixes decimal points (line {line}: {}) with decimal commas (line {other_line}: {})",
            excerpt(cell),
            excerpt(other)
        ),
        (None, Some(_), _) => Ok(','),
        (None, None, Some((line, cell))) => match (separator, cell.contains(',')) {
            (b';', true) => Ok(','),
            (b';', false) | (_, true) => bail!(
                "line {line}: {cell} may have decimals or thousands, and no other number says \
                 which. Save it without thousands separators, and with commas between the cells"
            ),
            _ => Ok('.'),
        },
        _ => Ok('.'),
    }
}

/// Parses a cell. Returns `None` for a missing value.
pub fn number(cell: &str, mark: char) -> Result<Option<f64>> {
    if is_gap(cell) {
        return Ok(None);
    }
    (parse(cell, mark).filter(|number| number.abs() < MAX_MAGNITUDE).map(Some)).with_context(|| {
        format!("`{}` is not a usable number; leave the cell empty for a gap", excerpt(cell))
    })
}

/// The index of a logger's no-data marker, such as -9999, if all the other numbers are far from it.
pub fn no_data_marker(numbers: &[Option<f64>]) -> Option<usize> {
    const MARKS: [f64; 7] = [-99.9, -999.0, -999.9, -9999.0, -9999.9, -99_999.0, -999_999.0];
    let at = numbers.iter().position(|it| it.is_some_and(|it| MARKS.contains(&it)))?;
    let mark = numbers[at]?;
    let mut others = numbers.iter().flatten().filter(|it| **it != mark).peekable();
    (others.peek().is_some() && others.all(|it| *it > mark / 10.0)).then_some(at)
}
