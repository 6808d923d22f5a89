//! Kernels and shaders are built in. While they are being edited, files on disk take their place.

use std::borrow::Cow;
use std::io::{Error, Result};
use std::path::Path;

/// The name to give in errors, and the text: the file's if `folder` has one, or else `built_in`.
pub fn source(
    folder: Option<&Path>,
    name: &str,
    built_in: &'static str,
) -> Result<(String, Cow<'static, str>)> {
    let Some(path) = folder.map(|folder| folder.join(name)).filter(|path| path.is_file()) else {
        return Ok((name.into(), built_in.into()));
    };
    let text = std::fs::read_to_string(&path)
        .map_err(|error| Error::other(format!("can't read {}: {error}", path.display())))?;
    Ok((path.display().to_string(), text.into()))
}
