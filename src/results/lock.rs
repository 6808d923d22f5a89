//! A lock file, which shows that a process is using a file or a folder.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use same_file::Handle;

/// The operating system releases the lock when its process ends. Dropping this deletes the file, so
/// a file that exists but isn't locked means that its process was killed.
pub struct Lock {
    path: Option<PathBuf>,
    _file: Handle,
}

impl Lock {
    /// Returns `None` if another process holds the lock.
    pub fn take(path: &Path) -> io::Result<Option<Self>> {
        loop {
            let file = File::options().append(true).read(true).create(true).open(path)?;
            match file.try_lock() {
                Ok(()) => {}
                Err(TryLockError::WouldBlock) => return Ok(None),
                Err(error) => {
                    tracing::warn!("can't lock {} against other runs: {error}", path.display())
                }
            }
            // The previous holder may have deleted the file since it was opened here.
            let file = Handle::from_file(file)?;
            match Handle::from_path(path) {
                Ok(named) if named == file => {
                    return Ok(Some(Self { path: Some(path.into()), _file: file }));
                }
                Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
                _ => {}
            }
        }
    }

    /// The path of the hidden lock file for `file`.
    pub fn path_beside(file: &Path) -> PathBuf {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        file.with_file_name(format!(".millrace-{name}.lock"))
    }

    /// Whether the process that took the lock ended without deleting the file.
    pub fn is_abandoned(path: &Path) -> bool {
        File::open(path).is_ok_and(|file| file.try_lock_shared().is_ok())
    }

    /// Leaves the file behind, as a kill would.
    pub fn abandon(mut self) {
        self.path = None;
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        let _ = self.path.take().map(fs::remove_file);
    }
}
