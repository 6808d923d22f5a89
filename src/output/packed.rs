//! A scene and the files that it names, as bytes for another process or machine.

use super::checkpoint::{Checkpoint, take_files};
use super::contents::Contents;
use super::error::{Error, Result};
use crate::scene::SceneFile;
use crate::sim::Sections;

/// The scene's text, meshes and tables, as they are in memory. Scenes that differ give other bytes.
///
/// The bytes are for the same version of Millrace. They hold no panorama, only its path.
pub fn pack(file: &SceneFile) -> Result<Vec<u8>> {
    let (mut sections, mut bytes) = (Sections::default(), Vec::new());
    Checkpoint::contents_of(file).map_err(Error::write)?.put(&mut sections);
    ciborium::into_writer(&sections, &mut bytes).map_err(|error| Error::write(error.into()))?;
    Ok(bytes)
}

/// The scene that [`pack`] was given. Messages call it `name`.
pub fn unpack(name: &str, bytes: &[u8]) -> Result<SceneFile> {
    let read = || {
        let mut contents = Contents::get(&ciborium::from_reader(bytes)?)?;
        anyhow::Ok((take_files(&mut contents)?, contents.scene))
    };
    let (mut files, text) =
        read().map_err(|error| Error::read(error.context("can't unpack the scene")))?;
    Ok(SceneFile::from_text(name, &text, &mut files, &[])?)
}
