//! When and where a run saves its state.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::arguments::Arguments;
use crate::cli::options::real_path;
use crate::output::{Checkpoint, Summary};
use crate::results::{Bookmark, Lock, MayReplace, Start};
use crate::scene::SceneFile;
use crate::sim::Simulation;

pub struct Checkpoints<'a> {
    arguments: &'a Arguments,
    every: f64,
    next: f64,
    file: &'a SceneFile,
    /// Held while the checkpoint is a periodic one, which the other outputs may be ahead of.
    lock: Option<Lock>,
}

impl<'a> Checkpoints<'a> {
    pub fn new(arguments: &'a Arguments, file: &'a SceneFile) -> Self {
        let every = arguments.checkpoint_every.unwrap_or(f64::INFINITY);
        Self { arguments, every, next: f64::INFINITY, file, lock: None }
    }

    /// What the run may replace of the probes' table and of the export.
    pub fn may_replace(arguments: &Arguments) -> MayReplace {
        if arguments.overwrite {
            MayReplace::Anything
        } else if Lock::is_abandoned(&lock_path(&arguments.scene)) {
            MayReplace::UnsavedEnd
        } else {
            MayReplace::Nothing
        }
    }

    /// Whether the run saves to the checkpoint that it resumes.
    pub fn goes_on_in_place(arguments: &Arguments) -> bool {
        Checkpoint::is_at(&arguments.scene)
            && arguments.checkpoint.as_deref().and_then(real_path) == real_path(&arguments.scene)
    }

    /// Refuses to replace a checkpoint that holds work which this run doesn't start from.
    pub fn check_replacing(arguments: &Arguments, start: &Start) -> Result<()> {
        const CURE: &str = "Choose another name, or have it replaced with --overwrite";
        let holds_any =
            |path: &&Path| fs::metadata(path).is_ok_and(|it| it.is_file() && it.len() > 0);
        let Some(path) = arguments.checkpoint.as_deref().filter(holds_any) else { return Ok(()) };
        if arguments.overwrite || Self::goes_on_in_place(arguments) {
            return Ok(());
        }
        let name = path.display();
        let old = Summary::read(path).map_err(|error| anyhow::anyhow!("{error:#}. {CURE}"))?;
        ensure!(
            old.time <= start.time(),
            "{name} holds a run up to {} s, and this one starts at {} s. {CURE}. To go on from it: \
             millrace run {}",
            old.time,
            start.time(),
            shell_word(path)
        );
        ensure!(old.is_of(&start.file), "{name} holds a run of another scene. {CURE}");
        Ok(())
    }

    /// Call it once the other outputs have been cut back to `time`, where the run begins.
    pub fn begin(&mut self, time: f64) -> Result<()> {
        self.next = time + self.every;
        let (resumed, has_outputs) = (
            lock_path(&self.arguments.scene),
            self.arguments.probes.is_some() || self.arguments.export.is_some(),
        );
        if has_outputs && Lock::is_abandoned(&resumed) {
            let _ = fs::remove_file(resumed);
        }
        if self.every.is_finite() && Self::goes_on_in_place(self.arguments) {
            self.take_lock()?;
        }
        Ok(())
    }

    pub fn is_due(&self, time: f64) -> bool {
        time >= self.next
    }

    pub fn save_periodic(&mut self, simulation: &mut Simulation, bookmark: Bookmark) -> Result<()> {
        self.next = simulation.time() + self.every;
        self.take_lock()?;
        let path = self.arguments.checkpoint.as_deref();
        path.map_or(Ok(()), |path| self.save(path, simulation, bookmark))
    }

    /// Whether the state is to be saved at the end.
    pub fn is_last_wanted(&self, is_early: bool) -> bool {
        is_early || self.arguments.checkpoint.is_some()
    }

    /// The temporary folder takes the state of a run that ended early with no checkpoint asked
    /// for, and of one whose checkpoint can't be written.
    pub fn save_last(&mut self, simulation: &mut Simulation, bookmark: Bookmark) -> Result<()> {
        let asked = (self.arguments.checkpoint.as_deref())
            .map(|path| self.save(path, simulation, bookmark.clone()).map(|()| path))
            .transpose();
        let hint = |path: &Path| format!("to go on: millrace run {}", shell_word(path));
        match asked {
            Ok(Some(path)) => tracing::info!("saved; {}", hint(path)),
            // Nobody asked for this file, so even a quiet run names it.
            _ => match self.rescue(simulation, bookmark) {
                Ok(path) => tracing::warn!("saved in the temporary folder; {}", hint(&path)),
                Err(error) => {
                    tracing::error!("{error:#}");
                    self.lock.take().into_iter().for_each(Lock::abandon);
                }
            },
        }
        if self.arguments.probes.is_some() || self.arguments.export.is_some() {
            tracing::info!("given the same --probes and --export, it goes on in them");
        }
        asked.map(drop)
    }

    fn take_lock(&mut self) -> Result<()> {
        let is_file = |path: &&Path| path.is_file() || !path.exists();
        if let (Some(path), None) =
            (self.arguments.checkpoint.as_deref().filter(is_file), &self.lock)
        {
            let name = path.display();
            let lock =
                Lock::take(&lock_path(path)).with_context(|| format!("can't write {name}"))?;
            self.lock = Some(lock.with_context(|| format!("another run is saving to {name}"))?);
        }
        Ok(())
    }

    fn rescue(&self, simulation: &mut Simulation, bookmark: Bookmark) -> Result<PathBuf> {
        let file = tempfile::Builder::new().prefix("millrace-").suffix(".checkpoint").tempfile();
        let path = file.context("can't save a checkpoint")?.into_temp_path();
        self.save(&path, simulation, bookmark)?;
        Ok(path.keep()?)
    }

    fn save(&self, path: &Path, simulation: &mut Simulation, bookmark: Bookmark) -> Result<()> {
        Ok(Checkpoint::of_file(simulation, self.file)?.with_note(&bookmark)?.save(path)?)
    }
}

fn lock_path(checkpoint: &Path) -> PathBuf {
    Lock::path_beside(&real_path(checkpoint).unwrap_or_else(|| checkpoint.into()))
}

/// A path as it is typed for a shell, and so that it is not taken for an option.
fn shell_word(path: &Path) -> String {
    let is_option = path.as_os_str().as_encoded_bytes().starts_with(b"-");
    let path = if is_option { &Path::new(".").join(path) } else { path };
    let text = path.to_string_lossy();
    if cfg!(windows) {
        // No name holds a double quote there.
        return format!("\"{text}\"");
    }
    shlex::try_quote(&text).map_or_else(|_| text.to_string(), Into::into)
}
