//! Particles, or their surface, as a folder of frames, written by a thread of their own while the solver goes on.

mod formats;
mod surface;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{SyncSender, sync_channel};
use std::thread::{self, JoinHandle};

use anyhow::{Context, Result, anyhow, ensure};
use indicatif::DecimalBytes;
use serde_json::json;

use self::formats::Frame;
use self::surface::{COMPANIONS, SurfaceWriter};
use super::atomic::write_atomically;
use super::frame_folder::FrameFolder;
use super::growing::GrowingFile;
use crate::present::{Meshed, Mesher};
use crate::sim::Simulation;

/// Lists the VTK frames with their times, for ParaView.
const SERIES: &str = "frames.vtk.series";
const POSES: &str = "solids.csv";
/// Less than the solver's tick, in seconds: it makes up for rounding in `k / fps`.
const SLACK: f64 = 1e-10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Csv,
    Vtk,
    Ply,
    /// The liquid as a closed mesh, with the solids and the whitewater
    Surface,
}

/// What goes to the writer.
enum Parcel {
    Particles(Frame),
    Surface(u64, Box<Meshed>),
}

impl Format {
    const ALL: [Self; 3] = [Self::Csv, Self::Vtk, Self::Ply];

    fn extension(self) -> &'static str {
        match self {
            Self::Csv => "csv",
            Self::Vtk => "vtk",
            Self::Ply | Self::Surface => "ply",
        }
    }

    /// A CSV row's is that of water in motion, and a surface's is a guess.
    fn bytes_per_particle(self) -> f64 {
        match self {
            Self::Csv => 95.0,
            Self::Vtk => 52.0,
            Self::Ply | Self::Surface => 40.0,
        }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{} holds {count} files of an earlier export. Choose another folder", folder.display())]
pub struct FolderInUse {
    folder: PathBuf,
    count: usize,
}

/// Frame k is the state at k / fps seconds.
pub struct Exporter {
    folder: PathBuf,
    format: Format,
    fps: f64,
    next: u64,
    /// Made for the first surface.
    mesher: Option<Mesher>,
    writer: Option<(SyncSender<Parcel>, JoinHandle<Result<usize>>)>,
}

impl Exporter {
    /// Refuses a folder that holds an older run's frames, unless they may be overwritten.
    pub fn check(folder: &Path, overwrite: bool) -> Result<()> {
        let count = old_frames(folder)?.len();
        ensure!(overwrite || count == 0, FolderInUse { folder: folder.into(), count });
        Ok(())
    }

    /// The first frame is the first at or after `time`.
    pub fn start(
        folder: &Path,
        format: Format,
        fps: f64,
        overwrite: bool,
        time: f64,
    ) -> Result<Self> {
        let locked = FrameFolder::lock(folder, "export")?;
        Self::check(folder, overwrite)?;
        for path in old_frames(folder)? {
            fs::remove_file(&path).with_context(|| format!("can't delete {}", path.display()))?;
        }
        // One frame waits while one is written. After that the solver waits, rather than fill memory.
        let (sender, frames) = sync_channel(1);
        let thread = thread::Builder::new()
            .name("export".into())
            .spawn(move || write_frames(locked.path(), format, frames))?;
        let next = ((time - SLACK) * fps).ceil() as u64;
        Ok(Self {
            folder: folder.into(),
            format,
            fps,
            next,
            mesher: None,
            writer: Some((sender, thread)),
        })
    }

    /// Warns if the frames from here until `end` are more than the disk has room for.
    pub fn warn_of_no_room(&self, simulation: &Simulation, end: f64) {
        let Ok(disk) = fs4::statvfs(&self.folder) else { return };
        let frames = ((end + SLACK) * self.fps).floor() + 1.0 - self.next as f64;
        // Emitters may fill all the room that they have.
        let grows = simulation.scene().has_supply();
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
                if self.format.extension() == "ply" { "" } else { ", or take --format ply" }
            );
        }
    }

    /// Whether a frame that is not written yet lies at or before this time.
    pub fn is_due(&self, time: f64) -> bool {
        self.next as f64 / self.fps <= time + SLACK
    }

    /// Hands over the frames of the last step, up to `end`. Call it once before any step too.
    pub fn catch_up(&mut self, simulation: &mut Simulation, end: f64) -> Result<()> {
        while self.is_due(simulation.time().min(end)) {
            let (number, time) = (self.next, self.next as f64 / self.fps);
            let frame = if self.format == Format::Surface {
                let mesher =
                    self.mesher.take().map_or_else(|| Mesher::new(simulation.context()), Ok)?;
                Parcel::Surface(number, self.mesher.insert(mesher).mesh(simulation, time)?.into())
            } else {
                let materials =
                    simulation.scene().materials.iter().map(|m| m.name.clone()).collect();
                let solids = simulation.scene().solids.iter().enumerate();
                let names = solids
                    .map(|(index, solid)| solid.name.clone().unwrap_or_else(|| index.to_string()));
                let (solids, extra) =
                    (names.zip(simulation.poses(time)).collect(), simulation.extra_columns());
                let particles = simulation.particles(time)?;
                Parcel::Particles(Frame { number, time, particles, materials, extra, solids })
            };
            if self.writer.as_ref().is_none_or(|(sender, _)| sender.send(frame).is_err()) {
                return self.join().map(drop);
            }
            self.next += 1;
        }
        Ok(())
    }

    /// Waits until every frame is on the disk, and counts them.
    pub fn finish(mut self) -> Result<usize> {
        self.join()
    }

    fn join(&mut self) -> Result<usize> {
        let (sender, thread) = self.writer.take().context("the export has failed")?;
        drop(sender);
        thread.join().map_err(|_| anyhow!("the export's writer crashed"))?
    }
}

impl Drop for Exporter {
    fn drop(&mut self) {
        if self.writer.is_some()
            && let Err(error) = self.join()
        {
            tracing::error!("{error:#}");
        }
    }
}

fn old_frames(folder: &Path) -> Result<Vec<PathBuf>> {
    let is_ours = |name: &str| {
        let frames = Format::ALL.map(|format| ("frame", format.extension()));
        let parts =
            name.split_once('_').and_then(|(start, rest)| Some((start, rest.split_once('.')?)));
        [SERIES, POSES].contains(&name)
            || parts.is_some_and(|(start, (number, extension))| {
                let numbered =
                    number.len() >= 5 && number.bytes().all(|byte| byte.is_ascii_digit());
                numbered && frames.iter().chain(&COMPANIONS).any(|it| *it == (start, extension))
            })
    };
    if !folder.exists() {
        return Ok(Vec::new());
    }
    let entries = fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let entries = entries.with_context(|| format!("can't export into {}", folder.display()))?;
    let ours = entries.iter().filter(|entry| entry.file_name().to_str().is_some_and(is_ours));
    Ok(ours.map(fs::DirEntry::path).collect())
}

fn write_frames(
    folder: &Path,
    format: Format,
    frames: impl IntoIterator<Item = Parcel>,
) -> Result<usize> {
    let (mut count, mut series, mut poses) = (0, None, None);
    let mut surfaces = SurfaceWriter::default();
    for parcel in frames {
        count += 1;
        let frame = match parcel {
            Parcel::Particles(frame) => frame,
            Parcel::Surface(number, meshed) => {
                surfaces.write(folder, number, &meshed)?;
                continue;
            }
        };
        let name = format!("frame_{:05}.{}", frame.number, format.extension());
        write_atomically(&folder.join(&name), |out| match format {
            Format::Csv => formats::csv(out, &frame),
            Format::Vtk => formats::vtk(out, &frame),
            Format::Ply | Format::Surface => formats::ply(out, &frame),
        })?;
        match &mut poses {
            None if frame.solids.is_empty() => {}
            None => {
                let poses = poses.insert(GrowingFile::create(&folder.join(POSES), "")?);
                poses.append(&(formats::POSES_HEADER.to_owned() + &formats::poses(&frame)))?;
                poses.publish()?;
            }
            Some(poses) => poses.append(&formats::poses(&frame))?,
        }
        // After every frame, so that a run can be looked at before it ends, or if it never does.
        if format == Format::Vtk {
            let entry = json!({ "name": name, "time": frame.time });
            match &mut series {
                None => {
                    let series =
                        series.insert(GrowingFile::create(&folder.join(SERIES), "\n]}\n")?);
                    series.append(&format!(
                        "{{\"file-series-version\":\"1.0\",\"files\":[\n{entry}"
                    ))?;
                    series.publish()?;
                }
                Some(series) => series.append(&format!(",\n{entry}"))?,
            }
        }
    }
    series.iter_mut().chain(&mut poses).try_for_each(GrowingFile::publish)?;
    Ok(count)
}
