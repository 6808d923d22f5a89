//! What the user is told over the picture, and in the log.

use std::collections::BTreeMap;
use std::time::Instant;

use anyhow::Result;

/// What a problem is with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Problem {
    Device,
    BlowUp,
    Solver,
    SceneFile,
    Terrain,
    ForceFile,
    Shaders,
    Watch,
    /// Something that the user asked for, such as a save.
    Action,
}

#[derive(Default)]
pub struct Notices {
    /// Each keeps its last message until it is mended or dismissed.
    pub problems: BTreeMap<Problem, String>,
    /// The last message that is no problem, and when it came. It is shown for a few seconds.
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

    /// Shows the message, or takes the last one down.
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

    /// Shows the error, or takes the last one down.
    pub fn check<T>(&mut self, problem: Problem, outcome: Result<T>) -> Option<T> {
        self.set(problem, outcome.as_ref().err().map(|error| format!("{error:#}")));
        outcome.ok()
    }

    /// Says how something that the user asked for has ended.
    pub fn report(&mut self, outcome: Result<String>) {
        if let Some(message) = self.check(Problem::Action, outcome) {
            self.inform(message);
        }
    }
}
