//! A mesh as its file holds it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};

#[derive(Debug)]
pub struct Model {
    /// As the scene spells it.
    pub name: String,
    /// Absolute. `None` if it is built in, or came in a checkpoint.
    pub path: Option<PathBuf>,
    pub vertices: Vec<[f32; 3]>,
    pub triangles: Vec<[u32; 3]>,
}

impl PartialEq for Model {
    fn eq(&self, other: &Self) -> bool {
        self.vertices == other.vertices && self.triangles == other.triangles
    }
}

impl Model {
    pub fn open(_name: &str, _folder: &Path) -> Result<Self> {
        bail!("meshes are not read yet")
    }
}

/// Finds the models that a scene names, and reads each once.
#[derive(Default)]
pub struct Models {
    folder: PathBuf,
    known: HashMap<String, Arc<Model>>,
}

impl Models {
    pub fn in_folder(folder: &Path) -> Self {
        Self { folder: folder.into(), known: HashMap::new() }
    }

    pub fn get(&mut self, name: &str) -> Result<Arc<Model>> {
        if !self.known.contains_key(name) {
            self.known.insert(name.into(), Model::open(name, &self.folder)?.into());
        }
        Ok(self.known[name].clone())
    }
}
