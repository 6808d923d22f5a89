//! Finds units that a table mentions outside its headings: in a title, a comment or a column of
//! units. It is not certain which column they apply to, so they only cause an error, and never a
//! conversion.

use anyhow::{Result, bail};

use super::cells::{Row, is_number};
use super::heading::{CLOSING, Heading, OPENING, unit_key, would_scale};
use super::units::Unit;
use crate::files::input::excerpt;

/// The number of words that are searched.
const MAX_WORDS: usize = 10_000;

/// Each unit that is mentioned, with its line number.
pub struct Mentions(Vec<(u64, String)>);

impl Mentions {
    /// `titles` are the rows above the header.
    pub fn find<'a>(
        titles: &[Row],
        first: &Row,
        headings: impl Iterator<Item = &'a Heading>,
    ) -> Self {
        let mut found = Vec::new();
        for (heading, cell) in headings.zip(&first.cells) {
            if heading.text.to_lowercase().contains("unit") {
                found.push((first.line, excerpt(cell)));
            }
        }
        let parts = |c| " ,;:=#".contains(c) || OPENING.contains(&c) || CLOSING.contains(&c);
        let words = titles.iter().flat_map(|row| {
            let words = row.cells.iter().flat_map(|cell| cell.split(parts));
            words.filter(|word| !word.is_empty()).chain([""]).map(|word| (row.line, word))
        });
        let words = Vec::from_iter([(0, "")].into_iter().chain(words.take(MAX_WORDS)));
        // A unit beside a number belongs to that number, as in "a 50 mm pipe" and "Day 3".
        let alone = words.array_windows().filter(|[a, _, b]| !is_number(a.1) && !is_number(b.1));
        found.extend(alone.map(|[_, (line, word), _]| (*line, excerpt(word))));
        found.retain(|(_, word)| Unit::parse(word).is_some());
        Self(found)
    }

    /// Refuses a column that states no unit, if the table mentions one that differs from `wanted`.
    pub fn check(&self, heading: &Heading, wanted: &str) -> Result<()> {
        let Some((line, unit)) = self.0.iter().find(|(_, it)| would_scale(it, wanted)) else {
            return Ok(());
        };
        bail!(
            "`{}` may be in {}, or in `{unit}`, which line {line} names. Put the unit in its heading, or \
             say which with the key `{}`",
            excerpt(&heading.text),
            if wanted.is_empty() { "plain numbers" } else { wanted },
            unit_key(wanted)
        )
    }
}
