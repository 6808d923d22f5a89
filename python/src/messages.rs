//! Passing the library's warnings and notes on to Python.
//!
//! They wait in an inbox until the calling thread delivers them, so no other thread ever takes the GIL.

use std::fmt::Debug;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

use pyo3::prelude::*;
use tracing::field::Field;
use tracing::{Event, Level, Subscriber};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};

use crate::errors::raised;

/// For the threads that the library and the drivers start. The next call delivers them.
static STRAYS: LazyLock<Inbox> = LazyLock::new(Inbox::default);

#[derive(Clone, Default)]
pub struct Inbox(Arc<Mutex<Vec<(Level, String)>>>);

impl Inbox {
    /// Takes in what `work` logs on this thread.
    pub fn collect<T>(&self, work: impl FnOnce() -> T) -> T {
        tracing::subscriber::with_default(self.subscriber(), work)
    }

    /// It fails if Python's filters turn a warning into an exception.
    pub fn deliver(&self, py: Python) -> PyResult<()> {
        let messages = [self, &STRAYS].map(|inbox| std::mem::take(&mut *inbox.messages()));
        for (level, text) in messages.into_iter().flatten() {
            let function = if level == Level::INFO { "note" } else { "warn" };
            py.import("millrace._messages")?.call_method1(function, (text,))?;
        }
        Ok(())
    }

    fn subscriber(&self) -> impl Subscriber + Send + Sync + use<> {
        let filter = Targets::new().with_target("millrace", Level::INFO);
        tracing_subscriber::registry().with(self.clone()).with(filter)
    }

    fn messages(&self) -> MutexGuard<'_, Vec<(Level, String)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<S: Subscriber> Layer<S> for Inbox {
    fn on_event(&self, event: &Event, _: Context<S>) {
        event.record(&mut |field: &Field, value: &dyn Debug| {
            if field.name() == "message" {
                self.messages().push((*event.metadata().level(), format!("{value:?}")));
            }
        });
    }
}

pub fn catch_strays() {
    // It is already set if the module is imported a second time.
    let _ = tracing::subscriber::set_global_default(STRAYS.subscriber());
}

/// Does some work on this thread without the GIL, and then delivers its messages.
pub fn collected<T: Send>(
    py: Python,
    work: impl FnOnce() -> anyhow::Result<T> + Send,
) -> PyResult<T> {
    crate::fork::check()?;
    let inbox = Inbox::default();
    let outcome = py.detach(|| inbox.collect(work));
    inbox.deliver(py)?;
    outcome.map_err(raised)
}
