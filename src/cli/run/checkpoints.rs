//! When and where a run saves its checkpoints.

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
    /// This lock is held while the checkpoint is a periodic one, so the other outputs may be ahead
    /// of it. If the run is killed, the lock file tells the next run so.
    lock: Option<Lock>,
}

impl<'a> Checkpoints<'a> {
    pub fn new(arguments: &'a Arguments, file: &'a SceneFile) -> Self {
        let every = arguments.checkpoint_every.unwrap_or(f64::INFINITY);
        Self { arguments, every, next: f64::INFINITY, file, lock: None }
    }

    /// How much of an existing probe table and export the run may replace.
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
    pub fn resumes_in_place(arguments: &Arguments) -> bool {
        Checkpoint::is_at(&arguments.scene)
            && arguments.checkpoint.as_deref().and_then(real_path) == real_path(&arguments.scene)
    }

    /// Refuses to replace a checkpoint from a later time or from another scene.
    pub fn check_replacing(arguments: &Arguments, start: &Start) -> Result<()> {
        const ADVICE: &str = "Choose another name, or have it replaced with --overwrite";
        let is_non_empty =
            |path: &&Path| fs::metadata(path).is_ok_and(|it| it.is_file() && it.len() > 0);
        let Some(path) = arguments.checkpoint.as_deref().filter(is_non_empty) else {
            return Ok(());
        };
        if arguments.overwrite || Self::resumes_in_place(arguments) {
            return Ok(());
        }
        let name = path.display();
        let old = Summary::read(path).map_err(|error| anyhow::anyhow!("{error:#}. {ADVICE}"))?;
        ensure!(
            old.time <= start.time(),
            "{name} holds a run up to {} s, and this one starts at {} s. {ADVICE}. To go on from it: \
             millrace run {}",
            old.time,
            start.time(),
            shell_quote(path)
        );
        ensure!(old.is_of(&start.file), "{name} holds a run of another scene. {ADVICE}");
        Ok(())
    }

    /// Call this once the other outputs have been truncated to `time`, where the run begins.
    pub fn begin(&mut self, time: f64) -> Result<()> {
        self.next = time + self.every;
        let (resumed, has_outputs) = (
            lock_path(&self.arguments.scene),
            self.arguments.probes.is_some() || self.arguments.export.is_some(),
        );
        if has_outputs && Lock::is_abandoned(&resumed) {
            let _ = fs::remove_file(resumed);
        }
        if self.every.is_finite() && Self::resumes_in_place(self.arguments) {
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

    /// Whether to save a checkpoint at the end of the run.
    pub fn is_last_wanted(&self, is_early: bool) -> bool {
        is_early || self.arguments.checkpoint.is_some()
    }

    /// Saves the final checkpoint. It goes to the temporary folder if the run ended early without
    /// `--checkpoint`, or if that file can't be written.
    pub fn save_last(&mut self, simulation: &mut Simulation, bookmark: Bookmark) -> Result<()> {
        let asked = (self.arguments.checkpoint.as_deref())
            .map(|path| self.save(path, simulation, bookmark.clone()).map(|()| path))
            .transpose();
        let hint = |path: &Path| format!("to go on: millrace run {}", shell_quote(path));
        match asked {
            Ok(Some(path)) => tracing::info!("saved; {}", hint(path)),
            // The user didn't ask for this file, so a warning names it even in a quiet run.
            _ => match self.save_to_temp_folder(simulation, bookmark) {
                Ok(path) => tracing::warn!("saved in the temporary folder; {}", hint(&path)),
                Err(error) => {
                    tracing::error!("{error:#}");
                    self.lock.take().into_iter().for_each(Lock::abandon);
                }
            },
        }
        if self.arguments.probes.is_some() || self.arguments.export.is_some() {
            tracing::info!("resume with the same --probes and --export to append to those outputs");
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

    fn save_to_temp_folder(
        &self,
        simulation: &mut Simulation,
        bookmark: Bookmark,
    ) -> Result<PathBuf> {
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

/// Quotes a path for a shell, in a form that can't be mistaken for an option.
fn shell_quote(path: &Path) -> String {
    let is_option = path.as_os_str().as_encoded_bytes().starts_with(b"-");
    let path = if is_option { &Path::new(".").join(path) } else { path };
    let text = path.to_string_lossy();
    if cfg!(windows) {
        // A Windows file name can't contain a double quote.
        return format!("\"{text}\"");
    }
    shlex::try_quote(&text).map_or_else(|_| text.to_string(), Into::into)
}
