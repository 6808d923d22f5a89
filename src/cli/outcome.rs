//! How a command ends: with a result, or with the caller to blame.

use anyhow::Result;

use crate::results::Destination;
use crate::{output, scene};

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct WrongCall(String);

/// An error in the arguments that the parser could not see.
pub fn wrong_call(message: impl Into<String>) -> anyhow::Error {
    WrongCall(message.into()).into()
}

/// Whether the arguments are to blame. A `--set` that breaks a sound scene counts as one of them.
pub fn is_wrong_call(error: &anyhow::Error) -> bool {
    error.is::<WrongCall>()
        || matches!(error.downcast_ref(), Some(scene::Error::Setting(_)))
        || matches!(error.downcast_ref(), Some(output::Error::Scene(scene::Error::Setting(_))))
}

/// Writes a result to standard output.
pub fn print(text: &str) -> Result<()> {
    Destination::StandardOutput.write(text)
}
