//! What leaves the program: exports, checkpoints, probe readings, pictures and reports. Checkpoints
//! and readings also come back in, as a [`Start`] and as [`Measurements`].

mod atomic;
mod checkpoint;
mod comparison;
mod export;
mod ffmpeg;
mod frame_folder;
mod measurements;
mod movie;
mod plot;
mod recording;
mod report;
mod start;

use std::path::Path;

pub use atomic::{check_writable, write_atomically};
pub use checkpoint::save_checkpoint;
pub use comparison::Comparison;
pub use export::{Exporter, FolderInUse, Format};
pub use ffmpeg::abandon_videos;
pub use measurements::Measurements;
pub use movie::{Movie, image_format, save_image};
pub use plot::{Chart, Curve, plot};
pub use recording::Recording;
pub use report::{Report, Work};
pub use start::{Start, read_force};

use crate::scene::{Scene, SceneFile};

/// Saves a tuned scene, keeping the comments of the file that it came from.
pub fn save_scene(file: &mut SceneFile, scene: &Scene, path: &Path) -> anyhow::Result<()> {
    file.save(scene, path, |text| write_atomically(path, |out| out.write_all(text.as_bytes())))
}

/// A name as a CSV cell that stays text: a spreadsheet would run one that looks like a formula.
fn text_cell(name: &str) -> String {
    let guard = if name.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    let is_word = name.starts_with(char::is_alphabetic)
        && name.chars().all(|c| c.is_alphanumeric() || "_-.".contains(c))
        && name.parse::<f64>().is_err();
    if is_word { name.into() } else { format!("\"{guard}{}\"", name.replace('"', "\"\"")) }
}
