//! The progress bar of a long job, with its remaining time.

use std::io::{self, Write};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, MultiProgress, ProgressBar, ProgressStyle};
use tracing::Level;

use crate::app::PROGRESS_PREFIX;

const UNITS: f64 = 10_000.0;
const BETWEEN_REDRAWS: Duration = Duration::from_millis(100);
const BETWEEN_LINES: Duration = Duration::from_secs(5);

static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);
static IS_SUPERVISED: AtomicBool = AtomicBool::new(false);

/// From now on, progress goes to standard error as lines for the window to read.
pub fn report_in_lines() {
    IS_SUPERVISED.store(true, Ordering::Relaxed);
}

/// Whether the window has started this command, and reads what it writes.
pub fn is_supervised() -> bool {
    IS_SUPERVISED.load(Ordering::Relaxed)
}

/// Takes any bar off the terminal until it is next shown. (`MultiProgress::suspend` would panic once the
/// terminal is closed, when the run has yet to save.)
pub fn clear() {
    let _ = BARS.clear();
}

/// A bar on a terminal, a line every few seconds in a log, and nothing under `--quiet`.
pub struct Progress {
    bar: ProgressBar,
    started: Instant,
    shown: Instant,
}

impl Progress {
    pub fn start() -> Self {
        let quiet = !tracing::enabled!(Level::INFO);
        let bar =
            if quiet { ProgressBar::hidden() } else { BARS.add(ProgressBar::new(UNITS as u64)) };
        let style = ProgressStyle::with_template("{wide_bar} {percent:>3} %  {msg}, {eta} left");
        bar.set_style(style.expect("the template is valid"));
        Self { bar, started: Instant::now(), shown: Instant::now() }
    }

    /// `done` goes from 0 to 1.
    pub fn show(&mut self, done: f64, message: impl FnOnce() -> String) {
        let is_supervised = is_supervised();
        let in_log = self.bar.is_hidden() && !is_supervised;
        let pause = if in_log { BETWEEN_LINES } else { BETWEEN_REDRAWS };
        // With nothing done, there is no telling what is left.
        if self.shown.elapsed() < pause || done <= 0.0 {
            return;
        }
        self.shown = Instant::now();
        let done = done.clamp(1e-9, 1.0);
        if is_supervised {
            // If the window has gone, the end of standard input stops the work.
            let _ = writeln!(io::stderr(), "{PROGRESS_PREFIX}{done}");
        } else if in_log {
            let left = HumanDuration(self.started.elapsed().mul_f64((1.0 - done) / done));
            tracing::info!("{:3.0} %  {}, {left} left", 100.0 * done, message());
        } else {
            self.bar.set_message(message());
            self.bar.set_position((done * UNITS) as u64);
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
