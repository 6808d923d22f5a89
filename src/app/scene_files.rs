//! The document's files: opening and saving them, reloading them when they change, and keeping a
//! backup of unsaved changes.

use std::path::Path;
use std::time::Instant;

use anyhow::Result;

use super::editor::{self, Autosave, Document, Reloader};
use super::notices::{Notices, Problem};
use super::panel::Dialog;
use super::paths::data_folder;
use crate::files::input;
use crate::results::Start;
use crate::scene::{BUILT_IN, Camera, Model, Scene, SceneFile};
use crate::sim::spacing_for;

/// Whether opening this file adds a mesh or terrain to the scene. Other files replace the scene.
pub fn is_mesh(path: &Path) -> bool {
    matches!(&*input::extension(path), "glb" | "gltf" | "obj" | "stl" | "ply")
        || Model::is_grid(path)
}

pub struct SceneFiles {
    pub reloader: Reloader,
    pub autosave: Autosave,
    /// `--particles`, which applies to every built-in scene that is opened.
    particles: Option<usize>,
}

impl SceneFiles {
    /// Only a live window keeps backups. A scripted one neither writes nor offers them.
    pub fn new(reloader: Reloader, particles: Option<usize>, is_live: bool) -> Self {
        let autosave = match data_folder() {
            Ok(folder) if is_live => Autosave::in_folder(folder.join("recovery")),
            _ => Autosave::default(),
        };
        Self { reloader, autosave, particles }
    }

    /// Reads a scene file, a checkpoint or a built-in scene.
    pub fn open(&self, source: &Path, notices: &mut Notices) -> Result<Start> {
        let mut start = Start::open(source, &[])?;
        let is_built_in = !source.is_file() && BUILT_IN.iter().any(|scene| source == scene.name);
        if let Some(count) = self.particles.filter(|_| is_built_in) {
            start.file.scene.solver.spacing = Some(spacing_for(&start.file.scene, count));
        }
        start.checkpoint.iter().for_each(|it| it.warn_of_another_force(self.reloader.code()));
        notices.inform(format!("Opened {}", start.file.name));
        Ok(start)
    }

    /// Reads the backup that is on offer, if any: the original file, and the scene as it was edited.
    pub fn recover(&mut self, notices: &mut Notices) -> Result<Option<(SceneFile, Scene)>> {
        let Some(offered) = &self.autosave.offered else { return Ok(None) };
        let (file, scene) = offered.open().inspect_err(|_| self.autosave.offered = None)?;
        let hint = if file.path.is_none() { ". Save will ask for a name" } else { "" };
        notices.inform(format!("Recovered your changes to {}{hint}", file.name));
        self.autosave.adopt_offer();
        Ok(Some((file, scene)))
    }

    /// Saves the document. `view` becomes the camera of a scene that has none.
    pub fn save(
        &mut self,
        document: &mut Document,
        path: &Path,
        view: impl FnOnce(&Scene) -> Option<Camera>,
        notices: &mut Notices,
    ) -> Result<()> {
        if document.file.has_changed_on_disk() && !self.reloader.has_conflict() {
            // Some file systems send no notification of a change.
            self.reloader.reload_scene(document, false, notices);
        }
        editor::save(document, path, view(&document.scene))?;
        self.reloader.switch_to(&document.file, notices);
        notices.inform(format!("Saved {}", path.display()));
        if let missing @ [_, ..] = &document.file.missing_files()[..] {
            let message = format!(
                "The saved scene uses files that exist only in the checkpoint. Put these beside \
                 the scene before you open it again: {}",
                missing.join(", ")
            );
            notices.warn(Problem::Action, message);
        }
        Ok(())
    }

    /// Keeps the backup of unsaved changes up to date.
    pub fn back_up(&mut self, document: &Document, notices: &mut Notices) {
        if let Err(error) = self.autosave.follow(document) {
            notices.warn(Problem::Action, format!("can't back up the unsaved changes: {error:#}"));
        }
    }

    /// When the next reload or backup is due.
    pub fn due(&self) -> Option<Instant> {
        self.reloader.due().into_iter().chain(self.autosave.due()).min()
    }

    /// The question that the user has yet to answer about a backup or a file that has changed.
    pub fn pending_dialog(&self) -> Option<Dialog> {
        let offer = self.autosave.offered.as_ref().map(|it| Dialog::Recover { name: it.name() });
        offer.or(self.reloader.has_conflict().then_some(Dialog::Conflict))
    }
}
