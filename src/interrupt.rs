//! Ctrl-C: the first asks the work to stop and save, and the second ends the program.

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use crate::output::abandon_videos;

static HAS_COME: AtomicBool = AtomicBool::new(false);

/// Until this is called, Ctrl-C ends the program at once. Call it when there is something to save,
/// and after the drivers have started, since they may take the signal over.
pub fn listen(wake: impl FnOnce() + Send + 'static) {
    let mut first = Some(wake);
    let listening = ctrlc::set_handler(move || match first.take() {
        // On its own thread, so that a blocked log can't hold up the second.
        Some(wake) => drop(thread::spawn(|| {
            tracing::warn!("stopping; press Ctrl-C again to end at once, without saving");
            HAS_COME.store(true, Ordering::Relaxed);
            wake();
        })),
        None => {
            abandon_videos();
            // SAFETY: it takes no pointer and runs no code. `exit` would run the drivers' exit
            // handlers, which can wait for a stalled kernel.
            unsafe { libc::_exit(1) }
        }
    });
    if let Err(error) = listening {
        tracing::warn!("Ctrl-C will end this without saving: {error}");
    }
}

pub fn has_come() -> bool {
    HAS_COME.load(Ordering::Relaxed)
}
