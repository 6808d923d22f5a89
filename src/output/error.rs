//! Why a checkpoint can't be saved or opened.

use crate::{scene, sim};

/// The result of saving or opening a checkpoint.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a checkpoint can't be saved or opened.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The file is missing, damaged, too large or of a later version. The message names it and the cause.
    #[error("{0}")]
    Read(String),
    /// The file can't be written, or holds something other than a checkpoint. It is left as it was.
    #[error("{0}")]
    Write(String),
    /// The checkpoint's scene has a mistake, or a setting doesn't suit it.
    #[error(transparent)]
    Scene(#[from] scene::Error),
    /// The simulation's state can't be read from the device, or can't follow a setting.
    #[error(transparent)]
    Simulation(#[from] sim::Error),
}

impl Error {
    pub(super) fn read(error: anyhow::Error) -> Self {
        Self::Read(format!("{error:#}"))
    }

    pub(super) fn write(error: anyhow::Error) -> Self {
        Self::Write(format!("{error:#}"))
    }
}
