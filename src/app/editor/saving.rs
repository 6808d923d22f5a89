//! Saving the document: to the user's file, to a rescue file after a failure, and as a quick save.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::document::Document;
use crate::app::paths::data_folder;
use crate::app::solver_thread::Task;
use crate::files::atomic::{unused_path, write_atomically};
use crate::results::FileKind;
use crate::scene::Scene;

pub fn save(document: &mut Document, path: &Path) -> Result<()> {
    let real = |path: &Path| path.canonicalize().ok();
    let is_open_file =
        real(path).is_some() && real(path) == document.file.path.as_deref().and_then(real);
    ensure!(
        !(is_open_file && document.file.has_changed_on_disk()),
        "{} was not saved: it has changed on the disk, and those edits would be lost. Save under \
         another name, or load it first",
        path.display()
    );
    FileKind::Scene.check(path)?;
    let write = |text: &str| write_atomically(path, |out| out.write_all(text.as_bytes()));
    document.file.save(&document.scene, path, write)
}

/// Saves the scene under a new name in the data folder. Returns a message for the user.
pub fn rescue(document: &Document) -> String {
    let saved = data_folder().and_then(|folder| {
        let path = unused_path(&folder, &format!("{}-rescued", document.name()), "toml");
        let text = document.file.text_for_anywhere(&document.scene)?;
        write_atomically(&path, |out| out.write_all(text.as_bytes())).map(|()| path)
    });
    match saved {
        Ok(path) => format!("The scene has been saved as {}", path.display()),
        Err(error) => format!("The scene could not be saved: {error:#}"),
    }
}

#[derive(Default)]
pub struct QuickSave {
    /// The document's scene at its last quick save.
    scene: Option<Scene>,
}

impl QuickSave {
    fn path() -> Result<PathBuf> {
        Ok(data_folder()?.join("quick.checkpoint"))
    }

    pub fn existing_path() -> Result<PathBuf> {
        let path = Self::path()?;
        ensure!(path.exists(), "there is no quick save yet: F5 makes one");
        Ok(path)
    }

    /// Returns the task that makes the solver's thread write the quick save.
    pub fn save(&mut self, document: &Document) -> Result<Task> {
        self.scene = Some(document.scene.clone());
        Ok(Task::Checkpoint { path: Self::path()?, file: document.file.clone().into() })
    }

    /// Restores the scene of the quick save, which has been read, and keeps the document's file and
    /// undo history. Returns false if the quick save is of another document.
    pub fn restore(&self, saved: &Scene, document: &mut Document) -> bool {
        // Another window may have saved since.
        let is_ours = |scene: &&Scene| {
            scene.world.tank == saved.world.tank && scene.world.materials == saved.world.materials
        };
        self.scene.as_ref().filter(is_ours).map(|scene| document.scene = scene.clone()).is_some()
    }
}
