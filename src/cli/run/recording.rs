//! What a run does with its probes' readings: the table, the plot and the comparison.

use std::path::Path;

use anyhow::{Result, ensure};

use super::arguments::Arguments;
use crate::cli::failures::Failures;
use crate::cli::outcome::print;
use crate::results::{
    Comparison, Destination, EarlierTable, MayReplace, ProbePlot, ProbeTable, Report, Row, Start,
};
use crate::scene::Channel;

pub struct Recording<'a> {
    arguments: &'a Arguments,
    channels: Vec<Channel>,
    /// The existing table that a resumed run appends to.
    earlier: Option<EarlierTable>,
    /// The table and the plot are created with the first readings, so a run that takes none
    /// replaces no file.
    table: Option<ProbeTable>,
    plot: Option<ProbePlot>,
    comparison: Comparison,
}

impl<'a> Recording<'a> {
    /// Returns `None` if no option needs the probes.
    pub fn prepare(
        arguments: &'a Arguments,
        start: &Start,
        may_replace: MayReplace,
    ) -> Result<Option<Self>> {
        let Arguments { probes, measurements, plot, .. } = arguments;
        if probes.is_none() && plot.is_none() && measurements.compare.is_empty() {
            return Ok(None);
        }
        let channels = start.file.scene.world.channels();
        ensure!(!channels.is_empty(), "{} has no [[probe]] to read", start.file.name);
        let comparison = measurements.open(&channels)?;

        let is_non_empty =
            |path: &&Path| path.metadata().is_ok_and(|it| it.is_file() && it.len() > 0);
        let earlier = match probes.as_ref().and_then(Destination::file).filter(is_non_empty) {
            Some(path) if start.checkpoint.is_some() => {
                let saved = (start.time(), &start.bookmark.rows[..]);
                EarlierTable::to_resume(path, &channels, saved, may_replace)?
            }
            Some(path) if may_replace < MayReplace::Anything => {
                EarlierTable::check_replacing(path, &channels, arguments.extent()).map(|()| None)?
            }
            _ => None,
        };
        Ok(Some(Self { arguments, channels, earlier, table: None, plot: None, comparison }))
    }

    /// `rows` are the readings up to the start of the run that the table may lack. There must be at
    /// least one.
    pub fn begin(&mut self, rows: &[Row]) -> Result<()> {
        self.plot = self.arguments.plot.as_ref().map(|it| ProbePlot::new(it, &self.channels));
        let Some(earlier) = self.earlier.take() else {
            let create = |it| ProbeTable::create(it, &self.channels);
            self.table = self.arguments.probes.as_ref().map(create).transpose()?;
            return self.record(rows);
        };
        // The plot and the comparison also cover the rows from before this run.
        if self.plot.is_some() || !self.arguments.measurements.compare.is_empty() {
            earlier.for_each_row(self.channels.len(), |row| self.follow(row))?;
        }
        self.follow(&rows[0]);
        self.table = Some(ProbeTable::resume(&earlier, rows[0].clone())?);
        self.record(&rows[1..])
    }

    pub fn record(&mut self, rows: &[Row]) -> Result<()> {
        rows.iter().for_each(|row| self.follow(row));
        self.table.as_mut().map_or(Ok(()), |table| table.add(rows))
    }

    fn follow(&mut self, row: &Row) {
        self.comparison.add(row);
        self.plot.iter_mut().for_each(|plot| plot.add(row));
    }

    /// Flushes the table to the disk.
    pub fn publish(&mut self) -> Result<()> {
        self.table.as_mut().map_or(Ok(()), ProbeTable::publish)
    }

    /// The last row written to the table, followed by the rows not yet written.
    pub fn last_rows(&self) -> Option<Vec<Row>> {
        self.table.as_ref().map(ProbeTable::last_rows)
    }

    pub fn refresh_plot(&mut self) -> Result<()> {
        self.plot.as_mut().map_or(Ok(()), |plot| plot.refresh(&self.comparison))
    }

    pub fn finish(self, report: Report, failures: &mut Failures) -> Report {
        failures.note(self.plot.map_or(Ok(()), |mut plot| plot.draw(&self.comparison)));
        if self.arguments.measurements.compare.is_empty() {
            return report;
        }
        if self.arguments.to_standard_output().is_empty() {
            failures.note(print(&self.comparison.table()));
        } else {
            tracing::info!("{}", self.comparison.table().trim_end());
        }
        report.with("comparison", self.comparison.to_json())
    }
}
