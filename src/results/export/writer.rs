//! Encodes frames and writes them to the folder in order. Frames that can't be written stay in a
//! backlog.

use std::fs;

use anyhow::{Context, Result};
use serde_json::json;

use super::formats::{self, Format, Frame};
use super::names::ExportFile;
use super::plan::Plan;
use super::state::{EncodedFrame, ExportState};
use super::surface::SurfaceEncoder;
use crate::files::atomic::write_atomically;
use crate::picture::Meshed;
use crate::results::frame_folder::FrameFolder;
use crate::results::growing::GrowingFile;

const SERIES_HEADER: &str = "{\"file-series-version\":\"1.0\",\"files\":[\n";
const SERIES_FOOTER: &str = "\n]}\n";

/// A frame as it comes from the device, before it is encoded.
pub enum RawFrame {
    Particles(Frame),
    Surface(Box<Meshed>),
}

pub struct Writer {
    folder: FrameFolder,
    pub state: ExportState,
    /// The number of the first frame after the run's end. It and later frames stay in the backlog.
    end: u64,
    surfaces: SurfaceEncoder,
    shapes_written: usize,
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
            series: reopen(ExportFile::Series, state.series_length, SERIES_FOOTER)?,
            folder,
            state,
            end,
            surfaces: SurfaceEncoder::default(),
            shapes_written: 0,
            frames_written: 0,
            has_failed: false,
        })
    }

    pub fn add(&mut self, raw: RawFrame) -> Result<()> {
        let encoded = match raw {
            RawFrame::Surface(meshed) => self.surfaces.encode(&meshed, &mut self.state.shapes)?,
            RawFrame::Particles(frame) => {
                let mut bytes = Vec::new();
                match self.state.format {
                    Format::Csv => formats::csv(&mut bytes, &frame),
                    Format::Vtk => formats::vtk(&mut bytes, &frame),
                    Format::Ply | Format::Surface => formats::ply(&mut bytes, &frame),
                }?;
                EncodedFrame {
                    frame: bytes.into(),
                    poses: formats::poses(&frame),
                    companions: None,
                }
            }
        };
        self.state.backlog.push_back(encoded);
        self.write_backlog()
    }

    /// Writes the waiting frames. After one failure, it writes no more.
    pub fn write_backlog(&mut self) -> Result<()> {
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

    fn write(&mut self, encoded: &EncodedFrame) -> Result<()> {
        let ExportState { next: number, format, fps, .. } = self.state;
        let path = |file: ExportFile| self.folder.path().join(file.name());
        let store = |file, bytes: &[u8]| write_atomically(&path(file), |out| out.write_all(bytes));
        for (index, shape) in self.state.shapes.iter().enumerate().skip(self.shapes_written) {
            store(ExportFile::Shape(index as u64), shape)?;
        }
        self.shapes_written = self.state.shapes.len();
        if let Some([whitewater, solids]) = &encoded.companions {
            store(ExportFile::Whitewater(number), whitewater)?;
            store(ExportFile::Solids(number), solids)?;
        }
        // The frame is written last, so that its companion files exist whenever it does.
        let frame = ExportFile::Frame(number, format);
        store(frame, &encoded.frame)?;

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
        if format == Format::Vtk {
            let entry = json!({ "name": frame.name(), "time": number as f64 / fps }).to_string();
            grow(
                &mut self.series,
                ExportFile::Series,
                [SERIES_HEADER, ",\n", SERIES_FOOTER],
                entry,
            )?;
        }
        Ok(())
    }
}
