//! Everything that a run leaves behind: frames, readings and checkpoints.

use std::path::Path;

use anyhow::{Result, anyhow, ensure};

use super::Arguments;
use super::checkpoints::Checkpoints;
use crate::cli::failures::Failures;
use crate::cli::options::real_path;
use crate::cli::print;
use crate::output::{
    Comparison, Exporter, FolderInUse, Recording, Report, Start, check_writable, plot,
    write_atomically,
};
use crate::scene::SceneFile;
use crate::sim::{Code, Simulation};

pub struct Results<'a> {
    arguments: &'a Arguments,
    pub checkpoints: Checkpoints<'a>,
    exporter: Option<Exporter>,
    recording: Option<Recording>,
    comparison: Comparison,
}

impl<'a> Results<'a> {
    /// Finds every fault that can be found before the work starts. It changes nothing on the disk.
    pub fn prepare(arguments: &'a Arguments, file: &'a SceneFile, code: &'a Code) -> Result<Self> {
        let Arguments { probes, compare, plot, .. } = arguments;
        let mut comparison = Comparison::default();
        let wanted = probes.is_some() || plot.is_some() || !compare.is_empty();
        let recording = wanted.then(|| Recording::new(&file.scene.probes));
        if let Some(recording) = &recording {
            ensure!(!recording.channels.is_empty(), "{} has no [[probe]] to read", file.name);
            comparison = Comparison::open(compare, recording)?;
        }
        if let Some(folder) = &arguments.export {
            Exporter::check(folder, arguments.overwrite).map_err(|error| {
                match error.downcast::<FolderInUse>() {
                    Ok(in_use) => anyhow!("{in_use}, or have them deleted with --overwrite"),
                    Err(other) => other,
                }
            })?;
        }
        check_outputs(arguments, file)?;
        let checkpoints = Checkpoints::new(arguments, file, code);
        Ok(Self { arguments, checkpoints, exporter: None, recording, comparison })
    }

    pub fn begin(&mut self, simulation: &Simulation) -> Result<()> {
        let Arguments { format, fps, overwrite, .. } = *self.arguments;
        if let Some(folder) = &self.arguments.export {
            self.exporter =
                Some(Exporter::start(folder, format, fps, overwrite, simulation.time())?);
        }
        self.checkpoints.count_from(simulation.time());
        Ok(())
    }

    pub fn are_due(&self, time: f64) -> bool {
        self.recording.is_some()
            || self.checkpoints.is_due(time)
            || self.exporter.as_ref().is_some_and(|exporter| exporter.is_due(time))
    }

    pub fn collect(&mut self, simulation: &mut Simulation, end: f64) -> Result<()> {
        if let Some(recording) = &mut self.recording {
            recording.record(simulation)?;
        }
        if let Some(exporter) = &mut self.exporter {
            exporter.catch_up(simulation, end).inspect_err(|_| self.exporter = None)?;
        }
        if self.checkpoints.is_due(simulation.time()) {
            self.checkpoints.save_periodic(simulation)?;
            self.write_table()?;
            self.write_plot()?;
        }
        Ok(())
    }

    fn write_table(&self) -> Result<()> {
        let (Some(path), Some(recording)) = (&self.arguments.probes, &self.recording) else {
            return Ok(());
        };
        write_atomically(path, |out| recording.write_csv(out))
    }

    fn write_plot(&self) -> Result<()> {
        let (Some(path), Some(recording)) = (&self.arguments.plot, &self.recording) else {
            return Ok(());
        };
        let svg = plot(&self.comparison.charts(recording));
        write_atomically(path, |out| out.write_all(svg.as_bytes()))
    }

    /// Ends each output, whatever becomes of the others, and adds what they found to the report.
    pub fn finish(mut self, mut report: Report, failures: &mut Failures) -> Report {
        self.recording.take_if(|recording| recording.times.is_empty());
        failures.note(self.write_table());
        failures.note(self.write_plot());
        if let Some(frames) = self.exporter.and_then(|exporter| failures.note(exporter.finish())) {
            report = report.with("exported_frames", frames);
        }
        if let Some(recording) = self.recording.filter(|_| !self.arguments.compare.is_empty()) {
            report = report.with("comparison", self.comparison.to_json(&recording));
            if !self.arguments.options.reports_to_standard_output() {
                failures.note(print(&self.comparison.table(&recording)));
            }
        }
        report
    }
}

/// Each output must be writable, and must replace neither an input nor another output.
fn check_outputs(arguments: &Arguments, file: &SceneFile) -> Result<()> {
    let Arguments { scene, compare, options, checkpoint, probes, plot, export, .. } = arguments;
    // Only a checkpoint may take the place of the checkpoint that it continues.
    let continues = Start::is_checkpoint(scene)
        && checkpoint.as_deref().and_then(real_path) == real_path(scene);
    let outputs = [checkpoint, probes, plot].map(Option::as_deref);
    options.check_overwrites((!continues).then_some(scene), file, compare, &outputs)?;

    let export = export.as_deref().and_then(real_path);
    let is_made_by_export = |path: &Path| {
        let folder = real_path(path).and_then(|path| Some(path.parent()?.to_owned()));
        (folder.zip(export.as_ref()))
            .is_some_and(|(folder, export)| !folder.exists() && export.starts_with(folder))
    };
    (outputs.into_iter().flatten().chain(options.report_file()))
        .filter(|path| !is_made_by_export(path))
        .try_for_each(check_writable)
}
