//! Reads the RDB files of the U.S. Geological Survey's river gauges.

use anyhow::{Result, ensure};

use super::cells::{Row, is_number};
use super::heading::Heading;

/// The codes of the parameters that can be used here, with their names and units.
const PARAMETERS: [(&str, &str, &str); 5] = [
    ("00060 00061 72137", "discharge", "cfs"),
    ("30208 30209", "discharge", "m3/s"),
    ("00065", "gage height", "ft"),
    ("30207", "gage height", "m"),
    ("00055 72254 72255", "velocity", "ft/s"),
];

/// The heading of a column such as `69928_00060` or `X_00060_00003`, whose second part is a
/// parameter code.
pub fn heading(text: &str) -> Option<Heading> {
    let is_code = |part: &&str| part.len() == 5 && part.bytes().all(|it| it.is_ascii_digit());
    let (series, rest) = text.split_once('_')?;
    let code = rest.split('_').next().filter(|_| rest.split('_').all(|it| is_code(&it)))?;
    let known = PARAMETERS.iter().find(|(codes, ..)| codes.contains(code));
    (series == "X" || series.parse::<u64>().is_ok()).then(|| match known {
        Some((_, name, unit)) => Heading::with_unit(text, name, unit),
        None => Heading::with_unit(text, text, &format!("the unit of USGS parameter {code}")),
    })
}

/// Under its header, an RDB file has each column's width and type: `5s`, `20d`, `14n`.
fn is_format(row: &Row) -> bool {
    let is_width = |digits: &str| digits.parse::<u32>().is_ok();
    row.cells.iter().all(|cell| cell.strip_suffix(['s', 'd', 'n']).is_some_and(is_width))
}

/// Converts an RDB file's rows to a plain table. The rows of any other file are left unchanged.
pub fn simplify(rows: &mut Vec<Row>) -> Result<()> {
    let Some(at) =
        rows.iter().take(1000).skip(1).position(|row| row.filled() > 2 && is_format(row))
    else {
        return Ok(());
    };
    rows.drain(..at);
    let format = rows.remove(1);
    let second = rows.iter().find(|row| is_format(row)).map(|row| row.line);
    ensure!(
        second.is_none(),
        "it has a second site, from line {} on. Keep one",
        second.unwrap_or(0)
    );
    let names = rows[0].cells.clone();
    for (number, row) in rows.iter_mut().enumerate().filter(|(_, row)| !row.is_comment()) {
        let cells = names.iter().zip(&format.cells).enumerate().map(|(index, (name, kind))| {
            let cell = row.cells.get(index).unwrap_or_default();
            let is_value = kind.ends_with('n');
            match cell {
                _ if number == 0 && is_value && heading(name).is_none() => {
                    format!("{name} (the unit that the USGS gives it)")
                }
                // Site numbers are not values, and a word such as `Ice` marks a missing value.
                _ if number > 0 && is_value != is_number(cell) => String::new(),
                _ => cell.into(),
            }
        });
        row.cells = cells.collect();
    }
    Ok(())
}
