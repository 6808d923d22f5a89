//! The errors of sharing between OpenCL and OpenGL.

use crate::compute;

/// The result of anything in this module.
pub type Result<T> = std::result::Result<T, Error>;

/// What went wrong between OpenCL and OpenGL.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// OpenCL failed by itself.
    #[error(transparent)]
    Compute(#[from] compute::Error),
    /// The calling thread has no current GL context, or another than the one negotiated with.
    #[error("the OpenGL context is not current on this thread")]
    NotCurrent,
    /// [`Sharing::Shared`](super::Sharing::Shared) was asked for, or external memory has failed.
    /// Holds the reason.
    #[error("OpenCL and OpenGL cannot share: {0}")]
    CannotShare(String),
    /// A request that cannot be met. Holds the explanation.
    #[error("{0}")]
    Refused(String),
}

impl Error {
    /// The message, for a sentence that has already said that sharing fails.
    pub(super) fn reason(self) -> String {
        match self {
            Self::CannotShare(reason) => reason,
            other => other.to_string(),
        }
    }
}
