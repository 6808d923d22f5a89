//! Errors that name the call, its code and what was being done.

use std::fmt::Display;

use opencl3::error_codes::{ClError, error_text};

/// The result of anything that talks to OpenCL.
pub type Result<T> = std::result::Result<T, Error>;

/// What went wrong in OpenCL.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There is no loader, or no driver behind it.
    #[error("no OpenCL driver is installed.\n{}", super::advice::installation_advice())]
    NoOpenCl,
    /// No usable device fits what was asked for. Holds the explanation.
    #[error("{0}")]
    NoDevice(String),
    /// An OpenCL function returned an error code.
    #[error("{call} failed with {} ({code}) while {doing}", code_name(*code))]
    #[non_exhaustive]
    Call {
        /// The function.
        call: &'static str,
        /// Its error code, which may be one that no header names.
        code: i32,
        /// What it was called for.
        doing: String,
    },
    /// A program did not compile.
    #[error("the OpenCL kernels did not build:\n{log}")]
    #[non_exhaustive]
    Build {
        /// The compiler's messages, with the files and lines of the [`Source`](super::Source)s.
        log: String,
    },
    /// A request that was refused before it reached the driver. Holds the explanation.
    #[error("{0}")]
    Refused(String),
}

fn code_name(code: i32) -> &'static str {
    match error_text(code) {
        "UNKNOWN_ERROR" => "an error that no header names",
        name => name,
    }
}

impl Error {
    pub(crate) fn call(call: &'static str, code: i32, doing: impl Display) -> Self {
        Self::Call { call, code, doing: doing.to_string() }
    }
}

/// Turns a bare error code into an [`Error::Call`].
pub(crate) trait Doing<T> {
    fn doing(self, call: &'static str, doing: impl Display) -> Result<T>;
}

impl<T, E: Into<ClError>> Doing<T> for std::result::Result<T, E> {
    fn doing(self, call: &'static str, doing: impl Display) -> Result<T> {
        self.map_err(|code| Error::call(call, code.into().0, doing))
    }
}

/// Releases fail once a device is lost, and a panic in `drop` would hide the error that says so.
pub(crate) fn log_failed_release(result: Result<()>) {
    if let Err(error) = result {
        tracing::debug!("{error}");
    }
}
