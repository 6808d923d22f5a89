//! Renders and other long work on the scene. Each is a command of this program that runs as a child
//! process, so the window goes on, and the same command can be given to a shell.

mod command;
mod process;

use std::path::PathBuf;

use anyhow::{Result, ensure};

pub use command::{CommandLine, Inherited, output_path};
pub use process::{PROGRESS_PREFIX, Progress};

use super::actions::JobKind;
use super::background::Wake;
use super::editor::Document;
use super::engine::Status;
use process::Process;

/// How the last job has ended.
#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    pub kind: JobKind,
    pub is_failure: bool,
    /// What it has made, or why it has not.
    pub summary: String,
    pub warnings: Vec<String>,
}

/// One job runs at a time.
pub struct Jobs {
    running: Option<(Process, JobKind, Option<PathBuf>)>,
    pub last: Option<Outcome>,
    inherited: Inherited,
    wake: Wake,
}

impl Jobs {
    pub fn new(inherited: Inherited, wake: Wake) -> Self {
        Self { running: None, last: None, inherited, wake }
    }

    pub fn status(&self) -> Option<(&JobKind, Progress)> {
        self.running.as_ref().map(|(process, kind, _)| (kind, process.progress()))
    }

    /// `preview` is the window's own simulation.
    pub fn command(
        &self,
        kind: &JobKind,
        document: &Document,
        preview: &Status,
    ) -> Result<CommandLine> {
        CommandLine::new(kind, document, preview, &self.inherited)
    }

    pub fn start(&mut self, kind: JobKind, document: &Document, preview: &Status) -> Result<()> {
        ensure!(self.running.is_none(), "Another job is running. Wait for it, or cancel it");
        let command = self.command(&kind, document, preview)?;
        let process = Process::start(&command, &self.wake)?;
        (self.running, self.last) = (Some((process, kind, command.output)), None);
        Ok(())
    }

    /// The first call lets it save what it has, and the second ends it at once.
    pub fn stop(&mut self) {
        self.running.iter_mut().for_each(|(process, ..)| process.stop());
    }

    /// The outcome of a job that has just ended.
    pub fn poll(&mut self) -> Option<&Outcome> {
        let ending = self.running.as_ref()?.0.poll()?;
        let (process, kind, output) = self.running.take()?;
        let is_cancelled = process.progress().is_stopping;
        let summary = match (&ending.result, output) {
            (Ok(_), Some(output)) => format!("Rendered {}", output.display()),
            (Ok(printed), None) => printed.trim_end().into(),
            (Err(_), Some(output)) if is_cancelled && output.exists() => {
                format!("Cancelled. What was drawn until then is in or beside {}", output.display())
            }
            (Err(_), _) if is_cancelled => "Cancelled".into(),
            (Err(cause), _) => cause.clone(),
        };
        let is_failure = ending.result.is_err() && !is_cancelled;
        Some(self.last.insert(Outcome { kind, is_failure, summary, warnings: ending.warnings }))
    }
}
