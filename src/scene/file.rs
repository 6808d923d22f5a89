//! A scene together with the text that it was read from, and where that lives.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};

use super::formats::toml::Setting;
use super::formats::{splishsplash, toml};
use super::{BUILT_IN, Error, Files, Location, Scene, warnings};
use crate::files::input::{self, MAX_TEXT_BYTES};

/// A scene, together with the text that it was read from. A checkpoint that is given one keeps the
/// text's comments and layout.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SceneFile {
    /// The scene, with any settings applied.
    pub scene: Scene,
    /// The scene before the settings, if there were any and it had no mistake.
    pub before_settings: Option<Scene>,
    /// The built-in name, or the path as it was given.
    pub name: String,
    /// TOML that gives `scene`, with any settings written in.
    pub(crate) text: String,
    /// Where Save would write. `None` unless it came from a TOML file.
    pub(crate) path: Option<PathBuf>,
    /// The CRC-32 of the text that `path` had when it was read or written.
    checksum: Option<u32>,
    /// The files that `text` names.
    pub(super) files: Files,
}

impl SceneFile {
    /// As [`Scene::load`], and then applies the settings in their order.
    pub fn open(source: impl AsRef<Path>, settings: &[Setting]) -> Result<Self, Error> {
        Self::read(source.as_ref(), settings)
            .map_err(|error| error.downcast().unwrap_or_else(Error::file))
    }

    fn read(source: &Path, settings: &[Setting]) -> Result<Self> {
        let name = source.to_string_lossy();
        let built_in = BUILT_IN.iter().find(|scene| scene.name == name);
        if let Some(built_in) = built_in.filter(|_| !source.is_file()) {
            return Ok(Self::from_text(&name, built_in.text, &mut Files::default(), settings)?);
        }
        if !source.exists() && source.extension().is_none() && source.components().count() == 1 {
            let nearest = input::nearest(&name, BUILT_IN.iter().map(|scene| scene.name));
            bail!(
                "`{name}` is neither a file nor a built-in scene; the nearest is `{}`, and \
                 `millrace scenes` lists them all",
                nearest.unwrap_or_default()
            );
        }
        if input::extension(source) == "checkpoint" {
            bail!("{name} is a checkpoint, and not a scene: open it with `Checkpoint::open`");
        }
        let text = input::read_text(source, "scene", MAX_TEXT_BYTES)?;
        if input::extension(source) == "json" || text.trim_start().starts_with('{') {
            return Self::from_json(source, &text, settings);
        }
        let mut files = Files::in_folder(folder_of(source));
        let file = Self::from_text(&name, &text, &mut files, settings)?;
        Ok(Self {
            path: Some(source.into()),
            checksum: Some(crc32fast::hash(text.as_bytes())),
            ..file
        })
    }

    /// An empty tank.
    pub(crate) fn blank() -> Result<Self> {
        let text = "version = 1\n\n[tank]\nsize = [2, 1.2, 1]\n";
        Ok(Self::from_text("untitled", text, &mut Files::default(), &[])?)
    }

    /// For a scene that came from no file.
    pub(crate) fn of(scene: &Scene) -> Result<Self> {
        Self::in_folder(scene, Path::new(""))
    }

    /// The same, with its files named from this folder.
    pub(super) fn in_folder(scene: &Scene, folder: &Path) -> Result<Self> {
        let mut file = Self::blank()?;
        file.text = file.text_for(scene)?;
        (file.scene, file.files) = (scene.clone(), files_of(scene, folder, &|it| it.name.into()));
        Ok(file)
    }

    /// The scene that the text gives once these settings are written in.
    pub(super) fn scene_with(&self, settings: &[Setting]) -> Result<Scene> {
        Ok(change(&self.text, &mut self.files.clone(), settings)?.0)
    }

    /// Opens a SPlisHSPlasH scene, whatever its name.
    pub(crate) fn import(path: &Path, settings: &[Setting]) -> Result<Self> {
        Self::from_json(path, &input::read_text(path, "scene", MAX_TEXT_BYTES)?, settings)
    }

    fn from_json(path: &Path, json: &str, settings: &[Setting]) -> Result<Self> {
        let (name, mut files) = (path.to_string_lossy(), Files::default());
        let imported = splishsplash::import(json, folder_of(path), &mut files)
            .with_context(|| format!("can't import {name}"))?;
        for note in imported.notes {
            tracing::info!("{note}");
        }
        Ok(Self::from_text(&name, &imported.text, &mut files, settings)?)
    }

    pub(crate) fn from_text(
        name: &str,
        text: &str,
        files: &mut Files,
        settings: &[Setting],
    ) -> Result<Self, Error> {
        let as_written =
            toml::read(text, files).map_err(|mistake| Error::File(mistake.located(name, text)));
        let before_settings = as_written.as_ref().ok().filter(|_| !settings.is_empty()).cloned();
        let (scene, text) = if settings.is_empty() {
            (as_written?, text.into())
        } else {
            // A setting may mend the file, but is never blamed for the file's own mistake.
            change(text, files, settings).map_err(|error| {
                as_written.err().unwrap_or_else(|| Error::Setting(format!("{error:#}")))
            })?
        };
        for warning in warnings::warnings(&scene) {
            tracing::warn!("{name}: {warning}");
        }
        for decision in warnings::decisions(&scene) {
            tracing::info!("{name}: {decision}");
        }
        Setting::warn_of_unused(settings, before_settings.as_ref(), &scene);
        Ok(Self {
            scene,
            before_settings,
            text,
            name: name.into(),
            path: None,
            checksum: None,
            files: files.clone(),
        })
    }

    /// The folder from which the text names its files.
    pub(crate) fn folder(&self) -> &Path {
        self.files.folder()
    }

    /// The meshes and tables that the scene was made from.
    pub(crate) fn named_paths(&self) -> impl Iterator<Item = &Path> {
        let tables = self.scene.tables().filter_map(|table| table.path.as_deref());
        self.scene
            .world
            .models()
            .flat_map(|model| &model.inputs)
            .map(PathBuf::as_path)
            .chain(tables)
    }

    /// Every file that the scene names: meshes, tables and a panorama.
    pub fn inputs(&self) -> impl Iterator<Item = &Path> {
        let panorama = self.scene.presentation.look.panorama.as_ref();
        self.named_paths().chain(panorama.map(|it| it.path.as_path()))
    }

    /// This file's text, changed no more than it takes to give `scene`.
    pub(crate) fn text_for(&self, scene: &Scene) -> Result<String> {
        self.rewritten(scene, &|file| file.name.into())
    }

    /// The same with every path whole, for a copy that is kept away from the user's folders.
    pub(crate) fn text_for_anywhere(&self, scene: &Scene) -> Result<String> {
        self.rewritten(scene, &|file| file.name_from_anywhere())
    }

    /// Of the text that its file had when it was read or saved.
    pub(crate) fn checksum(&self) -> Option<u32> {
        self.checksum
    }

    /// Whether something else has written other text to its file since it was read or saved.
    pub(crate) fn has_changed_on_disk(&self) -> bool {
        let text =
            self.path.as_ref().and_then(|it| input::read_text(it, "scene", MAX_TEXT_BYTES).ok());
        text.is_some_and(|text| Some(crc32fast::hash(text.as_bytes())) != self.checksum)
    }

    /// The files that it names which came in a checkpoint, and are not beside it.
    pub(crate) fn missing_files(&self) -> Vec<&str> {
        let models = self.scene.world.models().map(|it| Location::from(&**it));
        let named = models.chain(self.scene.tables().map(|it| Location::from(&**it)));
        let is_missing = |it: &Location| {
            it.path.is_none()
                && !it.name.starts_with("builtin:")
                && !input::find(it.name, self.files.folder()).exists()
        };
        named.filter(is_missing).map(|it| it.name).collect()
    }

    /// Becomes `scene`, in a file at `path` that `write` is given the text for. Other files are named so
    /// that they are found from there.
    pub(crate) fn save(
        &mut self,
        scene: &Scene,
        path: &Path,
        write: impl FnOnce(&str) -> Result<()>,
    ) -> Result<()> {
        let folder = folder_of(path);
        let name_of = |file: Location| {
            let name = file.name_from(folder);
            // A whole path that the user has typed, to somewhere else, is meant to be one.
            let is_typed = Path::new(file.name).is_absolute() && self.text.contains(file.name);
            if is_typed && name.starts_with("..") { file.name.into() } else { name }
        };
        let text = self.rewritten(scene, &name_of)?;
        let mut files = files_of(scene, folder, &name_of);
        toml::read(&text, &mut files)
            .map_err(|mistake| anyhow!("the file would not open again: {}", mistake.cause))?;
        write(&text)?;
        let name = path.to_string_lossy().into();
        *self = Self {
            scene: scene.clone(),
            before_settings: None,
            checksum: Some(crc32fast::hash(text.as_bytes())),
            text,
            name,
            path: Some(path.into()),
            files,
        };
        Ok(())
    }

    fn rewritten(&self, scene: &Scene, name_of: &dyn Fn(Location) -> String) -> Result<String> {
        let written = toml::read(&self.text, &mut self.files.clone())
            .map_err(|mistake| anyhow!(mistake.located(&self.name, &self.text)))?;
        let mut scene = scene.clone();
        scene.presentation.look.panorama.iter_mut().for_each(|it| it.name = name_of(it.location()));
        toml::write(&self.text, &written, &scene, name_of)
    }
}

/// Stands in for the files that a scene names, under the names that `name_of` gives them.
fn files_of(scene: &Scene, folder: &Path, name_of: &dyn Fn(Location) -> String) -> Files {
    let mut files = Files::in_folder(folder);
    for model in scene.world.models() {
        files.add_model(name_of((&**model).into()), model.clone());
    }
    for table in scene.tables() {
        files.tables.insert(name_of((&**table).into()), table.clone());
    }
    files
}

fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(Path::new(""))
}

pub(super) fn change(
    text: &str,
    files: &mut Files,
    settings: &[Setting],
) -> Result<(Scene, String)> {
    let text = Setting::apply_all(settings, text)?;
    let scene = toml::read(&text, files).map_err(|mistake| {
        let typed: Vec<_> = settings.iter().map(Setting::to_string).collect();
        anyhow!("{}: {}", typed.join(" "), mistake.cause)
    })?;
    Ok((scene, text))
}
