//! Reading and changing a scene file by its keys, as a script does.

use super::file::change;
use super::formats::toml::{self, Setting};
use super::{Error, Files, Result, Scene, SceneFile, Target};

impl SceneFile {
    /// As [`Scene::parse`], and keeps the text.
    pub fn parse(text: &str) -> Result<Self> {
        Self::from_text("scene", text, &mut Files::default(), &[])
    }

    /// Writes the text for a scene that came from no file.
    pub fn from_scene(scene: &Scene) -> Result<Self> {
        let mut file = Self::of(scene).map_err(Error::file)?;
        file.name = "scene".into();
        Ok(file)
    }

    /// TOML that gives the scene, with any settings written in.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The value of a key as TOML, which is its default if the text doesn't give it. It is `None` for a
    /// key that is left out and has no default.
    pub fn get(&self, key: &str) -> Result<Option<String>> {
        toml::get(&self.scene, &self.text, key)
    }

    /// Changes keys in the text and in the scene, to the same effect as giving them all to `--set`. It
    /// also takes one component of a vector that the text leaves out. After an error both are as they were.
    pub fn set(&mut self, values: &[(String, String)]) -> Result<()> {
        let defaults = values.iter().filter_map(|(key, _)| self.unwritten_vector(key));
        let pairs = defaults.chain(values.iter().cloned());
        let settings: Vec<Setting> =
            pairs.map(|(key, value)| format!("{key}={value}").parse()).collect::<Result<_>>()?;
        let mut files = self.files.clone();
        let (scene, text) = change(&self.text, &mut files, &settings)
            .map_err(|error| Error::Setting(format!("{error:#}")))?;
        let known = self.scene.warnings();
        for warning in scene.warnings().iter().filter(|it| !known.contains(it)) {
            tracing::warn!("{}: {warning}", self.name);
        }
        Setting::warn_of_unused(&settings, Some(&self.scene), &scene);
        (self.scene, self.text, self.files) = (scene, text, files);
        Ok(())
    }

    /// Refuses a scene that has a mistake, or no source of liquid.
    pub fn check_ready(&self) -> Result<()> {
        let Self { scene, name, .. } = self;
        if scene.world.is_dry() {
            return Err(Error::File(format!(
                "{name} has no fluid: add a [[fluid]], an [[emitter]], an [[inlet]], a [[sea]] or [rain]"
            )));
        }
        scene.check().map_err(|error| Error::File(format!("{name}: {error}")))
    }

    /// The key and the value of the vector that a key is a component of, if the text leaves it out.
    fn unwritten_vector(&self, key: &str) -> Option<(String, String)> {
        Target::look_up(&self.scene, key)?.0.axis?;
        let (whole, _) = key.rsplit_once('.')?;
        let value = self.get(whole).ok()??;
        toml::written(&self.text, whole).ok()?.is_none().then(|| (whole.into(), value))
    }
}
