//! What a run does with its probes' readings: the table, the plot and the comparison.

use anyhow::{Result, ensure};

use super::arguments::Arguments;
use crate::cli::failures::Failures;
use crate::cli::outcome::print;
use crate::output::{Comparison, ProbePlot, ProbeTable, Readings, Report};
use crate::scene::Channel;
use crate::scene::SceneFile;
use crate::sim::Simulation;

pub struct Recording<'a> {
    arguments: &'a Arguments,
    channels: Vec<Channel>,
    /// Both begin with the first readings, so that a run that has none replaces nothing.
    table: Option<ProbeTable>,
    plot: Option<ProbePlot>,
    comparison: Comparison,
}

impl<'a> Recording<'a> {
    /// `None` if nothing is asked of the probes.
    pub fn prepare(arguments: &'a Arguments, file: &SceneFile) -> Result<Option<Self>> {
        let Arguments { probes, compare, plot, .. } = arguments;
        if probes.is_none() && plot.is_none() && compare.is_empty() {
            return Ok(None);
        }
        let channels = Channel::list(&file.scene.probes);
        ensure!(!channels.is_empty(), "{} has no [[probe]] to read", file.name);
        let comparison = Comparison::open(compare, &channels)?;
        Ok(Some(Self { arguments, channels, table: None, plot: None, comparison }))
    }

    pub fn record(&mut self, simulation: &mut Simulation) -> Result<()> {
        let readings = Readings::take(simulation)?;
        self.comparison.add(&readings);
        if let Some(destination) = &self.arguments.plot {
            self.plot
                .get_or_insert_with(|| ProbePlot::new(destination, &self.channels))
                .add(&readings);
        }
        if let (Some(destination), None) = (&self.arguments.probes, &self.table) {
            self.table = Some(ProbeTable::create(destination, &self.channels)?);
        }
        self.table.as_mut().map_or(Ok(()), |table| table.add(&readings))
    }

    /// Saves what a kill would lose.
    pub fn save(&mut self) -> Result<()> {
        self.table.as_mut().map(ProbeTable::publish).transpose()?;
        self.plot.as_mut().map_or(Ok(()), |plot| plot.refresh(&self.comparison))
    }

    pub fn finish(self, report: Report, failures: &mut Failures) -> Report {
        failures.note(self.table.map_or(Ok(()), |mut table| table.publish()));
        failures.note(self.plot.map_or(Ok(()), |mut plot| plot.draw(&self.comparison)));
        if self.arguments.compare.is_empty() {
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
