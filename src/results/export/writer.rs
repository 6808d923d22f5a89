//! Encodes frames and writes them to the folder in order. Frames that can't be written stay in a
//! backlog.

use std::fs;

use anyhow::{Context, Result};
use serde_json::json;

use super::formats::{self, Format, Frame};
use super::names::ExportFile;
use super::plan::Plan;
use super::state::{EncodedFrame, ExportState};
use super::usd::{self, Cast};
use super::{surface, vti};
use crate::files::atomic::write_atomically;
use crate::picture::Meshed;
use crate::results::frame_folder::FrameFolder;
use crate::results::growing::GrowingFile;
use crate::sim::GridValues;

const SERIES_HEADER: &str = "{\"file-series-version\":\"1.0\",\"files\":[\n";
const SERIES_FOOTER: &str = "\n]}\n";

/// A frame as it comes from the device, before it is encoded. The text is its rows in the table of poses.
pub enum RawFrame {
    Particles(Frame, String),
    Grid(GridValues, String),
    Surface(Box<Meshed>),
}

pub struct Writer {
    folder: FrameFolder,
    pub state: ExportState,
    /// The number of the first frame after the run's end. It and later frames stay in the backlog.
    end: u64,
    assets_written: usize,
    poses: Option<GrowingFile>,
    series: Option<GrowingFile>,
    pub frames_written: usize,
    has_failed: bool,
}

impl Writer {
    pub fn start(folder: FrameFolder, Plan { state, to_delete }: Plan, end: u64) -> Result<Self> {
        for path in to_delete {
            fs::remove_file(&path).with_context(|| format!("can't delete {}", path.display()))?;
        }
        let reopen = |file: ExportFile, length, footer| {
            let path = folder.path().join(file.name());
            (length > 0).then(|| GrowingFile::reopen(&path, length, footer)).transpose()
        };
        Ok(Self {
            poses: reopen(ExportFile::Poses, state.poses_length, "")?,
            series: reopen(ExportFile::Series(state.format), state.series_length, SERIES_FOOTER)?,
            folder,
            state,
            end,
            assets_written: 0,
            frames_written: 0,
            has_failed: false,
        })
    }

    /// Brings a resumed export's folder up to its state: a stage may list frames that have been deleted.
    pub fn resume(&mut self) -> Result<()> {
        self.write_backlog()?;
        match self.state.next > self.state.first && self.state.cast.is_some() {
            true => self.write_assets().and_then(|()| self.write_stage(self.state.next - 1)),
            false => Ok(()),
        }
    }

    pub fn add(&mut self, raw: RawFrame) -> Result<()> {
        let plain = |bytes: Vec<u8>, poses| EncodedFrame {
            frame: bytes.into(),
            poses,
            ..Default::default()
        };
        let encoded = match raw {
            RawFrame::Surface(meshed) if self.state.format == Format::Usd => {
                let cast =
                    Cast::after(self.state.cast.take(), &meshed.shot, meshed.open_water.is_some());
                let number = self.state.frames_made();
                plain(usd::clip(self.state.cast.insert(cast), &meshed, number), String::new())
            }
            RawFrame::Surface(meshed) => surface::frame(&meshed, self.state.fps)?,
            RawFrame::Grid(grid, poses) => plain(vti::encode(&grid)?, poses),
            RawFrame::Particles(frame, poses) => {
                let mut bytes = Vec::new();
                match self.state.format {
                    Format::Csv => formats::csv(&mut bytes, &frame),
                    Format::Vtk => formats::vtk(&mut bytes, &frame),
                    _ => formats::ply(&mut bytes, &frame),
                }?;
                plain(bytes, poses)
            }
        };
        self.state.backlog.push_back(encoded);
        self.write_backlog()
    }

    /// Writes the waiting frames. After one failure, it writes no more.
    fn write_backlog(&mut self) -> Result<()> {
        while !self.has_failed
            && self.state.next < self.end
            && let Some(encoded) = self.state.backlog.pop_front()
        {
            if let Err(error) = self.write(&encoded) {
                self.state.backlog.push_front(encoded);
                self.has_failed = true;
                return Err(error);
            }
            let length = |file: &Option<GrowingFile>| file.as_ref().map_or(0, GrowingFile::length);
            self.state.poses_length = length(&self.poses);
            self.state.series_length = length(&self.series);
            self.state.last_checksum = Some(crc32fast::hash(&encoded.frame));
            self.state.next += 1;
            self.frames_written += 1;
        }
        Ok(())
    }

    /// Flushes the table of poses and ParaView's list of frames to the disk.
    pub fn sync(&mut self) -> Result<()> {
        self.poses.iter_mut().chain(&mut self.series).try_for_each(GrowingFile::publish)
    }

    fn store(&self, file: ExportFile, bytes: &[u8]) -> Result<()> {
        write_atomically(&self.folder.path().join(file.name()), |out| out.write_all(bytes))
    }

    fn write_assets(&mut self) -> Result<()> {
        for (index, asset) in self.state.assets.iter().enumerate().skip(self.assets_written) {
            self.store(ExportFile::asset(index, asset), asset)?;
        }
        self.assets_written = self.state.assets.len();
        Ok(())
    }

    /// Writes the stage of a USD export, which then ends with the frame `last`.
    fn write_stage(&self, last: u64) -> Result<()> {
        let ExportState { cast: Some(cast), first, fps, .. } = &self.state else { return Ok(()) };
        self.store(ExportFile::Manifest, &usd::manifest(cast))?;
        self.store(ExportFile::Stage, usd::stage(cast, *first..=last, *fps).as_bytes())
    }

    fn write(&mut self, encoded: &EncodedFrame) -> Result<()> {
        let ExportState { next: number, format, fps, .. } = self.state;
        self.write_assets()?;
        if let Some([whitewater, solids]) = &encoded.companions {
            self.store(ExportFile::Whitewater(number), whitewater)?;
            self.store(ExportFile::Solids(number), solids)?;
        }
        if let Some(open_water) = &encoded.open_water {
            self.store(ExportFile::OpenWater(number), open_water)?;
        }
        if let Some(deforming) = &encoded.deforming {
            self.store(ExportFile::Deforming(number), deforming)?;
        }
        // The frame comes after its companion files, so that they exist whenever it does, and before the
        // files that list it.
        let frame = ExportFile::Frame(number, format);
        self.store(frame, &encoded.frame)?;
        self.write_stage(number)?;

        let path = |file: ExportFile| self.folder.path().join(file.name());
        // These files grow with every frame, so that an unfinished or killed run can be opened.
        let grow =
            |growing: &mut Option<GrowingFile>, file, [header, between, footer]: [_; 3], text| {
                if let Some(growing) = growing {
                    return growing.append(&format!("{between}{text}"));
                }
                let growing = growing.insert(GrowingFile::create(&path(file), footer)?);
                growing.append(&format!("{header}{text}"))?;
                growing.publish()
            };
        if !encoded.poses.is_empty() {
            let parts = [formats::POSES_HEADER, "", ""];
            grow(&mut self.poses, ExportFile::Poses, parts, encoded.poses.clone())?;
        }
        if matches!(format, Format::Vtk | Format::Vti) {
            let entry = json!({ "name": frame.name(), "time": number as f64 / fps }).to_string();
            grow(
                &mut self.series,
                ExportFile::Series(format),
                [SERIES_HEADER, ",\n", SERIES_FOOTER],
                entry,
            )?;
        }
        Ok(())
    }
}
