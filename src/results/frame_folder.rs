//! A folder of numbered frames, which one run at a time may write into.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::lock::Lock;

pub struct FrameFolder {
    path: PathBuf,
    _lock: Lock,
}

impl FrameFolder {
    /// Creates the folder and locks it. Each `kind` of frames has its own lock.
    pub fn lock(path: &Path, kind: &str) -> Result<Self> {
        let name = path.display();
        fs::create_dir_all(path).with_context(|| format!("can't make the folder {name}"))?;
        let lock = Lock::take(&Lock::path_beside(&path.join(kind)))
            .with_context(|| format!("can't write into {name}"))?
            .with_context(|| {
                format!(
                    "another run is writing frames into {name}. Wait for it, or choose another folder"
                )
            })?;
        Ok(Self { path: path.into(), _lock: lock })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }
}
