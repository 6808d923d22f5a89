//! What leaves the program: exports, checkpoints, pictures and reports.

mod atomic;
mod report;

use std::path::Path;

use crate::scene::{Scene, SceneFile};

pub use atomic::write_atomically;
pub use report::Report;

/// Saves a tuned scene, keeping the comments of the file that it came from.
pub fn save_scene(file: &mut SceneFile, scene: &Scene, path: &Path) -> anyhow::Result<()> {
    file.save(scene, path, |text| write_atomically(path, |out| out.write_all(text.as_bytes())))
}
