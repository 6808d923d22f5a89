//! Decides what an export does with the files already in its folder: continue after them, or
//! replace them.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::formats::Format;
use super::names::ExportFile;
use super::state::ExportState;
use crate::results::consent::MayReplace;
use crate::results::kind::FileKind;
use crate::scene::Method;

const DEFAULT_FPS: f64 = 30.0;
/// Allows for rounding in `k / fps`. It is in seconds, and shorter than the solver's tick.
pub const TIME_TOLERANCE: f64 = 1e-10;

/// The options of an export, and the state that it starts from.
pub struct ExportRequest<'a> {
    pub folder: &'a Path,
    /// If `None`, the format and the rate are those of the resumed export, or else CSV at 30 fps.
    pub format: Option<Format>,
    pub fps: Option<f64>,
    /// The time that the simulation starts or resumes at.
    pub time: f64,
    /// The export's state in the checkpoint that is being resumed.
    pub saved: Option<&'a ExportState>,
    pub may_replace: MayReplace,
}

#[derive(Debug, thiserror::Error)]
#[error("{} holds {what}. Choose another folder", folder.display())]
pub struct FolderInUse {
    folder: PathBuf,
    what: String,
}

pub struct Plan {
    pub state: ExportState,
    pub to_delete: Vec<PathBuf>,
}

impl ExportRequest<'_> {
    /// Checks that the export may write to the folder, without changing anything.
    pub fn check(&self, method: Method) -> Result<()> {
        ensure!(
            self.plan()?.state.format != Format::Vti || !method.is_sph(),
            "--format vti needs the solver \"flip\", and not \"{}\"",
            method.name()
        );
        Ok(())
    }

    pub(super) fn plan(&self) -> Result<Plan> {
        let Self { folder, time, may_replace, .. } = *self;
        // Many a user's own stage has this name, and only a USD export would replace it.
        let stage = FileKind::Export.check(&folder.join(ExportFile::Stage.name()));
        let mut files = files_in(folder)?;
        files.retain(|file| *file != ExportFile::Stage || stage.is_ok());
        let in_use = |what: String| FolderInUse { folder: folder.into(), what };
        let in_folder = self.saved.filter(|saved| !files.is_empty() && holds_export(folder, saved));
        let format = self.format.or(in_folder.map(|it| it.format)).unwrap_or(Format::Csv);
        stage.or_else(|error| if format == Format::Usd { Err(error) } else { Ok(()) })?;
        let fps = self.fps.or(in_folder.map(|it| it.fps)).unwrap_or(DEFAULT_FPS);
        let fresh = ExportState::new(format, fps, ((time - TIME_TOLERANCE) * fps).ceil() as u64);
        let fits = |saved: &&ExportState| {
            // A frame at exactly the checkpoint's time has already been made.
            let made = ((time + TIME_TOLERANCE) * fps).floor() as u64 + 1;
            (saved.format, saved.fps, saved.frames_made()) == (format, fps, made)
        };

        let state = if let Some(saved) = in_folder.filter(fits) {
            let is_from = |file: &ExportFile, first| file.frame().is_some_and(|it| it >= first);
            ensure!(
                may_replace > MayReplace::Nothing
                    || !files.iter().any(|file| is_from(file, saved.frames_made())),
                in_use(format!("frames from after {time} s, where this run resumes"))
            );
            files.retain(|file| match *file {
                ExportFile::Asset(number, _) => number >= saved.assets.len() as u64,
                ExportFile::Poses => saved.poses_length == 0,
                ExportFile::Series(_) => saved.series_length == 0,
                ExportFile::Stage | ExportFile::Manifest => saved.next == saved.first,
                _ => is_from(file, saved.next),
            });
            saved.clone()
        } else {
            let what = match in_folder {
                Some(saved) => {
                    format!("frames with --format {} and --fps {}", saved.format, saved.fps)
                }
                None => format!("{} files of an earlier export", files.len()),
            };
            ensure!(may_replace == MayReplace::Anything || files.is_empty(), in_use(what));
            self.saved.filter(fits).cloned().map_or(fresh, ExportState::in_empty_folder)
        };
        let to_delete = Vec::from_iter(files.iter().map(|file| folder.join(file.name())));
        to_delete.iter().try_for_each(|path| FileKind::Export.check(path))?;
        Ok(Plan { state, to_delete })
    }
}

/// Whether the folder holds the export that `saved` came from.
fn holds_export(folder: &Path, saved: &ExportState) -> bool {
    let path = |file: ExportFile| folder.join(file.name());
    let has_bytes = |file, length| fs::metadata(path(file)).map_or(0, |it| it.len()) >= length;
    let last = saved.next.checked_sub(1).map(|number| ExportFile::Frame(number, saved.format));
    let checksum = last.and_then(|it| fs::read(path(it)).ok()).map(|it| crc32fast::hash(&it));
    checksum == saved.last_checksum
        && has_bytes(ExportFile::Poses, saved.poses_length)
        && has_bytes(ExportFile::Series(saved.format), saved.series_length)
}

fn files_in(folder: &Path) -> Result<Vec<ExportFile>> {
    if !folder.exists() {
        return Ok(Vec::new());
    }
    let entries = fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let entries = entries.with_context(|| format!("can't export into {}", folder.display()))?;
    Ok(entries.iter().filter_map(|entry| ExportFile::named(entry.file_name().to_str()?)).collect())
}
