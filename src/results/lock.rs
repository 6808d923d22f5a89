//! A lock file, by which one process says that something is in its use.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use same_file::Handle;

/// The lock is the system's, so it ends with its process. The file goes when this is dropped, so one
/// that is there and not locked tells of a kill.
pub struct Lock {
    path: Option<PathBuf>,
    _file: Handle,
}

impl Lock {
    /// `None` if another process has it.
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
            // A process that has just ended may have deleted the file that was opened.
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

    /// The hidden file that stands for this one.
    pub fn path_beside(file: &Path) -> PathBuf {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        file.with_file_name(format!(".millrace-{name}.lock"))
    }

    /// Whether the process that took it ended without giving it up.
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
