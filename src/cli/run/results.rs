//! Everything that a run leaves behind: frames, readings and checkpoints.

use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};

use super::Arguments;
use crate::cli::options::real_path;
use crate::cli::print;
use crate::output::{
    Comparison, Exporter, FolderInUse, Recording, Report, Start, check_writable, plot,
    save_checkpoint, write_atomically,
};
use crate::scene::SceneFile;
use crate::sim::{Code, Simulation};

pub struct Results<'a> {
    arguments: &'a Arguments,
    file: &'a SceneFile,
    code: &'a Code,
    exporter: Option<Exporter>,
    recording: Option<Recording>,
    comparison: Comparison,
    next_checkpoint: f64,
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
        let next_checkpoint = f64::INFINITY;
        Ok(Self { arguments, file, code, exporter: None, recording, comparison, next_checkpoint })
    }

    pub fn begin(&mut self, simulation: &mut Simulation, end: f64) -> Result<()> {
        let Arguments { format, fps, overwrite, checkpoint_every, .. } = *self.arguments;
        if let Some(folder) = &self.arguments.export {
            self.exporter =
                Some(Exporter::start(folder, format, fps, overwrite, simulation.time())?);
        }
        self.next_checkpoint = simulation.time() + checkpoint_every.unwrap_or(f64::INFINITY);
        self.collect(simulation, end)
    }

    pub fn are_due(&self, time: f64) -> bool {
        self.recording.is_some()
            || time >= self.next_checkpoint
            || self.exporter.as_ref().is_some_and(|exporter| exporter.is_due(time))
    }

    pub fn collect(&mut self, simulation: &mut Simulation, end: f64) -> Result<()> {
        if let Some(exporter) = &mut self.exporter {
            exporter.catch_up(simulation, end)?;
        }
        if let Some(recording) = &mut self.recording {
            recording.record(simulation)?;
        }
        if let (Some(path), Some(every)) =
            (&self.arguments.checkpoint, self.arguments.checkpoint_every)
            && simulation.time() >= self.next_checkpoint
        {
            self.next_checkpoint = simulation.time() + every;
            self.save(path, simulation)?;
            self.keep_readings()?;
        }
        Ok(())
    }

    pub fn keep_readings(&self) -> Result<()> {
        let recording = self.recording.as_ref().filter(|recording| !recording.times.is_empty());
        let Some(recording) = recording else { return Ok(()) };
        if let Some(path) = &self.arguments.probes {
            write_atomically(path, |out| recording.write_csv(out))?;
        }
        if let Some(path) = &self.arguments.plot {
            let svg = plot(&self.comparison.charts(recording));
            write_atomically(path, |out| out.write_all(svg.as_bytes()))?;
        }
        Ok(())
    }

    /// An interrupted run is saved even if no checkpoint was asked for.
    pub fn keep_state(&self, simulation: &mut Simulation, interrupted: bool) -> Result<()> {
        let path = match &self.arguments.checkpoint {
            Some(path) => path.clone(),
            None if interrupted => {
                let file =
                    tempfile::Builder::new().prefix("millrace-").suffix(".checkpoint").tempfile();
                file.context("can't save a checkpoint")?.keep()?.1
            }
            None => return Ok(()),
        };
        self.save(&path, simulation)?;
        tracing::info!("saved; to go on: millrace run {}", path.display());
        Ok(())
    }

    fn save(&self, path: &Path, simulation: &mut Simulation) -> Result<()> {
        let state = simulation.save()?;
        save_checkpoint(path, self.file, simulation.scene(), &state, self.code)
    }

    /// Waits for the export, gives the comparison, and adds both to the report.
    pub fn finish(self, mut report: Report) -> Result<Report> {
        if let Some(exporter) = self.exporter {
            report = report.with("exported_frames", exporter.finish()?);
        }
        if let Some(recording) = self.recording.filter(|_| !self.arguments.compare.is_empty()) {
            report = report.with("comparison", self.comparison.to_json(&recording));
            if !self.arguments.options.reports_to_standard_output() {
                print(&self.comparison.table(&recording))?;
            }
        }
        Ok(report)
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
