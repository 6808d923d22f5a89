//! How a command ends: with a result, or with the caller to blame.

use anyhow::Result;

use crate::output::Destination;

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct WrongCall(String);

/// An error in the arguments that the parser could not see.
pub fn wrong_call(message: impl Into<String>) -> anyhow::Error {
    WrongCall(message.into()).into()
}

/// Writes a result to standard output.
pub fn print(text: &str) -> Result<()> {
    Destination::StandardOutput.write(text)
}
