//! A table that `--probes` has written before: whether a run goes on in it, or may replace it.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::consent::MayReplace;
use super::row::Row;
use crate::files::input::MEGABYTE;
use crate::scene::Channel;
use crate::tables::own_header;

/// The table is read a line at a time, so only a line has a limit.
const MAX_LINE_BYTES: u64 = MEGABYTE;

/// The part of a table that a resumed run keeps: up to the first of the checkpoint's rows.
pub struct EarlierTable {
    pub(super) path: PathBuf,
    pub(super) length: u64,
}

/// How far a run from a scene's beginning is to go.
#[derive(Clone, Copy)]
pub enum Extent {
    Seconds(f64),
    Steps(u64),
}

impl EarlierTable {
    /// For a run that resumes at `time`. `saved` are the checkpoint's rows, of which an old one has none.
    /// `None` if the table is to be replaced.
    pub fn to_go_on_in(
        path: &Path,
        channels: &[Channel],
        (time, saved): (f64, &[Row]),
        may_replace: MayReplace,
    ) -> Result<Option<Self>> {
        let (mut lines, name) = (Lines::open(path)?, path.display());
        let is_first = |row: &str| match saved.first() {
            Some(first) => first.to_row() == row,
            None => row.starts_with(&format!("{time},")),
        };
        let has_the_columns = lines.next()? == Some(own_header::write(channels) + "\n");
        while has_the_columns && let Some(row) = lines.next()? {
            if !is_first(&row) {
                continue;
            }
            let length = lines.read;
            let saved_bytes: usize = saved.iter().skip(1).map(|it| it.to_row().len()).sum();
            ensure!(
                path.metadata()?.len() <= length + saved_bytes as u64
                    || may_replace > MayReplace::Nothing,
                "{name} goes on past {time} s, where this run resumes. Choose another file, or have \
                 the later rows replaced with --overwrite"
            );
            return Ok(Some(Self { path: path.into(), length }));
        }
        let cause = match has_the_columns {
            true => format!("has no row of this run at {time} s, where it resumes"),
            false => "has other columns than this scene's probes".into(),
        };
        ensure!(
            may_replace == MayReplace::Anything,
            "{name} {cause}. Choose another file, or have it replaced with --overwrite"
        );
        Ok(None)
    }

    /// A run from the beginning replaces a table of its own probes, unless that goes further.
    pub fn check_replacing(path: &Path, channels: &[Channel], extent: Extent) -> Result<()> {
        const CURE: &str = "Choose another file, or have it replaced with --overwrite";
        let (mut lines, name) = (Lines::open(path)?, path.display());
        let header = lines.next()?.unwrap_or_default();
        ensure!(own_header::names_only(&header, channels), "{name} is of other probes. {CURE}");
        let (mut steps, mut has_ended, mut digits) = (0, false, Digits::default());
        while let Some(readings) = lines.next()?.as_deref().and_then(Row::from_row) {
            if has_ended {
                bail!("{name} goes further than this run will. {CURE}");
            }
            has_ended = match extent {
                // The solver counts whole nanoseconds.
                Extent::Seconds(seconds) => seconds - readings.time < 0.5e-9,
                Extent::Steps(most) => steps == most,
            };
            steps += 1;
            digits.add(readings.values);
        }
        ensure!(!digits.are_rounded(), "{name} has round numbers, as measurements do. {CURE}");
        Ok(())
    }

    /// Gives each row that is kept, but for the last, which is the checkpoint's.
    pub fn for_each_row(&self, columns: usize, mut take: impl FnMut(&Row)) -> Result<()> {
        let mut lines = Lines::open(&self.path)?;
        lines.next()?;
        while let Some(row) = lines.next()?.filter(|_| lines.read < self.length) {
            let readings = Row::from_row(&row).filter(|it| it.values.len() == columns);
            take(&readings.with_context(|| format!("{} has a damaged row", self.path.display()))?);
        }
        Ok(())
    }
}

/// Tells a laboratory's `time,h1` from ours, whose readings keep all the digits of single precision.
#[derive(Default)]
struct Digits {
    last: Option<Vec<f32>>,
    changes: usize,
    has_seven: bool,
}

impl Digits {
    fn add(&mut self, values: Vec<f32>) {
        let has_seven = |it: &f32| it.is_finite() && format!("{it:.5e}").parse() != Ok(*it);
        self.has_seven = self.has_seven || values.iter().any(has_seven);
        self.changes += usize::from(self.last.as_ref().is_some_and(|last| *last != values));
        self.last = Some(values);
    }

    /// Still water reads a round number too, and one reading can by chance.
    fn are_rounded(&self) -> bool {
        self.changes > 1 && !self.has_seven
    }
}

struct Lines<'a> {
    path: &'a Path,
    file: BufReader<File>,
    /// In bytes.
    read: u64,
}

impl<'a> Lines<'a> {
    fn open(path: &'a Path) -> Result<Self> {
        let file = File::open(path).with_context(|| format!("can't read {}", path.display()))?;
        Ok(Self { path, file: BufReader::new(file), read: 0 })
    }

    /// With its end, if it has one.
    fn next(&mut self) -> Result<Option<String>> {
        let (mut line, name) = (Vec::new(), self.path.display());
        let length = (self.file.by_ref().take(MAX_LINE_BYTES + 1).read_until(b'\n', &mut line))
            .with_context(|| format!("can't read {name}"))? as u64;
        ensure!(length <= MAX_LINE_BYTES, "{name} has a line of over the limit of 1 MB");
        self.read += length;
        Ok((length > 0).then(|| String::from_utf8_lossy(&line).into()))
    }
}
