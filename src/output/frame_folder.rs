//! A folder of numbered frames, which one run at a time may write into.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use same_file::Handle;

/// The lock is the system's, so it ends with its process, even if a kill leaves the file behind.
pub struct FrameFolder {
    path: PathBuf,
    lock_path: PathBuf,
    _lock: Handle,
}

impl FrameFolder {
    /// Makes the folder and locks it. Frames of another `kind` have a lock of their own.
    pub fn lock(path: &Path, kind: &str) -> Result<Self> {
        fs::create_dir_all(path)
            .with_context(|| format!("can't make the folder {}", path.display()))?;
        let lock_path = path.join(format!(".millrace-{kind}.lock"));
        let cant_write = || format!("can't write into {}", path.display());
        loop {
            let file = File::options().append(true).read(true).create(true).open(&lock_path);
            let file = file.with_context(cant_write)?;
            let locked = file.try_lock();
            ensure!(
                !matches!(locked, Err(TryLockError::WouldBlock)),
                "another run is writing frames into {}. Wait for it, or choose another folder",
                path.display()
            );
            if let Err(error) = locked {
                tracing::warn!("can't lock {} against other runs: {error}", path.display());
            }
            // A run that has just ended may have deleted the file that was opened.
            let lock = Handle::from_file(file).with_context(cant_write)?;
            match Handle::from_path(&lock_path) {
                Ok(named) if named == lock => {
                    return Ok(Self { path: path.into(), lock_path, _lock: lock });
                }
                Err(error) if error.kind() != io::ErrorKind::NotFound => {
                    return Err(error).with_context(cant_write);
                }
                _ => {}
            }
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl Drop for FrameFolder {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.lock_path);
    }
}
