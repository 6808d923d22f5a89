//! The scene that is being edited, its file, and its undo history.

use std::path::Path;

use crate::scene::{Scene, SceneFile};

const MAX_UNDOS: usize = 200;

pub struct Document {
    /// As it was last opened or saved.
    pub file: SceneFile,
    pub scene: Scene,
    /// The scene before the edit that is under way, such as a drag.
    committed: Scene,
    undos: Vec<Scene>,
    redos: Vec<Scene>,
}

impl Document {
    pub fn new(file: SceneFile) -> Self {
        Self {
            scene: file.scene.clone(),
            committed: file.scene.clone(),
            file,
            undos: Vec::new(),
            redos: Vec::new(),
        }
    }

    pub fn is_unsaved(&self) -> bool {
        self.scene != self.file.scene
    }

    /// The file's name without its folder and extension.
    pub fn name(&self) -> String {
        Path::new(&self.file.name).file_stem().unwrap_or_default().to_string_lossy().into()
    }

    /// Ends an edit: all that has changed since the last call is one step to undo.
    pub fn commit(&mut self) {
        if self.scene != self.committed {
            if self.undos.len() == MAX_UNDOS {
                self.undos.remove(0);
            }
            self.undos.push(std::mem::replace(&mut self.committed, self.scene.clone()));
            self.redos.clear();
        }
    }

    pub fn can_undo(&self) -> bool {
        !self.undos.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.redos.is_empty()
    }

    pub fn undo(&mut self) {
        self.commit();
        if let Some(earlier) = self.undos.pop() {
            self.redos.push(std::mem::replace(&mut self.committed, earlier.clone()));
            self.scene = earlier;
        }
    }

    pub fn redo(&mut self) {
        self.commit();
        if let Some(later) = self.redos.pop() {
            self.undos.push(std::mem::replace(&mut self.committed, later.clone()));
            self.scene = later;
        }
    }

    /// Follows the file after something else has written it. Undo brings back any edits.
    pub fn reload(&mut self, mut file: SceneFile) {
        file.scene.order_materials_like(&self.scene.materials);
        self.commit();
        self.scene = file.scene.clone();
        self.file = file;
        self.commit();
    }
}
