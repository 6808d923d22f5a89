//! Everything that a run leaves behind: frames, readings and checkpoints.

use std::path::Path;

use anyhow::{Result, anyhow};

use super::arguments::Arguments;
use super::checkpoints::Checkpoints;
use super::recording::Recording;
use crate::cli::failures::Failures;
use crate::cli::options::real_path;
use crate::cli::outcome::wrong_call;
use crate::output::{Destination, Exporter, FolderInUse, Report, Start, check_writable};
use crate::scene::SceneFile;
use crate::sim::{Code, Simulation};

pub struct Results<'a> {
    arguments: &'a Arguments,
    pub checkpoints: Checkpoints<'a>,
    exporter: Option<Exporter>,
    recording: Option<Recording<'a>>,
}

impl<'a> Results<'a> {
    /// Finds every fault that can be found before the work starts. It changes nothing on the disk.
    pub fn prepare(arguments: &'a Arguments, file: &'a SceneFile, code: &'a Code) -> Result<Self> {
        let recording = Recording::prepare(arguments, file)?;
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
        Ok(Self { arguments, checkpoints, exporter: None, recording })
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

    pub fn warn_of_no_room(&self, simulation: &Simulation, end: f64) {
        if let Some(exporter) = &self.exporter {
            exporter.warn_of_no_room(simulation, end);
        }
    }

    pub fn are_due(&self, time: f64) -> bool {
        self.recording.is_some()
            || self.checkpoints.is_due(time)
            || self.exporter.as_ref().is_some_and(|exporter| exporter.is_due(time))
    }

    pub fn collect(&mut self, simulation: &mut Simulation, end: f64) -> Result<()> {
        // A resumed run begins after this step, so its frames are due even if the readings fail.
        let recorded = self.recording.as_mut().map(|recording| recording.record(simulation));
        if let Some(exporter) = &mut self.exporter {
            exporter.catch_up(simulation, end).inspect_err(|_| self.exporter = None)?;
        }
        recorded.transpose()?;
        if self.checkpoints.is_due(simulation.time()) {
            self.checkpoints.save_periodic(simulation)?;
            self.recording.as_mut().map(Recording::save).transpose()?;
        }
        Ok(())
    }

    /// Ends each output, whatever becomes of the others, and adds what they found to the report.
    pub fn finish(self, mut report: Report, failures: &mut Failures) -> Report {
        if let Some(recording) = self.recording {
            report = recording.finish(report, failures);
        }
        if let Some(frames) = self.exporter.and_then(|exporter| failures.note(exporter.finish())) {
            report = report.with("exported_frames", frames);
        }
        report
    }
}

/// Each output must be writable, and must replace neither an input nor another output.
fn check_outputs(arguments: &Arguments, file: &SceneFile) -> Result<()> {
    let Arguments { scene, compare, options, checkpoint, probes, plot, export, .. } = arguments;
    if let [first, second, ..] = arguments.to_standard_output()[..] {
        return Err(wrong_call(format!("{first} and {second} can't both go to standard output")));
    }
    // Only a checkpoint may take the place of the checkpoint that it continues.
    let continues = Start::is_checkpoint(scene)
        && checkpoint.as_deref().and_then(real_path) == real_path(scene);
    let [probes, plot] = [probes, plot].map(|text| text.as_ref().and_then(Destination::file));
    let outputs = [checkpoint.as_deref(), probes, plot];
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
