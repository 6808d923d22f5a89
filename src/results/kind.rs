//! Recognises a file by its first bytes, so that an output only replaces a file of its own kind.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::row::Row;
use crate::files::atomic::draft_for;
use crate::files::input;

/// The number of bytes that are examined.
const HEAD_BYTES: u64 = 1 << 16;

/// How an export's stage, sky and textures are told from other files in their formats. USD drops the stage's
/// comment when a user saves over it. The JPEG's comment has its place, which is after the JFIF header.
pub const STAGE_START: &str = "#usda 1.0\n# Millrace wrote this stage.";
pub const HDR_START: &str = "#?RADIANCE\n# Millrace\n";
pub const JPEG_COMMENT: (usize, &[u8]) = (20, b"\xff\xfe\x00\x0aMillrace");

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FileKind {
    Scene,
    Checkpoint,
    ProbeTable,
    Plot,
    Map,
    Report,
    Picture,
    Video,
    /// Any file of an export's folder.
    Export,
}

impl FileKind {
    /// Refuses a file of another kind. An empty file, a pipe or a device is accepted.
    pub fn check(self, path: &Path) -> Result<()> {
        if !path.is_file() {
            return Ok(());
        }
        let mut head = Vec::new();
        (File::open(path).and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut head)))
            .with_context(|| format!("can't read {}, which would be replaced", path.display()))?;
        ensure!(
            head.is_empty() || self.begins(path, &head),
            "{} would be replaced, and it is not {}. Choose another name, or move that file away",
            path.display(),
            self.description()
        );
        Ok(())
    }

    fn begins(self, path: &Path, head: &[u8]) -> bool {
        let text = String::from_utf8_lossy(head);
        match self {
            Self::Scene => input::decode(head).unwrap_or_else(|_| text.into()).contains("tank"),
            Self::Checkpoint => head.starts_with(b"MILLRACE"),
            Self::ProbeTable => {
                let mut rows = text.split_inclusive('\n').skip(1).filter(|it| it.ends_with('\n'));
                text.starts_with("time,") && rows.all(|row| Row::from_csv(row).is_some())
            }
            Self::Plot => {
                text.starts_with("<svg xmlns='") && text.contains("font-size='11'>\n<rect width=")
            }
            Self::Map => super::geotiff::description_of(path).is_some(),
            Self::Report => text.starts_with("{\n") && text.contains("\n  \"millrace\": \""),
            Self::Picture => image::guess_format(head)
                .is_ok_and(|found| image::ImageFormat::from_path(path).is_ok_and(|it| it == found)),
            Self::Video => head.get(4..8) == Some(b"ftyp"),
            Self::Export => {
                let starts = [
                    "id,x,y,z,vx,vy,vz,density,pressure,material",
                    "frame,time,solid,x,y,z,",
                    "# vtk DataFile Version 4.2\nMillrace",
                    "ply\nformat binary_little_endian 1.0\ncomment Millrace",
                    "ply\nformat binary_little_endian 1.0\nelement vertex",
                    "{\"file-series-version\"",
                    "{\"solids\":",
                    "<?xml version=\"1.0\"?>\n<!-- Millrace -->",
                    STAGE_START,
                    HDR_START,
                ];
                let has = |(at, mark): (usize, &[u8])| {
                    head.get(at..).is_some_and(|it| it.starts_with(mark))
                };
                starts.iter().any(|start| text.starts_with(start))
                    || has(JPEG_COMMENT)
                    || has(super::usdc::MARK)
            }
        }
    }

    fn description(self) -> &'static str {
        match self {
            Self::Scene => "a scene",
            Self::Checkpoint => "a checkpoint",
            Self::ProbeTable => "a table that --probes wrote",
            Self::Plot => "a plot that Millrace drew",
            Self::Map => "a map that Millrace wrote",
            Self::Report => "a report that Millrace wrote",
            Self::Picture => "a picture in the format that its name says",
            Self::Video => "a video",
            Self::Export => "part of an export that Millrace wrote",
        }
    }
}

/// Checks, before the work starts, that its result can be written and won't replace another kind of
/// file.
pub fn check_writable(path: &Path, kind: FileKind) -> Result<()> {
    let check = || match fs::metadata(path) {
        Ok(old) if old.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
        Ok(old) if !old.is_file() => Ok(()),
        _ => draft_for(path).map(drop),
    };
    check().with_context(|| format!("can't write {}", path.display()))?;
    kind.check(path)
}
