//! The outputs of a run: exported frames, probe readings, maps and checkpoints.
//!
//! A checkpoint holds any rows and frames up to its time that the other outputs lack, so a resumed
//! run leaves no gap in them.

use std::path::Path;

use anyhow::{Result, anyhow};

use super::arguments::Arguments;
use super::checkpoints::Checkpoints;
use super::recording::Recording;
use crate::cli::failures::Failures;
use crate::cli::options::real_path;
use crate::cli::outcome::wrong_call;
use crate::results::{
    Bookmark, Destination, ExportRequest, Exporter, Extent, FileKind, FolderInUse, Maps,
    MayReplace, Report, Row, Start, check_writable,
};
use crate::scene::SceneFile;
use crate::sim::Simulation;

pub struct Results<'a> {
    arguments: &'a Arguments,
    /// The time at which the run ends. It is infinite with `--steps`.
    pub end: f64,
    may_replace: MayReplace,
    /// The bookmark of the checkpoint that is being resumed.
    resumed: Bookmark,
    checkpoints: Checkpoints<'a>,
    exporter: Option<Exporter>,
    recording: Option<Recording<'a>>,
    maps: Option<Maps>,
}

impl<'a> Results<'a> {
    /// Checks the outputs before the first step, without changing anything on the disk.
    pub fn prepare(arguments: &'a Arguments, start: &Start, file: &'a SceneFile) -> Result<Self> {
        check_outputs(arguments, file)?;
        Checkpoints::check_replacing(arguments, start)?;
        let may_replace = Checkpoints::may_replace(arguments);
        arguments.maps.iter().try_for_each(|folder| Maps::check(folder, start, may_replace))?;
        let results = Self {
            arguments,
            end: match arguments.extent() {
                Extent::Seconds(seconds) => start.time() - start.bookmark.overshoot() + seconds,
                Extent::Steps(_) => f64::INFINITY,
            },
            may_replace,
            resumed: start.bookmark.clone(),
            checkpoints: Checkpoints::new(arguments, file),
            exporter: None,
            maps: None,
            recording: Recording::prepare(arguments, start, may_replace)?,
        };
        let method = file.scene.solver.method;
        let checked = results.export_request(start.time()).map(|request| request.check(method));
        checked.transpose().map_err(|error| match error.downcast::<FolderInUse>() {
            Ok(in_use) => anyhow!("{in_use}, or have those deleted with --overwrite"),
            Err(other) => other,
        })?;
        Ok(results)
    }

    fn export_request(&self, time: f64) -> Option<ExportRequest<'_>> {
        let Arguments { format, fps, ref export, .. } = *self.arguments;
        let (saved, may_replace) = (self.resumed.export.as_ref(), self.may_replace);
        Some(ExportRequest { folder: export.as_ref()?, format, fps, time, saved, may_replace })
    }

    pub fn start_export(&mut self, time: f64) -> Result<()> {
        let request = self.export_request(time);
        self.exporter = request.map(|it| Exporter::start(&it, self.end)).transpose()?;
        self.resumed.export.take_if(|_| self.exporter.is_some());
        Ok(())
    }

    /// A checkpoint's maps go on even without `--maps`, so that a later run can still write them whole.
    pub fn start_maps(&mut self, simulation: &mut Simulation) -> Result<()> {
        self.arguments.maps.as_deref().map(Maps::make_folder).transpose()?;
        let saved = self.resumed.maps.take().filter(|_| !simulation.scene().solver.method.is_sph());
        let are_wanted = self.arguments.maps.is_some() || saved.is_some();
        self.maps = are_wanted.then(|| Maps::start(simulation, saved)).transpose()?;
        Ok(())
    }

    pub fn write_maps(&self, simulation: &Simulation) -> Result<()> {
        let asked = self.maps.as_ref().zip(self.arguments.maps.as_deref());
        asked.map_or(Ok(()), |(maps, folder)| maps.write(folder, simulation))
    }

    /// Records the initial state, before the first step.
    pub fn begin(&mut self, simulation: &mut Simulation) -> Result<()> {
        let rows = self.recording.is_some().then(|| self.present_rows(simulation)).transpose()?;
        let recorded = self.recording.as_mut().zip(rows).map(|(it, rows)| it.begin(&rows));
        self.export(simulation)?;
        recorded.transpose()?;
        self.checkpoints.begin(simulation.time())
    }

    /// The readings at the current time. Forces and pressures are computed during a step, so a
    /// resumed run uses the checkpoint's rows until its first step.
    fn present_rows(&self, simulation: &mut Simulation) -> Result<Vec<Row>> {
        match simulation.stats().steps == 0 && !self.resumed.rows.is_empty() {
            true => Ok(self.resumed.rows.clone()),
            false => Ok(vec![Row::take(simulation)?]),
        }
    }

    pub fn warn_of_disk_space(&self, simulation: &Simulation, end: f64) {
        if let Some(exporter) = &self.exporter {
            exporter.warn_of_disk_space(simulation, end);
        }
    }

    pub fn are_due(&self, time: f64) -> bool {
        self.recording.is_some()
            || self.checkpoints.is_due(time)
            || self.exporter.as_ref().is_some_and(|exporter| exporter.is_due(time))
    }

    /// Writes the rows, frames and checkpoint that are due after a step.
    pub fn collect(&mut self, simulation: &mut Simulation) -> Result<()> {
        let recorded = self.recording.as_mut().map(|it| it.record(&[Row::take(simulation)?]));
        self.export(simulation)?;
        recorded.transpose()?;
        if self.checkpoints.is_due(simulation.time()) {
            let mut failures = Failures::default();
            let bookmark = self.bookmark(simulation, &mut failures);
            failures.into_result()?;
            self.checkpoints.save_periodic(simulation, bookmark)?;
            self.recording.as_mut().map(Recording::refresh_plot).transpose()?;
        }
        Ok(())
    }

    fn export(&mut self, simulation: &mut Simulation) -> Result<()> {
        self.exporter.as_mut().map_or(Ok(()), |exporter| exporter.catch_up(simulation))
    }

    /// Flushes the outputs to the disk, and returns how far each has got.
    fn bookmark(&mut self, simulation: &mut Simulation, failures: &mut Failures) -> Bookmark {
        self.publish(failures);
        let rows = self.recording.as_ref().and_then(Recording::last_rows);
        let rows = rows.or_else(|| failures.note(self.present_rows(simulation)));
        let export = match &mut self.exporter {
            Some(exporter) => failures.note(exporter.save(simulation)),
            None => self.resumed.export.take().filter(|_| simulation.stats().steps == 0),
        };
        let mut bookmark =
            Bookmark::new(simulation.time() - self.end, rows.unwrap_or_default(), export);
        bookmark.maps = self.maps.as_ref().and_then(|maps| failures.note(maps.save(simulation)));
        bookmark
    }

    fn publish(&mut self, failures: &mut Failures) {
        failures.note(self.recording.as_mut().map_or(Ok(()), Recording::publish));
    }

    /// Saves the final checkpoint, if the user asked for one, the run ended early or an output
    /// failed.
    pub fn save_last(
        &mut self,
        simulation: &mut Simulation,
        is_early: bool,
        failures: &mut Failures,
    ) {
        // Flushing can reveal that an output has failed, which calls for a checkpoint.
        self.publish(failures);
        failures.note(self.exporter.as_mut().map_or(Ok(()), Exporter::flush));
        if self.checkpoints.is_last_wanted(is_early || !failures.is_empty()) {
            let bookmark = self.bookmark(simulation, failures);
            failures.note(self.checkpoints.save_last(simulation, bookmark));
        }
    }

    /// Finishes each output, even if another fails, and adds their results to the report.
    pub fn finish(mut self, mut report: Report, failures: &mut Failures) -> Report {
        self.publish(failures);
        if let Some(recording) = self.recording {
            report = recording.finish(report, failures);
        }
        if let Some(frames) = self.exporter.and_then(|exporter| failures.note(exporter.finish())) {
            report = report.with("exported_frames", frames);
        }
        report
    }
}

/// Checks that each output is writable, and would not replace an input, another output or a
/// different kind of file.
fn check_outputs(arguments: &Arguments, file: &SceneFile) -> Result<()> {
    let Arguments { scene, measurements, options, checkpoint, probes, plot, export, maps, .. } =
        arguments;
    if let [first, second, ..] = arguments.to_standard_output()[..] {
        return Err(wrong_call(format!("{first} and {second} can't both go to standard output")));
    }
    let [probes, plot] = [probes, plot].map(|text| text.as_ref().and_then(Destination::file));
    let outputs = [checkpoint.as_deref(), probes, plot];
    let input = (!Checkpoints::resumes_in_place(arguments)).then_some(scene.as_path());
    let maps = Vec::from_iter(maps.as_deref().into_iter().flat_map(Maps::paths));
    let all = Vec::from_iter(outputs.into_iter().chain(maps.iter().map(|path| Some(&**path))));
    options.check_overwrites(input, file, &measurements.compare, &all)?;

    let export = export.as_deref().and_then(real_path);
    let is_made_by_export = |path: &Path| {
        let folder = real_path(path).and_then(|path| Some(path.parent()?.to_owned()));
        (folder.zip(export.as_ref()))
            .is_some_and(|(folder, export)| !folder.exists() && export.starts_with(folder))
    };
    let kinds = [FileKind::Checkpoint, FileKind::ProbeTable, FileKind::Plot, FileKind::Report];
    (outputs.into_iter().chain([options.report_file()]).zip(kinds))
        .filter_map(|(path, kind)| Some((path.filter(|path| !is_made_by_export(path))?, kind)))
        .try_for_each(|(path, kind)| check_writable(path, kind))
}
