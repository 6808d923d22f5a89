//! The scene that is being edited, its file, and its undo history.

use std::path::Path;

use crate::scene::{Material, Scene, SceneFile};

const MAX_UNDOS: usize = 200;

pub struct Document {
    /// The file as it was last opened or saved.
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

    /// Whether closing would lose work. Pouring a preset material doesn't count. Nor do the tilt
    /// and the time scale, in a scene that has no file.
    pub fn is_unsaved(&self) -> bool {
        let (saved, mut edited) = (&self.file.scene, self.scene.clone());
        if self.file.path.is_none() {
            (edited.world.tank.tilt, edited.presentation.time_scale) =
                (saved.world.tank.tilt, saved.presentation.time_scale);
        }
        while edited.world.materials.len() > saved.world.materials.len()
            && edited.world.materials.pop_if(|last| Material::presets().contains(last)).is_some()
        {
        }
        edited != *saved || self.is_missing()
    }

    /// Whether its file has been deleted or moved.
    pub fn is_missing(&self) -> bool {
        self.file.path.as_ref().is_some_and(|path| !path.exists())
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

    /// Undoes the edit that led to the refused scene, with no redo. Returns whether there was one.
    pub fn revert_refused(&mut self, refused: &Scene) -> bool {
        self.commit();
        let is_edit = self.scene == *refused && *refused != self.file.scene && self.can_undo();
        if is_edit {
            self.undo();
            self.redos.pop();
        }
        is_edit
    }

    /// Restores an earlier scene. If that undoes the last edit, Redo brings the edit back.
    pub fn revert_to(&mut self, scene: Scene) {
        self.commit();
        if self.undos.last() == Some(&scene) { self.undo() } else { self.scene = scene }
    }

    pub fn redo(&mut self) {
        self.commit();
        if let Some(later) = self.redos.pop() {
            self.undos.push(std::mem::replace(&mut self.committed, later.clone()));
            self.scene = later;
        }
    }

    /// Takes the file's contents after another program has written it. Undo brings back any edits.
    pub fn reload(&mut self, mut file: SceneFile) {
        file.scene.world.order_materials_like(&self.scene.world.materials);
        self.commit();
        self.scene = file.scene.clone();
        self.file = file;
        self.commit();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn playing_is_no_edit() {
        let mut document = Document::new(SceneFile::open("dam-break", &[]).unwrap());
        let scene = &mut document.scene;
        (scene.world.tank.tilt.z, scene.presentation.time_scale) = (9.0, 0.1);
        scene.world.material_index("honey");
        assert!(!document.is_unsaved());
        let played = document.scene.clone();
        document.scene.world.materials[1].viscosity = 3.0;
        assert!(document.is_unsaved());
        document.scene = played.clone();
        document.scene.presentation.look.foam = 0.3;
        assert!(document.is_unsaved());
        (document.scene, document.file.path) = (played, Some("Cargo.toml".into()));
        assert!(document.is_unsaved(), "in a file of the user's, the tilt is theirs");
    }
}
