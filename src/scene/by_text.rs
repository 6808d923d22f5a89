//! Making and changing a scene in the words of a scene file.

use std::fmt::Display;
use std::path::Path;

use super::check::check;
use super::formats::toml::Setting;
use super::{
    BUILT_IN, Error, Files, Kind, Result, Scene, SceneFile, Shape, Target, Track, Value, Vec3,
};

impl Scene {
    /// Opens a scene file or a SPlisHSPlasH file. If there is no such file, `source` is taken as the
    /// name of a built-in scene, such as `dam-break`.
    pub fn load(source: impl AsRef<Path>) -> Result<Self> {
        Ok(SceneFile::open(source, &[])?.scene)
    }

    /// The names of the built-in scenes. The first is the one that the program opens by default.
    pub fn built_in_names() -> impl Iterator<Item = &'static str> {
        BUILT_IN.iter().map(|scene| scene.name)
    }

    /// Reads the text of a scene file. Files that it names are looked for from the current folder.
    pub fn parse(text: &str) -> Result<Self> {
        Ok(SceneFile::from_text("scene", text, &mut Files::default(), &[])?.scene)
    }

    /// The text of a scene file that gives this scene.
    pub fn to_toml(&self) -> Result<String> {
        check(self)?;
        Ok(SceneFile::of(self).map_err(Error::file)?.text)
    }

    /// Changes one key, as `--set KEY=VALUE` does. After an error the scene is as it was.
    ///
    /// ```
    /// let mut scene = millrace::scene::Scene::load("water-wheel")?;
    /// scene.set("materials.water.viscosity", 0.5)?;
    /// scene.set("gravity.y", -1.62)?;
    /// scene.set("tank.tilt", "0, 0, 10")?;
    /// # Ok::<(), millrace::scene::Error>(())
    /// ```
    pub fn set(&mut self, key: &str, value: impl Display) -> Result<()> {
        check(self)?;
        let setting: Setting = format!("{key}={value}").parse()?;
        // Numbers are set directly: what a file would have to spell out first, a scene already has.
        let found = Target::look_up(self, key)
            .filter(|(_, it)| matches!(it.usual, Value::Number(_) | Value::Vector(_)));
        let Some((value, (target, parameter))) =
            found.and_then(|it| Some((setting.value_for(&it.1)?, it)))
        else {
            let without_flag =
                |error: Error| Error::Setting(error.to_string().replacen("--set ", "", 1));
            return self.apply(&[setting]).map_err(without_flag);
        };
        let value = value.map_err(|cause| Error::Setting(format!("`{key}` {cause}")))?;
        let mut changed = self.clone();
        if let Some(owner) = changed.owner_mut(&target.owner) {
            let whole = match (target.axis, value, owner.value(target.key), parameter.usual) {
                (Some(axis), Value::Number(part), Value::Vector(mut whole), _)
                | (Some(axis), Value::Number(part), _, Value::Vector(mut whole)) => {
                    whole[axis] = part;
                    Value::Vector(whole)
                }
                _ => value,
            };
            owner.tune(target.key, whole);
        }
        check(&changed).map_err(|error| Error::Setting(error.to_string()))?;
        Setting::warn_of_unused(&[setting], None, &changed);
        *self = changed;
        Ok(())
    }

    /// Applies several settings at once. Only the result has to be a sound scene.
    pub fn apply(&mut self, settings: &[Setting]) -> Result<()> {
        self.apply_in(Path::new(""), settings)
    }

    /// The same, for a scene whose files are named from this folder.
    pub(crate) fn apply_in(&mut self, folder: &Path, settings: &[Setting]) -> Result<()> {
        check(self)?;
        let file = SceneFile::in_folder(self, folder).map_err(Error::file)?;
        let rounded = file.scene_with(&[]).map_err(Error::file)?;
        let mut changed =
            file.scene_with(settings).map_err(|error| Error::Setting(format!("{error:#}")))?;
        changed.world.order_materials_like(&self.world.materials);
        // A file holds rounded angles, and a running body would start afresh if its pose changed.
        let exact = |shape: &Shape| {
            let mut pairs = rounded.world.shapes().zip(self.world.shapes());
            pairs.find(|(rounded, _)| *rounded == shape).map(|(_, exact)| exact.clone())
        };
        for solid in &mut changed.world.solids {
            solid.shape = exact(&solid.shape).unwrap_or_else(|| solid.shape.clone());
        }
        Setting::warn_of_unused(settings, None, &changed);
        *self = changed;
        Ok(())
    }

    /// Makes a number follow time, along straight lines through points of a time and a value. The key
    /// is that of a number, or of one component of a vector, such as `solid.gate.box.center.y`.
    pub fn add_track(&mut self, key: &str, points: &[(f64, f64)]) -> Result<()> {
        check(self)?;
        let (target, parameter) = Target::find(self, key).map_err(Error::Setting)?;
        let refuse = |cause: &str| Error::Setting(format!("the track of `{key}` {cause}"));
        if parameter.kind != Kind::Number {
            return Err(refuse("needs one component of the vector: add .x, .y or .z"));
        }
        let is_timely = points.iter().all(|(time, _)| time.abs() <= Track::LATEST);
        if points.is_empty() || !is_timely || !points.is_sorted_by(|a, b| a.0 < b.0) {
            return Err(refuse("needs points, in the order of time"));
        }
        (points.iter().try_for_each(|(_, value)| parameter.check(Value::Number(*value))))
            .map_err(|cause| refuse(&format!("has a value that {cause}")))?;
        let points = points.iter().map(|&(time, value)| (time, Vec3::x() * value));
        self.tracks.push(Track::new(target, points.collect()));
        Ok(())
    }
}
