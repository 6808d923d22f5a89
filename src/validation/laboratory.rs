//! Laboratory measurements. They are other people's work, so they are read from the user's folder.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::series::Series;
use crate::tables::{Hints, Measurements};

/// A column of one of the folder's files.
#[derive(Clone, Copy, PartialEq)]
pub struct Source {
    pub file: &'static str,
    /// The column of the independent variable, unless that has one of the usual names for time.
    pub against: Option<&'static str>,
    /// The column's name, without its unit.
    pub column: &'static str,
    /// The unit that its values are wanted in.
    pub unit: &'static str,
    /// The span of the file's time that is compared. The file must cover it.
    pub span: [f64; 2],
}

#[derive(Default)]
pub struct Laboratory(Vec<(Source, Series)>);

impl Laboratory {
    pub fn open(folder: &Path, sources: impl Iterator<Item = Source>) -> Result<Self> {
        sources.map(|source| Ok((source, source.read(folder)?))).collect::<Result<_>>().map(Self)
    }

    pub fn series(&self, source: Source) -> Result<Series> {
        let found = self.0.iter().find(|(own, _)| *own == source);
        found
            .map(|(_, series)| series.clone())
            .with_context(|| format!("{} was not read", source.file))
    }
}

impl Source {
    fn read(self, folder: &Path) -> Result<Series> {
        let (path, hints) = (
            folder.join(self.file),
            Hints { time: self.against.map(Into::into), ..Hints::default() },
        );
        let (measurements, name) = (Measurements::open(&path, &hints, &[])?, path.display());
        let column = measurements
            .columns()
            .into_iter()
            .find(|it| it.heading.is_named(self.column, self.unit));
        let column = column.with_context(|| format!("{name} has no column `{}`", self.column))?;
        let series = measurements.series(column, self.unit, false);
        let mut points =
            series.with_context(|| format!("can't read the measurements {name}"))?.points;
        let [from, to] = self.span;
        let covers = points.iter().any(|at| at[0] <= from) && points.iter().any(|at| at[0] >= to);
        points.retain(|at| (from..=to).contains(&at[0]));
        ensure!(
            covers && !points.is_empty(),
            "the column `{}` of {name} must cover the times from {from} to {to}. Is the file cut?",
            self.column
        );
        Ok(points)
    }
}
