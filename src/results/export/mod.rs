//! `--export`: writes the particles, their surface or the grid as a folder of frames. A second
//! thread writes each frame while the solver continues.

mod assets;
mod formats;
mod names;
mod plan;
mod state;
mod surface;
mod usd;
mod vti;
mod writer;

use std::path::PathBuf;
use std::thread::{self, JoinHandle};

use anyhow::{Context, Result, anyhow, ensure};
use indicatif::DecimalBytes;

pub use self::formats::Format;
use self::formats::Frame;
use self::plan::TIME_TOLERANCE;
pub use self::plan::{ExportRequest, FolderInUse};
pub use self::state::ExportState;
use self::writer::{RawFrame, Writer};
use super::frame_folder::FrameFolder;
use crate::picture::{Mesher, Whitewater};
use crate::sim::Simulation;

/// The limit on the unwritten frames that a checkpoint holds.
const MAX_BACKLOG_BYTES: usize = 4_000_000_000;

/// Frame k is the state at k / fps seconds.
pub struct Exporter {
    folder: PathBuf,
    format: Format,
    fps: f64,
    /// The time at which the run ends. No later frame is written.
    end: f64,
    /// The number of the next frame to take from the simulation.
    next: u64,
    /// The mesher is created for the first surface, from the `whitewater` of a resumed export.
    mesher: Option<Mesher>,
    whitewater: Option<Whitewater>,
    /// The writer is either here, or on the `busy` thread with a frame.
    idle: Option<Writer>,
    busy: Option<JoinHandle<(Writer, Result<()>)>>,
    /// The first error that has not yet been reported.
    failure: Option<anyhow::Error>,
}

impl Exporter {
    /// Starts an export that writes the frames up to the time `end`.
    pub fn start(request: &ExportRequest, end: f64) -> Result<Self> {
        let locked = FrameFolder::lock(request.folder, "export")?;
        let mut plan = request.plan()?;
        let (ExportState { format, fps, .. }, next) = (&plan.state, plan.state.frames_made());
        let (format, fps, whitewater) = (*format, *fps, plan.state.whitewater.take());
        let after_end = (((end + TIME_TOLERANCE) * fps).floor() + 1.0) as u64;
        let mut writer = Writer::start(locked, plan, after_end)?;
        let failure = writer.resume().err();
        Ok(Self {
            folder: request.folder.into(),
            format,
            fps,
            end,
            next,
            mesher: None,
            whitewater,
            idle: Some(writer),
            busy: None,
            failure,
        })
    }

    /// Warns if the frames from now until `end` won't fit on the disk.
    pub fn warn_of_disk_space(&self, simulation: &Simulation, end: f64) {
        let Ok(disk) = fs4::statvfs(&self.folder) else { return };
        let frames = ((end + TIME_TOLERANCE) * self.fps).floor() + 1.0 - self.next as f64;
        // Emitters may fill the simulation to its capacity.
        let world = &simulation.scene().world;
        let grows = !world.emitters.is_empty() || world.has_endless_supply();
        let particles = if grows { simulation.capacity() } else { simulation.count() };
        let frame = (particles as f64 * self.format.bytes_per_particle()) as u64;
        let block = disk.allocation_granularity().max(1);
        let size = (frames * frame.max(1).next_multiple_of(block) as f64) as u64;
        if size > disk.available_space() {
            tracing::warn!(
                "{frames} frames need {} {}, and the disk of {} has {} free. Lower --fps{}",
                if grows { "up to" } else { "about" },
                DecimalBytes(size),
                self.folder.display(),
                DecimalBytes(disk.available_space()),
                if matches!(self.format, Format::Csv | Format::Vtk) {
                    ", or take --format ply"
                } else {
                    ""
                }
            );
        }
    }

    /// Whether the next frame lies at or before this time.
    pub fn is_due(&self, time: f64) -> bool {
        self.next as f64 / self.fps <= time + TIME_TOLERANCE
    }

    /// Sends the frames of the last step to the writer. Call it once before the first step too.
    pub fn catch_up(&mut self, simulation: &mut Simulation) -> Result<()> {
        while self.failure.is_none() && self.is_due(simulation.step_end().min(self.end)) {
            self.take_frame(simulation)?;
        }
        self.failure.take().map_or(Ok(()), Err)
    }

    /// Returns the state for a checkpoint. Every frame up to now is then either on the disk or in
    /// that state.
    pub fn save(&mut self, simulation: &mut Simulation) -> Result<ExportState> {
        while self.is_due(simulation.step_end()) {
            let backlog = self.writer()?.state.backlog.iter();
            ensure!(
                backlog.map(|it| it.frame.len()).sum::<usize>() < MAX_BACKLOG_BYTES,
                "a resumed run can't go on in {}: over {} of frames are not in it",
                self.folder.display(),
                DecimalBytes(MAX_BACKLOG_BYTES as u64)
            );
            self.take_frame(simulation)?;
        }
        let whitewater =
            self.mesher.as_ref().map_or(Ok(self.whitewater.clone()), Mesher::whitewater)?;
        let writer = self.writer()?;
        let (state, synced) = (ExportState { whitewater, ..writer.state.clone() }, writer.sync());
        self.failure = self.failure.take().or(synced.err());
        Ok(state)
    }

    /// Waits until every frame so far is on the disk.
    pub fn flush(&mut self) -> Result<()> {
        let synced = self.writer()?.sync();
        self.failure.take().map_or(synced, Err)
    }

    /// Flushes and closes the export, and returns the number of frames written.
    pub fn finish(mut self) -> Result<usize> {
        self.close()
    }

    fn close(&mut self) -> Result<usize> {
        let flushed = self.flush();
        let written = self.idle.take().map_or(0, |writer| writer.frames_written);
        flushed.map(|()| written)
    }

    fn take_frame(&mut self, simulation: &mut Simulation) -> Result<()> {
        let (number, time) = (self.next, self.next as f64 / self.fps);
        let poses = || formats::poses(simulation, number, time);
        let raw = match self.format {
            Format::Surface | Format::Usd => {
                let new = || Mesher::new(simulation, self.whitewater.as_ref());
                let mut mesher = self.mesher.take().map_or_else(new, Ok)?;
                let meshed = mesher.mesh(simulation, time, &mut |asset| {
                    assets::add(&mut self.writer()?.state, asset)
                });
                self.mesher = Some(mesher);
                RawFrame::Surface(meshed?.into())
            }
            Format::Vti => RawFrame::Grid(simulation.grid()?.context("SPH has no grid")?, poses()),
            Format::Csv | Format::Vtk | Format::Ply => {
                let materials =
                    simulation.scene().world.materials.iter().map(|m| m.name.clone()).collect();
                let (particles, extra) =
                    (simulation.particles_at(time)?, simulation.extra_columns());
                RawFrame::Particles(Frame { time, particles, materials, extra }, poses())
            }
        };
        // Waiting for the previous frame keeps frames from piling up in memory.
        self.writer()?;
        let mut writer = self.idle.take().context("the export has ended")?;
        self.busy = Some(thread::Builder::new().name("export".into()).spawn(|| {
            let outcome = writer.add(raw);
            (writer, outcome)
        })?);
        self.next += 1;
        Ok(())
    }

    /// Returns the writer, after waiting for it to finish its frame.
    fn writer(&mut self) -> Result<&mut Writer> {
        if let Some(thread) = self.busy.take() {
            let (writer, outcome) =
                thread.join().map_err(|_| anyhow!("the export's writer crashed"))?;
            (self.idle, self.failure) = (Some(writer), self.failure.take().or(outcome.err()));
        }
        self.idle.as_mut().context("the export has ended")
    }
}

impl Drop for Exporter {
    fn drop(&mut self) {
        if (self.idle.is_some() || self.busy.is_some())
            && let Err(error) = self.close()
        {
            tracing::error!("{error:#}");
        }
    }
}
