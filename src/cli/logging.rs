//! Logging to standard error. Warnings are also collected for the report.

use std::fmt;
use std::io::{self, Write};
use std::sync::{Mutex, PoisonError};

use tracing::{Event, Level, Subscriber};
use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::fmt::format::Writer;
use tracing_subscriber::fmt::{FmtContext, FormatEvent, FormatFields};
use tracing_subscriber::prelude::*;
use tracing_subscriber::registry::LookupSpan;

use super::progress;

/// A window that is left open can warn without end.
const MAX_WARNINGS: usize = 100;

static WARNINGS: Mutex<Vec<String>> = Mutex::new(Vec::new());

pub fn start(verbosity: u8, quiet: bool) {
    let (ours, others) = match verbosity {
        _ if quiet => (Level::WARN, Level::ERROR),
        0 => (Level::INFO, Level::ERROR),
        1 => (Level::DEBUG, Level::WARN),
        _ => (Level::TRACE, Level::DEBUG),
    };
    let lines = tracing_subscriber::fmt::layer()
        .with_ansi(false)
        .log_internal_errors(false)
        .event_format(Plain)
        .with_writer(|| StandardError);
    let filter = Targets::new()
        .with_default(others)
        .with_target("millrace", ours)
        // On macOS, winit logs an error if a window gets events before the loop runs, which is
        // harmless.
        .with_target("winit::platform_impl::macos::event_handler", LevelFilter::OFF);
    tracing_subscriber::registry().with(lines).with(filter).init();
}

/// Each warning so far, once, for the report.
pub fn warnings() -> Vec<String> {
    WARNINGS.lock().unwrap_or_else(PoisonError::into_inner).clone()
}

fn keep_warning(message: String) {
    let mut warnings = WARNINGS.lock().unwrap_or_else(PoisonError::into_inner);
    if warnings.len() < MAX_WARNINGS && !warnings.contains(&message) {
        warnings.push(message);
    }
}

/// Writes without tearing a progress bar.
struct StandardError;

impl Write for StandardError {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        progress::clear();
        io::stderr().write_all(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The message alone, after its level unless that is the usual one.
struct Plain;

impl<S, N> FormatEvent<S, N> for Plain
where
    S: Subscriber + for<'a> LookupSpan<'a>,
    N: for<'a> FormatFields<'a> + 'static,
{
    fn format_event(
        &self,
        context: &FmtContext<S, N>,
        mut writer: Writer,
        event: &Event,
    ) -> fmt::Result {
        let (level, mut message) = (*event.metadata().level(), String::new());
        context.format_fields(Writer::new(&mut message), event)?;
        let label = match level {
            Level::ERROR => "error: ",
            Level::WARN => "warning: ",
            Level::INFO => "",
            _ => "debug: ",
        };
        writeln!(writer, "{label}{message}")?;
        if level == Level::WARN && event.metadata().target().starts_with("millrace") {
            keep_warning(message);
        }
        Ok(())
    }
}
