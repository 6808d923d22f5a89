//! Why a picture can't be drawn.

use crate::{compute, interop, sim};

/// The result of drawing a picture.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a picture can't be drawn.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A call had an argument that makes no sense, or a size that OpenGL can't draw.
    #[error("{0}")]
    BadCall(String),
    /// OpenGL failed, the tracer didn't build, or the look's panorama can't be read. The message says which.
    #[error("{0}")]
    Draw(String),
    /// The simulation's state can't be read.
    #[error(transparent)]
    Simulation(#[from] sim::Error),
    /// The GL context is not current, or an object can't be passed between OpenCL and OpenGL.
    #[error(transparent)]
    Interop(#[from] interop::Error),
    /// OpenCL failed.
    #[error(transparent)]
    Device(#[from] compute::Error),
}

impl Error {
    /// Recovers the typed cause of an internal error, if it has one.
    pub(super) fn of(error: anyhow::Error) -> Self {
        (error.downcast::<Self>())
            .or_else(|error| error.downcast().map(Self::Simulation))
            .or_else(|error| error.downcast().map(Self::Interop))
            .or_else(|error| error.downcast().map(Self::Device))
            .unwrap_or_else(|error| Self::Draw(format!("{error:#}")))
    }
}
