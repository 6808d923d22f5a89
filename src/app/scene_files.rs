//! The document's files: saving them, reloading them when they change, and keeping a
//! backup of unsaved changes.

use std::path::Path;
use std::time::Instant;

use anyhow::Result;

use super::editor::{self, Autosave, Document, Reloader};
use super::notices::{Notices, Problem};
use super::panel::Dialog;
use super::paths::data_folder;
use super::recent::RecentFiles;
use crate::scene::{Scene, SceneFile};

pub struct SceneFiles {
    pub reloader: Reloader,
    pub autosave: Autosave,
    pub recent: RecentFiles,
}

impl SceneFiles {
    /// Only a live window keeps backups and recent files.
    pub fn new(reloader: Reloader, is_live: bool) -> Self {
        let (autosave, recent) = match data_folder() {
            Ok(folder) if is_live => (
                Autosave::in_folder(folder.join("recovery")),
                RecentFiles::in_file(folder.join("recent.json")),
            ),
            _ => Default::default(),
        };
        Self { reloader, autosave, recent }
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

    pub fn save(
        &mut self,
        document: &mut Document,
        path: &Path,
        notices: &mut Notices,
    ) -> Result<()> {
        if document.file.has_changed_on_disk() && !self.reloader.has_conflict() {
            // Some file systems send no notification of a change.
            self.reloader.reload_scene(document, notices);
        }
        editor::save(document, path)?;
        self.recent.add(path);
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
