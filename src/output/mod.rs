//! What leaves the program: exports, checkpoints, probe readings, pictures and reports. Checkpoints
//! and readings also come back in, as a [`Start`] and as [`Measurements`].

mod atomic;
mod checkpoint;
mod comparison;
mod consent;
mod destination;
mod earlier_table;
mod envelope;
mod export;
mod ffmpeg;
mod frame_folder;
mod growing;
mod kind;
mod ledger;
mod lock;
mod movie;
mod plot;
mod probe_plot;
mod probe_table;
mod readings;
mod report;
mod start;

use std::path::Path;

pub use atomic::{check_writable, path_for_part, unused_path, write_atomically};
pub use checkpoint::{Bookmark, CheckpointSummary, save_checkpoint};
pub use comparison::Comparison;
pub use consent::MayReplace;
pub use destination::Destination;
pub use earlier_table::{EarlierTable, Extent};
pub use export::{ExportRequest, Exporter, FolderInUse, Format};
pub use ffmpeg::abandon_videos;
pub use kind::FileKind;
pub use ledger::ledger_to_json;
pub use lock::Lock;
pub use movie::{Movie, image_format, save_image, save_light};
pub use plot::{Chart, Curve, plot};
pub use probe_plot::ProbePlot;
pub use probe_table::ProbeTable;
pub use readings::Readings;
pub use report::{Report, Work};
pub use start::{Start, read_force};

use crate::scene::{Scene, SceneFile};

/// Saves a tuned scene, keeping the comments of the file that it came from.
pub fn save_scene(file: &mut SceneFile, scene: &Scene, path: &Path) -> anyhow::Result<()> {
    FileKind::Scene.check(path)?;
    file.save(scene, path, |text| write_atomically(path, |out| out.write_all(text.as_bytes())))
}
