//! Decides whether a run appends to an existing `--probes` table, or may replace it.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::consent::MayReplace;
use super::row::Row;
use crate::files::input::MEGABYTE;
use crate::scene::Channel;
use crate::tables::own_header;

/// The table is read one line at a time, so only the length of a line is limited.
const MAX_LINE_BYTES: u64 = MEGABYTE;

/// The part of a table that a resumed run keeps. It ends with the first of the checkpoint's rows.
pub struct EarlierTable {
    pub(super) path: PathBuf,
    pub(super) length: u64,
}

/// The length of a run, counted from the start of the scene.
#[derive(Clone, Copy)]
pub enum Extent {
    Seconds(f64),
    Steps(u64),
}

impl EarlierTable {
    /// Finds the part of the table to keep for a run that resumes at `time`, or returns `None` if
    /// the table is to be replaced. `saved` are the checkpoint's rows; an old checkpoint has none.
    pub fn to_resume(
        path: &Path,
        channels: &[Channel],
        (time, saved): (f64, &[Row]),
        may_replace: MayReplace,
    ) -> Result<Option<Self>> {
        let (mut lines, name) = (Lines::open(path)?, path.display());
        let is_first = |row: &str| match saved.first() {
            Some(first) => first.to_csv() == row,
            None => row.starts_with(&format!("{time},")),
        };
        let has_the_columns = lines.next()? == Some(own_header::write(channels) + "\n");
        while has_the_columns && let Some(row) = lines.next()? {
            if !is_first(&row) {
                continue;
            }
            let length = lines.read;
            let saved_bytes: usize = saved.iter().skip(1).map(|it| it.to_csv().len()).sum();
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

    /// Checks that a new run may replace the table. The table must come from the same probes, and
    /// must not be longer than the run.
    pub fn check_replacing(path: &Path, channels: &[Channel], extent: Extent) -> Result<()> {
        const ADVICE: &str = "Choose another file, or have it replaced with --overwrite";
        let (mut lines, name) = (Lines::open(path)?, path.display());
        let header = lines.next()?.unwrap_or_default();
        ensure!(
            own_header::has_only_channels(&header, channels),
            "{name} is of other probes. {ADVICE}"
        );
        let (mut steps, mut has_ended, mut digits) = (0, false, Digits::default());
        while let Some(readings) = lines.next()?.as_deref().and_then(Row::from_csv) {
            if has_ended {
                bail!("{name} goes further than this run will. {ADVICE}");
            }
            has_ended = match extent {
                // The solver counts whole nanoseconds.
                Extent::Seconds(seconds) => seconds - readings.time < 0.5e-9,
                Extent::Steps(most) => steps == most,
            };
            steps += 1;
            digits.add(readings.values);
        }
        ensure!(!digits.are_rounded(), "{name} has round numbers, as measurements do. {ADVICE}");
        Ok(())
    }

    /// Visits each kept row except the last, which the checkpoint also holds.
    pub fn for_each_row(&self, columns: usize, mut take: impl FnMut(&Row)) -> Result<()> {
        let mut lines = Lines::open(&self.path)?;
        lines.next()?;
        while let Some(row) = lines.next()?.filter(|_| lines.read < self.length) {
            let readings = Row::from_csv(&row).filter(|it| it.values.len() == columns);
            take(&readings.with_context(|| format!("{} has a damaged row", self.path.display()))?);
        }
        Ok(())
    }
}

/// Tells a table of measurements from one that Millrace wrote. Measurements are rounded, while
/// readings have all seven digits of single precision.
#[derive(Default)]
struct Digits {
    last: Option<Vec<f32>>,
    changes: usize,
    has_full_precision: bool,
}

impl Digits {
    fn add(&mut self, values: Vec<f32>) {
        let has_full_precision =
            |it: &f32| it.is_finite() && format!("{it:.5e}").parse() != Ok(*it);
        self.has_full_precision = self.has_full_precision || values.iter().any(has_full_precision);
        self.changes += usize::from(self.last.as_ref().is_some_and(|last| *last != values));
        self.last = Some(values);
    }

    /// The values must change at least twice, because still water reads a round number too, and a
    /// single reading can be round by chance.
    fn are_rounded(&self) -> bool {
        self.changes > 1 && !self.has_full_precision
    }
}

struct Lines<'a> {
    path: &'a Path,
    file: BufReader<File>,
    /// The number of bytes read so far.
    read: u64,
}

impl<'a> Lines<'a> {
    fn open(path: &'a Path) -> Result<Self> {
        let file = File::open(path).with_context(|| format!("can't read {}", path.display()))?;
        Ok(Self { path, file: BufReader::new(file), read: 0 })
    }

    /// Reads the next line, including any line ending.
    fn next(&mut self) -> Result<Option<String>> {
        let (mut line, name) = (Vec::new(), self.path.display());
        let length = (self.file.by_ref().take(MAX_LINE_BYTES + 1).read_until(b'\n', &mut line))
            .with_context(|| format!("can't read {name}"))? as u64;
        ensure!(length <= MAX_LINE_BYTES, "{name} has a line of over the limit of 1 MB");
        self.read += length;
        Ok((length > 0).then(|| String::from_utf8_lossy(&line).into()))
    }
}
