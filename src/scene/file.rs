//! A scene together with the text that it was read from, and where that lives.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};

use super::input::{self, MAX_TEXT_BYTES};
use super::mesh::Models;
use super::{BUILT_IN, Model, Scene, Setting, toml};

#[derive(Clone, Debug)]
pub struct SceneFile {
    pub scene: Scene,
    /// TOML that gives `scene`, with any `--set` written in.
    pub text: String,
    /// The built-in name, or the path as it was typed.
    pub name: String,
    /// Where Save would write. `None` unless it came from a TOML file.
    pub path: Option<PathBuf>,
    /// Those that `text` names.
    models: Models,
}

/// The scene is sound, and `--set` broke it.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct BadSetting(String);

impl Scene {
    /// Reads TOML. Meshes are looked for from the current folder.
    pub fn parse(text: &str) -> Result<Self> {
        Ok(SceneFile::from_text("scene", text, &mut Models::default(), &[])?.scene)
    }
}

impl SceneFile {
    /// Opens a file or, if there is none of that name, a built-in scene.
    pub fn open(source: &Path, settings: &[Setting]) -> Result<Self> {
        let name = source.to_string_lossy();
        let built_in = BUILT_IN.iter().find(|scene| scene.name == name);
        if let Some(built_in) = built_in.filter(|_| !source.is_file()) {
            return Self::from_text(&name, built_in.text, &mut Models::default(), settings);
        }
        if !source.exists() && source.extension().is_none() && source.components().count() == 1 {
            let nearest = input::nearest(&name, BUILT_IN.iter().map(|scene| scene.name));
            bail!(
                "`{name}` is neither a file nor a built-in scene; the nearest is `{}`, and \
                 `millrace scenes` lists them all",
                nearest.unwrap_or_default()
            );
        }
        let text = input::read_text(source, "scene", MAX_TEXT_BYTES)?;
        let mut models = Models::in_folder(source.parent().unwrap_or(Path::new("")));
        let file = Self::from_text(&name, &text, &mut models, settings)?;
        Ok(Self { path: Some(source.into()), ..file })
    }

    pub fn from_text(
        name: &str,
        text: &str,
        models: &mut Models,
        settings: &[Setting],
    ) -> Result<Self> {
        let as_written =
            toml::read(text, models).map_err(|mistake| anyhow!(mistake.located(name, text)));
        let (scene, text) = if settings.is_empty() {
            (as_written?, text.into())
        } else {
            // A setting may mend the file, but is never blamed for the file's own mistake.
            change(text, models, settings).map_err(|error| {
                as_written.err().unwrap_or_else(|| BadSetting(format!("{error:#}")).into())
            })?
        };
        for doubt in scene.doubts() {
            tracing::warn!("{name}: {doubt}");
        }
        Ok(Self { scene, text, name: name.into(), path: None, models: models.clone() })
    }

    /// The mesh files that the scene was made from.
    pub fn mesh_paths(&self) -> impl Iterator<Item = &Path> {
        self.scene.models().filter_map(|model| model.path.as_deref())
    }

    /// This file's text, changed no more than it takes to give `scene`.
    pub fn text_for(&self, scene: &Scene) -> Result<String> {
        self.rewritten(scene, &|model| model.name.clone())
    }

    /// Becomes `scene`, in a file at `path` that `write` is given the text for. Meshes are named so
    /// that they are found from there.
    pub fn save(
        &mut self,
        scene: &Scene,
        path: &Path,
        write: impl FnOnce(&str) -> Result<()>,
    ) -> Result<()> {
        let folder = path.parent().unwrap_or(Path::new(""));
        let text = self.rewritten(scene, &|model| model.name_from(folder))?;
        let mut models = Models::in_folder(folder);
        for model in scene.models() {
            models.insert(model.name_from(folder), model.clone());
        }
        toml::read(&text, &mut models)
            .map_err(|mistake| anyhow!("the file would not open again: {}", mistake.cause))?;
        write(&text)?;
        let name = path.to_string_lossy().into();
        *self = Self { scene: scene.clone(), text, name, path: Some(path.into()), models };
        Ok(())
    }

    fn rewritten(&self, scene: &Scene, name_of: &dyn Fn(&Model) -> String) -> Result<String> {
        let written = toml::read(&self.text, &mut self.models.clone())
            .map_err(|mistake| anyhow!(mistake.located(&self.name, &self.text)))?;
        toml::write(&self.text, &written, scene, name_of)
    }
}

fn change(text: &str, models: &mut Models, settings: &[Setting]) -> Result<(Scene, String)> {
    let text = Setting::apply_all(settings, text)?;
    let scene = toml::read(&text, models).map_err(|mistake| {
        let typed: Vec<_> = settings.iter().map(Setting::to_string).collect();
        anyhow!("{}: {}", typed.join(" "), mistake.cause)
    })?;
    Ok((scene, text))
}
