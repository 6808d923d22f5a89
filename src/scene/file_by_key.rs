//! Reading and changing a scene file by its keys, as a script does.

use super::file::change;
use super::formats::toml::{self, Setting};
use super::{Error, Files, Result, Scene, SceneFile};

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
    /// also takes the keys that [`Scene::set`] does. After an error both are as they were.
    pub fn set(&mut self, values: &[(String, String)]) -> Result<()> {
        let mut changed = self.clone();
        if let Err(error) = changed.write_in(values) {
            // Such a key is a part of a value that the text leaves out, or spells in another way.
            let each = |pair: &(String, String)| {
                (changed.write_in(std::slice::from_ref(pair)))
                    .or_else(|_| changed.set_in_scene(pair))
            };
            values.iter().try_for_each(each).map_err(|_| error)?;
        }
        let known = self.scene.warnings();
        for warning in changed.scene.warnings().iter().filter(|it| !known.contains(it)) {
            tracing::warn!("{}: {warning}", self.name);
        }
        *self = changed;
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

    fn write_in(&mut self, values: &[(String, String)]) -> Result<()> {
        let settings = values.iter().map(|(key, value)| format!("{key}={value}").parse());
        let settings: Vec<Setting> = settings.collect::<Result<_>>()?;
        let (scene, text) = change(&self.text, &mut self.files, &settings)
            .map_err(|error| Error::Setting(format!("{error:#}")))?;
        Setting::warn_of_unused(&settings, Some(&self.scene), &scene);
        (self.scene, self.text) = (scene, text);
        Ok(())
    }

    fn set_in_scene(&mut self, (key, value): &(String, String)) -> Result<()> {
        let mut scene = self.scene.clone();
        scene.set(key, value)?;
        self.text = self.text_for(&scene).map_err(Error::file)?;
        self.write_in(&[])
    }
}
