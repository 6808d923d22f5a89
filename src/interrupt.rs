//! Requests to stop: Ctrl-C, a batch queue's SIGTERM, a closed terminal and a logout. Each asks the
//! work to stop and save. Only Ctrl-C on top of that ends the program at once, since the system
//! often sends the others twice.

use std::io::{self, Read};
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

pub use self::system::note_ignored_signals;
use crate::results::abandon_videos;

static IS_REQUESTED: AtomicBool = AtomicBool::new(false);
static IS_LISTENING: AtomicBool = AtomicBool::new(false);

/// Until this is called, a request ends the program at once. Call it when there is something to save,
/// and after the drivers have started, since they may take the signals over.
pub fn listen(wake: impl FnOnce() + Send + 'static) {
    IS_LISTENING.store(true, Ordering::SeqCst);
    let mut first = Some(wake);
    let listening = system::on_request(move |is_ctrl_c| match first.take() {
        Some(wake) => {
            IS_REQUESTED.store(true, Ordering::Relaxed);
            wake();
            // On its own thread, so that a blocked log can't hold up the next request.
            thread::spawn(move || match is_ctrl_c {
                true => {
                    tracing::warn!("stopping; press Ctrl-C again to end at once, without saving")
                }
                false => tracing::warn!("stopping, as the system asks"),
            });
        }
        None if is_ctrl_c => end_at_once(),
        None => {}
    });
    if let Err(error) = listening {
        tracing::warn!("Ctrl-C will end this without saving: {error}");
    }
}

/// Takes a byte on standard input as Ctrl-C, and the input's end as a request to stop. That is how the
/// window stops a job on any system, and the end also comes if the window is killed.
pub fn listen_to_input() {
    thread::spawn(|| {
        let _ = io::stdin().read_exact(&mut [0]);
        IS_REQUESTED.store(true, Ordering::SeqCst);
        if !IS_LISTENING.load(Ordering::SeqCst) || io::stdin().read_exact(&mut [0]).is_ok() {
            end_at_once();
        }
    });
}

fn end_at_once() -> ! {
    abandon_videos();
    // SAFETY: it takes no pointer and runs no code. `exit` would run the drivers' exit handlers, which
    // can wait for a stalled kernel.
    unsafe { libc::_exit(1) }
}

pub fn has_come() -> bool {
    IS_REQUESTED.load(Ordering::Relaxed)
}

#[cfg(unix)]
mod system {
    use std::sync::atomic::{AtomicBool, Ordering};
    use std::{io, thread};

    use libc::{SIG_DFL, SIG_IGN, SIGHUP, SIGINT, SIGTERM};
    use signal_hook::iterator::Signals;

    static IGNORES_HANGUP: AtomicBool = AtomicBool::new(false);

    /// `nohup` says that a run is to outlive its terminal. Call this before a driver can undo that.
    pub fn note_ignored_signals() {
        // SAFETY: zeros are a valid `sigaction`, and without a new action the call only reads.
        let handler = unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(SIGHUP, std::ptr::null(), &mut action);
            action.sa_sigaction
        };
        IGNORES_HANGUP.store(handler == SIG_IGN, Ordering::Relaxed);
    }

    /// `handle` is told whether the request is Ctrl-C.
    pub fn on_request(mut handle: impl FnMut(bool) + Send + 'static) -> io::Result<()> {
        let mut wanted = Vec::new();
        for signal in [SIGINT, SIGTERM, SIGHUP] {
            let is_ignored = signal == SIGHUP && IGNORES_HANGUP.load(Ordering::Relaxed);
            // signal-hook would also call the earlier handler, and that of a driver's LLVM ends the program.
            // SAFETY: neither action runs any code.
            unsafe { libc::signal(signal, if is_ignored { SIG_IGN } else { SIG_DFL }) };
            wanted.extend((!is_ignored).then_some(signal));
        }
        let mut signals = Signals::new(wanted)?;
        let serve = move || signals.forever().for_each(|signal| handle(signal == SIGINT));
        thread::Builder::new().name("signals".into()).spawn(serve).map(drop)
    }
}

#[cfg(windows)]
mod system {
    use std::sync::{OnceLock, mpsc};
    use std::{io, thread};

    use windows_sys::Win32::System::Console::{
        CTRL_BREAK_EVENT, CTRL_C_EVENT, SetConsoleCtrlHandler,
    };
    use windows_sys::core::BOOL;

    static REQUESTS: OnceLock<mpsc::Sender<bool>> = OnceLock::new();

    /// Windows has no `nohup`.
    pub fn note_ignored_signals() {}

    extern "system" fn forward(event: u32) -> BOOL {
        let is_ctrl_c = matches!(event, CTRL_C_EVENT | CTRL_BREAK_EVENT);
        let _ = REQUESTS.get().map(|requests| requests.send(is_ctrl_c));
        if is_ctrl_c {
            return true.into();
        }
        // After a closed console or a logout, Windows ends the process as soon as this returns.
        loop {
            thread::park();
        }
    }

    /// `handle` is told whether the request is Ctrl-C.
    pub fn on_request(handle: impl FnMut(bool) + Send + 'static) -> io::Result<()> {
        let (sender, requests) = mpsc::channel();
        REQUESTS.get_or_init(|| sender);
        thread::Builder::new()
            .name("signals".into())
            .spawn(|| requests.into_iter().for_each(handle))?;
        // SAFETY: the handler is a function, which lives as long as the process.
        match unsafe { SetConsoleCtrlHandler(Some(forward), true.into()) } {
            0 => Err(io::Error::last_os_error()),
            _ => Ok(()),
        }
    }
}
