//! A column's heading: its name, and the unit that it states.

use anyhow::{Result, bail};

use super::units::Unit;
use crate::files::input::excerpt;

/// Units that are as likely part of a name, as in `Q_min`, `Q_in` and `H_s`.
const ALSO_WORDS: [&str; 7] = ["min", "in", "s", "h", "d", "us", "l"];
/// The characters that can separate a name from its unit.
const SEPARATORS: [char; 6] = ['_', ' ', '/', ',', '-', '.'];
/// The full-width brackets come from East Asian keyboards.
pub const OPENING: [char; 7] = ['(', '[', '{', '<', '（', '［', '【'];
pub const CLOSING: [char; 7] = [')', ']', '}', '>', '）', '］', '】'];
/// Longer headings are not searched for a unit without brackets.
const MAX_LENGTH: usize = 200;

#[derive(Clone, Debug, PartialEq)]
pub struct Heading {
    pub text: String,
    /// The name and the unit, if brackets, a row of units or the file's format separate them.
    stated: Option<(String, String)>,
}

/// The factor that converts a column's numbers to the wanted unit.
#[derive(Debug, PartialEq)]
pub struct Conversion {
    pub from: String,
    pub factor: f64,
}

impl Heading {
    pub fn new(text: &str) -> Self {
        let groups = text.match_indices(OPENING).take(MAX_LENGTH).filter_map(|(start, bracket)| {
            let (unit, rest) = text[start + bracket.len()..].split_once(CLOSING)?;
            let name = format!("{}{rest}", text[..start].trim_end_matches(SEPARATORS));
            Some((name, unit.trim().to_owned()))
        });
        let stated = groups.max_by_key(|(_, unit)| Unit::parse(unit).is_some());
        Self { text: text.into(), stated }
    }

    pub fn with_unit(text: &str, name: &str, unit: &str) -> Self {
        Self { text: text.into(), stated: Some((name.into(), unit.into())) }
    }

    /// The heading without its unit.
    pub fn name(&self) -> &str {
        match &self.stated {
            Some((name, _)) => name,
            None => {
                self.endings().find(|it| !it.0.is_empty()).map_or(&self.text, |(name, ..)| name)
            }
        }
    }

    /// Whether the column has this name, with or without a unit. `wanted` is the unit that its
    /// values are needed in.
    pub fn is_named(&self, name: &str, wanted: &str) -> bool {
        let is_it = |own: &str| own.to_lowercase() == name.to_lowercase();
        let is_unit = |text: &str, unit: Unit| unit.in_terms_of(wanted).is_some() || !is_word(text);
        is_it(&self.text)
            || match &self.stated {
                Some((own, _)) => is_it(own),
                None => self.endings().any(|(own, text, unit)| is_it(own) && is_unit(text, unit)),
            }
    }

    pub fn has_unit(&self) -> bool {
        self.stated.is_some() || self.endings().next().is_some()
    }

    /// The conversion to the unit `wanted`, or `None` if the heading states no unit.
    pub fn conversion(&self, wanted: &str) -> Result<Option<Conversion>> {
        let shown = excerpt(&self.text);
        if let Some((_, unit)) = &self.stated {
            return (!["", "-"].contains(&&**unit))
                .then(|| convert(&shown, unit, wanted))
                .transpose();
        }
        let fitting = self.endings().find(|(.., unit)| unit.in_terms_of(wanted).is_some());
        match fitting {
            Some((name, text, _)) if text.eq_ignore_ascii_case("in") => bail!(
                "in the column `{shown}`, `in` may be inches or part of the name. Head it `{} (in)`, \
                 or say which with the key `unit`",
                excerpt(name)
            ),
            Some((_, text, _)) => return convert(&shown, text, wanted).map(Some),
            None => {}
        }
        let mut unfit =
            self.endings().filter(|(_, text, _)| !is_word(text)).map(|(_, text, _)| text);
        if let Some(text) = self.text.split(['_', ' ']).find(|it| it.contains('/')).or(unfit.next())
        {
            return convert(&shown, text, wanted).map(Some);
        }
        let mut words = self.text.split(SEPARATORS).chain(self.joined_endings());
        if let Some(word) = words.find(|word| would_scale(word, wanted)) {
            bail!(
                "in the column `{shown}`, `{word}` may be a unit or part of the name. Put the unit in \
                 brackets, or say which with the key `{}`",
                unit_key(wanted)
            );
        }
        Ok(None)
    }

    /// The endings that could be a unit without a separator, as in `Qcfs`, `Hcm` and `DepthFt`, but
    /// not `left`.
    fn joined_endings(&self) -> impl Iterator<Item = &str> {
        let starts = self.text.char_indices().skip(1).take(MAX_LENGTH);
        starts.filter_map(|(start, first)| {
            let ending = &self.text[start..];
            let stands_out = start == 1 || first.is_uppercase();
            let least = if stands_out { 2 } else { 3 };
            (least..MAX_LENGTH).contains(&ending.len()).then_some(ending)
        })
    }

    /// Each way to split the heading into a name and a unit, with the longest unit first. A heading
    /// of one letter is always a name.
    fn endings(&self) -> impl Iterator<Item = (&str, &str, Unit)> {
        let text = if self.text.len() <= MAX_LENGTH { &self.text[..] } else { "" };
        let starts = text.match_indices(SEPARATORS).map(|(at, _)| at + 1);
        (text.len() > 1).then_some(0).into_iter().chain(starts).filter_map(move |start| {
            let (name, unit) = text.split_at(start);
            let name = name.trim_end_matches(SEPARATORS);
            // As whole headings, `N2` and `H_s` are names.
            let is_label = start == 0 && text.contains(['2', '3', '_', ' ']) && !text.contains('/');
            let parsed = Unit::parse(unit).filter(|_| !is_label)?;
            Some((name.strip_suffix(" in").unwrap_or(name), unit.trim(), parsed))
        })
    }
}

fn is_word(unit: &str) -> bool {
    ALSO_WORDS.iter().any(|word| word.eq_ignore_ascii_case(unit))
}

/// Whether `word` is a unit whose conversion to `wanted` would change the numbers.
pub fn would_scale(word: &str, wanted: &str) -> bool {
    let factor = Unit::parse(word).and_then(|unit| unit.in_terms_of(wanted));
    !is_word(word) && factor.is_some_and(|factor| factor != 1.0)
}

/// The key with which the user can state the unit of a column that is needed in `wanted`.
pub fn unit_key(wanted: &str) -> &'static str {
    if wanted == "s" { "time_unit" } else { "unit" }
}

/// The conversion from `unit` to `wanted`. `column` names the column in an error.
pub fn convert(column: &str, unit: &str, wanted: &str) -> Result<Conversion> {
    let (from, to) = (excerpt(unit), if wanted.is_empty() { "plain numbers" } else { wanted });
    match Unit::parse(unit).map(|unit| unit.in_terms_of(wanted)) {
        Some(Some(factor)) => Ok(Conversion { from, factor }),
        Some(None) => {
            bail!("the column `{column}` is in `{from}`, which can't be turned into {to}")
        }
        None => bail!(
            "the column `{column}` is in `{from}`, which is no known unit. Give one that can be turned \
             into {to}, in its heading or with the key `{}`",
            unit_key(wanted)
        ),
    }
}
