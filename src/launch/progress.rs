//! How far this process has come with compiling its kernels, for a progress bar.

use std::cell::Cell;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

static PLANNED: AtomicUsize = AtomicUsize::new(0);
static COMPILED: AtomicUsize = AtomicUsize::new(0);

/// A kernel that is yet to be compiled.
pub(super) struct Pending(Cell<bool>);

impl Pending {
    pub fn new() -> Self {
        PLANNED.fetch_add(1, Relaxed);
        Self(Cell::new(true))
    }

    /// Returns whether it was still pending.
    pub fn finish(&self) -> bool {
        let was_pending = self.0.take();
        if was_pending {
            COMPILED.fetch_add(1, Relaxed);
        }
        was_pending
    }
}

/// Follows the builds that begin after it is made.
#[derive(Clone, Copy)]
pub struct BuildProgress {
    planned: usize,
    compiled: usize,
}

impl BuildProgress {
    pub fn from_now() -> Self {
        Self { planned: PLANNED.load(Relaxed), compiled: COMPILED.load(Relaxed) }
    }

    /// The share of their kernels that is compiled, from 0 to 1.
    pub fn share(self) -> f64 {
        let now = Self::from_now();
        let planned = (now.planned - self.planned).max(1);
        ((now.compiled - self.compiled) as f64 / planned as f64).min(1.0)
    }
}
