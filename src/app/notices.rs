//! The messages and errors that are shown over the picture. They are also logged.

use std::collections::BTreeMap;
use std::time::Instant;

use anyhow::Result;

/// The source of an error. Each source shows one message at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Problem {
    Device,
    /// The GPU has no OpenCL driver.
    Driver,
    BlowUp,
    Solver,
    SceneFile,
    Terrain,
    Panorama,
    ForceFile,
    Shaders,
    Watch,
    /// Something that the user asked for, such as a save.
    Action,
}

#[derive(Default)]
pub struct Notices {
    /// The latest error from each source, until it is fixed or dismissed.
    pub problems: BTreeMap<Problem, String>,
    /// The latest informational message and its time. It is shown for a few seconds.
    pub info: Option<(String, Instant)>,
}

impl Notices {
    pub fn inform(&mut self, message: impl Into<String>) {
        let message = message.into();
        tracing::info!("{message}");
        self.info = Some((message, Instant::now()));
    }

    pub fn warn(&mut self, problem: Problem, message: String) {
        if self.problems.get(&problem) != Some(&message) {
            tracing::warn!("{message}");
            self.problems.insert(problem, message);
        }
    }

    /// Shows the message. `None` clears this source's error.
    pub fn set(&mut self, problem: Problem, message: Option<String>) {
        match message {
            Some(message) => self.warn(problem, message),
            None => self.clear(&[problem]),
        }
    }

    pub fn has(&self, problem: Problem) -> bool {
        self.problems.contains_key(&problem)
    }

    pub fn clear(&mut self, mended: &[Problem]) {
        self.problems.retain(|problem, _| !mended.contains(problem));
    }

    /// Shows the error. A success clears this source's error.
    pub fn check<T>(&mut self, problem: Problem, outcome: Result<T>) -> Option<T> {
        self.set(problem, outcome.as_ref().err().map(|error| format!("{error:#}")));
        outcome.ok()
    }

    /// Shows the outcome of something that the user asked for.
    pub fn report(&mut self, outcome: Result<String>) {
        if let Some(message) = self.check(Problem::Action, outcome) {
            self.inform(message);
        }
    }
}
