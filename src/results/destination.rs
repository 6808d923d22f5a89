//! The destination of a text output: a file, or standard output if the user gives `-`.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::files::atomic::write_atomically;

#[derive(Clone, Debug, PartialEq)]
pub enum Destination {
    StandardOutput,
    File(PathBuf),
}

impl From<OsString> for Destination {
    fn from(typed: OsString) -> Self {
        if typed == "-" { Self::StandardOutput } else { Self::File(typed.into()) }
    }
}

impl Destination {
    pub fn file(&self) -> Option<&Path> {
        match self {
            Self::StandardOutput => None,
            Self::File(path) => Some(path),
        }
    }

    /// Returns an error for a closed pipe or a full disk, where `print!` would panic.
    pub fn write(&self, text: &str) -> Result<()> {
        match self {
            Self::File(path) => write_atomically(path, |out| out.write_all(text.as_bytes())),
            Self::StandardOutput => {
                let mut output = io::stdout().lock();
                (output.write_all(text.as_bytes()).and_then(|()| output.flush()))
                    .context("can't write to standard output")
            }
        }
    }

    /// Whether this is a regular file, which can be rewritten, unlike a pipe or a device.
    pub fn is_plain_file(&self) -> bool {
        self.file().is_some_and(|path| path.is_file() || !path.exists())
    }
}
