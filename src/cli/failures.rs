//! Collects errors, so that one output's failure doesn't prevent the others from being written.

use anyhow::{Error, Result};

#[derive(Default)]
pub struct Failures(Vec<Error>);

impl From<Result<()>> for Failures {
    fn from(outcome: Result<()>) -> Self {
        Self(Vec::from_iter(outcome.err()))
    }
}

impl Failures {
    /// Keeps the error, unless it only repeats one.
    pub fn note<T>(&mut self, result: Result<T>) -> Option<T> {
        let keep = |error: Error| {
            if !self.messages().contains(&format!("{error:#}")) {
                self.0.push(error);
            }
        };
        result.map_err(keep).ok()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn messages(&self) -> Vec<String> {
        self.0.iter().map(|error| format!("{error:#}")).collect()
    }

    /// The last error, after logging those before it.
    pub fn into_result(mut self) -> Result<()> {
        let last = self.0.pop();
        for error in self.0 {
            tracing::error!("{error:#}");
        }
        last.map_or(Ok(()), Err)
    }
}
