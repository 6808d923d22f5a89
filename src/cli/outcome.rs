//! A command's outcome: printing its result, and telling usage errors from other failures.

use anyhow::Result;

use crate::results::Destination;
use crate::{output, scene};

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct UsageError(String);

/// A usage error that the argument parser could not detect. The program exits with 2.
pub fn wrong_call(message: impl Into<String>) -> anyhow::Error {
    UsageError(message.into()).into()
}

/// Whether this is a usage error. A `--set` that makes a valid scene invalid is one.
pub fn is_wrong_call(error: &anyhow::Error) -> bool {
    error.is::<UsageError>()
        || matches!(error.downcast_ref(), Some(scene::Error::Setting(_)))
        || matches!(error.downcast_ref(), Some(output::Error::Scene(scene::Error::Setting(_))))
}

/// Writes a result to standard output.
pub fn print(text: &str) -> Result<()> {
    Destination::StandardOutput.write(text)
}
