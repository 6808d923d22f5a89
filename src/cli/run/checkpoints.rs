//! When and where a run saves its state.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::arguments::Arguments;
use crate::output::save_checkpoint;
use crate::scene::SceneFile;
use crate::sim::{Code, Simulation};

pub struct Checkpoints<'a> {
    path: Option<&'a Path>,
    every: f64,
    next: f64,
    file: &'a SceneFile,
    code: &'a Code,
}

impl<'a> Checkpoints<'a> {
    pub fn new(arguments: &'a Arguments, file: &'a SceneFile, code: &'a Code) -> Self {
        let every = arguments.checkpoint_every.unwrap_or(f64::INFINITY);
        Self { path: arguments.checkpoint.as_deref(), every, next: f64::INFINITY, file, code }
    }

    pub fn count_from(&mut self, time: f64) {
        self.next = time + self.every;
    }

    pub fn is_due(&self, time: f64) -> bool {
        time >= self.next
    }

    pub fn save_periodic(&mut self, simulation: &mut Simulation) -> Result<()> {
        self.count_from(simulation.time());
        self.path.map_or(Ok(()), |path| self.save(path, simulation))
    }

    /// The temporary folder takes the state of a run that ended early with no checkpoint asked
    /// for, and of one whose checkpoint can't be written.
    pub fn save_last(&self, simulation: &mut Simulation, is_early: bool) -> Result<()> {
        let asked = self.path.map(|path| self.save(path, simulation).map(|()| path)).transpose();
        let hint = |path: &Path| format!("to go on: millrace run {}", shell_word(path));
        match asked {
            Ok(Some(path)) => tracing::info!("saved; {}", hint(path)),
            Ok(None) if !is_early => {}
            // Nobody asked for this file, so even a quiet run names it.
            _ => match self.rescue(simulation) {
                Ok(path) => tracing::warn!("saved in the temporary folder; {}", hint(&path)),
                Err(error) => tracing::error!("{error:#}"),
            },
        }
        asked.map(drop)
    }

    fn rescue(&self, simulation: &mut Simulation) -> Result<PathBuf> {
        let file = tempfile::Builder::new().prefix("millrace-").suffix(".checkpoint").tempfile();
        let path = file.context("can't save a checkpoint")?.into_temp_path();
        self.save(&path, simulation)?;
        Ok(path.keep()?)
    }

    fn save(&self, path: &Path, simulation: &mut Simulation) -> Result<()> {
        let state = simulation.save()?;
        save_checkpoint(path, self.file, simulation.scene(), &state, self.code)
    }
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
