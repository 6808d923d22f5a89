//! The files that a scene names: meshes, and tables for its tracks.

use std::collections::HashMap;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::{Cutout, Model, open_model};
use crate::files::input;
use crate::tables;

/// The text of a table, which a checkpoint stores unchanged.
#[derive(Debug, PartialEq)]
pub struct Table {
    /// The file's name as the scene spells it.
    pub name: String,
    /// The absolute path, or `None` if the table came from a checkpoint.
    pub path: Option<PathBuf>,
    pub text: String,
}

/// A file's name in a scene, and its path on the disk.
#[derive(Clone, Copy)]
pub struct Location<'a> {
    pub name: &'a str,
    pub path: Option<&'a Path>,
}

impl Location<'_> {
    /// The name to write in a scene file in `folder`. It is relative where possible, so that the
    /// two files can be moved together. The existing name is kept if it is relative and still
    /// valid.
    pub fn name_from(self, folder: &Path) -> String {
        let real = |path: &Path| std::fs::canonicalize(Path::new(".").join(path)).ok();
        let Some(path) = self.path else { return self.name.into() };
        let path = real(path).unwrap_or_else(|| path.into());
        if Path::new(self.name).is_relative()
            && real(&folder.join(self.name)).as_ref() == Some(&path)
        {
            return self.name.into();
        }
        // A file that shares only the root with the folder is not part of the same project.
        let is_near = |folder: &PathBuf| {
            folder.ancestors().any(|it| it.parent().is_some() && path.starts_with(it))
        };
        match real(folder).filter(is_near).and_then(|folder| pathdiff::diff_paths(&path, folder)) {
            Some(relative) => relative.to_string_lossy().replace(MAIN_SEPARATOR, "/"),
            None => path.to_string_lossy().into(),
        }
    }

    /// A name that is valid from a scene file in any folder.
    pub fn name_from_anywhere(self) -> String {
        self.path.map_or(self.name.into(), |path| path.to_string_lossy().into())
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

/// Finds a scene's files, and reads each only once. An entry that is inserted beforehand is used in
/// place of the file with its name.
#[derive(Clone, Debug, Default)]
pub struct Files {
    folder: PathBuf,
    /// Each with its name. A raster or a glTF file has one for each cutout.
    models: Vec<(String, Arc<Model>)>,
    pub tables: HashMap<String, Arc<Table>>,
    /// A checkpoint may hold tables that only an earlier release accepts, and these are migrated.
    pub are_from_checkpoint: bool,
}

impl Files {
    pub fn in_folder(folder: &Path) -> Self {
        Self { folder: folder.into(), ..Self::default() }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn add_model(&mut self, name: String, model: Arc<Model>) {
        self.models.push((name, model));
    }

    pub fn model(&mut self, name: &str, cutout: Cutout) -> Result<Arc<Model>> {
        if let Some((_, model)) =
            self.models.iter().find(|(own, model)| own == name && model.cutout() == cutout)
        {
            return Ok(model.clone());
        }
        let model = Arc::new(open_model(name, &self.folder, &cutout)?);
        self.add_model(name.into(), model.clone());
        Ok(model)
    }

    pub fn table(&mut self, name: &str) -> Result<Arc<Table>> {
        if !self.tables.contains_key(name) {
            let path = input::find(name, &self.folder);
            let text = input::read_text(&path, "table", tables::MAX_BYTES)?;
            let table = Table { name: name.into(), path: Some(std::path::absolute(path)?), text };
            self.tables.insert(name.into(), table.into());
        }
        Ok(self.tables[name].clone())
    }
}
