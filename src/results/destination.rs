//! Where the user sends a text: to a file, or with `-` to standard output.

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

    /// `print!` would panic at a closed pipe or a full disk.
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

    /// Whether what is written stays to be replaced, as it doesn't in a pipe or a device.
    pub fn is_plain_file(&self) -> bool {
        self.file().is_some_and(|path| path.is_file() || !path.exists())
    }
}
