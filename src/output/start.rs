//! What a run starts from: a scene, or a checkpoint, which is accepted wherever a scene is.

use std::path::Path;

use anyhow::{Result, bail, ensure};

use super::checkpoint::{self, Bookmark, Opened};
use crate::compute::{Context, Source};
use crate::scene::input::{self, MAX_TEXT_BYTES};
use crate::scene::{Scene, SceneFile, Setting};
use crate::sim::{Code, Simulation, State};

pub struct Start {
    pub file: SceneFile,
    /// Given by a checkpoint.
    pub state: Option<State>,
    pub bookmark: Bookmark,
    /// The checksum of the force file that a checkpoint was made with.
    force: Option<u32>,
}

impl Start {
    /// A checkpoint, a scene file of either format, or a built-in name.
    pub fn open(source: &Path, settings: &[Setting]) -> Result<Self> {
        if checkpoint::is_one(source) {
            let Opened { file, mut state, force, bookmark } = checkpoint::open(source, settings)?;
            if let Some(before) = &file.before_settings {
                state.check(before)?;
                state.follow_edit(before, &file.scene)?;
                warn_of_what_has_passed(settings, before, &file.scene);
            }
            return Ok(Self { file, state: Some(state), bookmark, force });
        }
        let file = SceneFile::open(source, settings)?;
        Ok(Self { file, state: None, bookmark: Bookmark::default(), force: None })
    }

    /// The simulated time that it starts at, in seconds.
    pub fn time(&self) -> f64 {
        self.state.as_ref().map_or(0.0, |state| state.progress.clock.time())
    }

    pub fn is_checkpoint(source: &Path) -> bool {
        checkpoint::is_one(source)
    }

    /// A checkpoint holds no code, so its force file has to be given again.
    pub fn warn_of_another_force(&self, code: &Code) {
        if self.force.is_some() && self.force != checkpoint::force_checksum(code) {
            tracing::warn!(
                "{} was saved with a force file; give the same one to --force to go on as it was",
                self.file.name
            );
        }
    }

    /// Refuses what only the window opens, since there it can be seen and mended.
    pub fn check_ready(&self) -> Result<()> {
        let SceneFile { scene, name, .. } = &self.file;
        if self.state.is_some() {
            return Ok(());
        }
        ensure!(
            !scene.is_dry(),
            "{name} has no fluid: add a [[fluid]], an [[emitter]] or an [[inlet]]"
        );
        scene.lost_ground().map_or(Ok(()), |cause| bail!("{name}: {cause}"))
    }

    pub fn simulation(&self, context: &Context, code: &Code) -> Result<Simulation> {
        self.check_ready()?;
        self.warn_of_another_force(code);
        match &self.state {
            Some(state) => Simulation::resume(context, &self.file.scene, code, state),
            None => Simulation::new(context, &self.file.scene, code),
        }
    }
}

/// Names the settings that only matter at a scene's beginning.
fn warn_of_what_has_passed(settings: &[Setting], before: &Scene, scene: &Scene) {
    for setting in settings {
        if setting.is_under(&["fluid"]) || setting.is_under(&["spacing"]) {
            tracing::warn!(
                "{setting} is ignored: a checkpoint goes on with the particles that it holds"
            );
        }
    }
    for (index, solid) in scene.solids.iter().enumerate() {
        let Some(was) = before.solids.iter().find(|was| solid.is_body() && was.goes_on_as(solid))
        else {
            continue;
        };
        for (key, is_new) in
            [("velocity", solid.velocity != was.velocity), ("spin", solid.spin != was.spin)]
        {
            if is_new {
                tracing::warn!(
                    "`solid.{index}.{key}` is ignored: a body only starts with it. Move the body, and it starts afresh"
                );
            }
        }
    }
}

pub fn read_force(path: &Path) -> Result<Source> {
    let text = input::read_text(path, "force file", MAX_TEXT_BYTES)?;
    // Otherwise it is the linker that notices, and says little.
    ensure!(
        text.contains("force"),
        "{} must define `float3 force(float3 position, float3 velocity, float time)`",
        path.display()
    );
    Ok(Source::new(path.to_string_lossy().into_owned(), text))
}
