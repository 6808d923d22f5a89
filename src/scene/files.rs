//! The files that a scene names: meshes, and tables for its tracks.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::mesh::Model;
use super::{input, measurements};

/// A table's text, which a checkpoint keeps as it is.
#[derive(Debug, PartialEq)]
pub struct Table {
    /// As the scene spells it.
    pub name: String,
    /// Absolute. `None` if it came in a checkpoint.
    pub path: Option<PathBuf>,
    pub text: String,
}

/// How a scene names a file, and where that is.
#[derive(Clone, Copy)]
pub struct Location<'a> {
    pub name: &'a str,
    pub path: Option<&'a Path>,
}

impl Location<'_> {
    /// How a scene file in `folder` names it: as before if that still finds it.
    pub fn name_from(self, folder: &Path) -> String {
        let real = |path: &Path| std::fs::canonicalize(Path::new(".").join(path)).ok();
        let Some(path) = self.path else { return self.name.into() };
        let path = real(path).unwrap_or_else(|| path.into());
        match real(folder).as_deref().and_then(|folder| path.strip_prefix(folder).ok()) {
            Some(within) if Path::new(self.name).is_absolute() => within.to_string_lossy().into(),
            _ if real(&folder.join(self.name)).as_ref() == Some(&path) => self.name.into(),
            within => within.unwrap_or(&path).to_string_lossy().into(),
        }
    }
}

impl<'a> From<&'a Model> for Location<'a> {
    fn from(model: &'a Model) -> Self {
        Self { name: &model.name, path: model.path.as_deref() }
    }
}

impl<'a> From<&'a Table> for Location<'a> {
    fn from(table: &'a Table) -> Self {
        Self { name: &table.name, path: table.path.as_deref() }
    }
}

/// Finds them, and reads each once. What is put in stands in for the file of its name.
#[derive(Clone, Debug, Default)]
pub struct Files {
    folder: PathBuf,
    pub models: HashMap<String, Arc<Model>>,
    pub tables: HashMap<String, Arc<Table>>,
    /// A checkpoint may hold tables that only an earlier release would take.
    pub are_from_checkpoint: bool,
}

impl Files {
    pub fn in_folder(folder: &Path) -> Self {
        Self { folder: folder.into(), ..Self::default() }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn model(&mut self, name: &str) -> Result<Arc<Model>> {
        if !self.models.contains_key(name) {
            self.models.insert(name.into(), Model::open(name, &self.folder)?.into());
        }
        Ok(self.models[name].clone())
    }

    pub fn table(&mut self, name: &str) -> Result<Arc<Table>> {
        if !self.tables.contains_key(name) {
            let path = input::find(name, &self.folder);
            let text = input::read_text(&path, "table", measurements::MAX_BYTES)?;
            let table = Table { name: name.into(), path: Some(std::path::absolute(path)?), text };
            self.tables.insert(name.into(), table.into());
        }
        Ok(self.tables[name].clone())
    }
}
