//! What a command starts from: a scene, or a checkpoint, which is accepted wherever a scene is.

use std::path::Path;

use anyhow::{Result, ensure};

use super::bookmark::Bookmark;
use crate::compute::{Context, Source};
use crate::files::input::{self, MAX_TEXT_BYTES};
use crate::output::Checkpoint;
use crate::scene::{SceneFile, Setting};
use crate::sim::{Code, Simulation};

pub struct Start {
    pub file: SceneFile,
    pub checkpoint: Option<Checkpoint>,
    pub bookmark: Bookmark,
}

impl Start {
    /// Opens a checkpoint, a TOML or SPlisHSPlasH scene file, or a built-in scene by name.
    pub fn open(source: &Path, settings: &[Setting]) -> Result<Self> {
        if !Checkpoint::is_at(source) {
            let file = SceneFile::open(source, settings)?;
            return Ok(Self { file, checkpoint: None, bookmark: Bookmark::default() });
        }
        let checkpoint = Checkpoint::open_with(source, settings)?;
        let (file, bookmark) = (checkpoint.file().clone(), Bookmark::of(&checkpoint)?);
        Ok(Self { file, checkpoint: Some(checkpoint), bookmark })
    }

    /// The simulated time at the start, in seconds.
    pub fn time(&self) -> f64 {
        self.checkpoint.as_ref().map_or(0.0, Checkpoint::time)
    }

    /// Refuses a scene that can't run. The window still opens such a scene, so that the user can
    /// fix it.
    pub fn check_ready(&self) -> Result<()> {
        if self.checkpoint.is_some() { Ok(()) } else { Ok(self.file.check_ready()?) }
    }

    pub fn simulation(&self, context: &Context, code: &Code) -> Result<Simulation> {
        self.check_ready()?;
        Ok(match &self.checkpoint {
            Some(checkpoint) => checkpoint.resume_with_code(context, code),
            None => Simulation::with_code(context, &self.file.scene, code),
        }?)
    }
}

pub fn read_force(path: &Path) -> Result<Source> {
    let text = input::read_text(path, "force file", MAX_TEXT_BYTES)?;
    // Without this check the linker would fail, with an unhelpful message.
    ensure!(
        text.contains("force"),
        "{} must define `float3 force(float3 position, float3 velocity, float time)`",
        path.display()
    );
    Ok(Source::new(path.to_string_lossy().into_owned(), text))
}
