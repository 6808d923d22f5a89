//! Work on a thread of its own, whose result the window looks for at each frame.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::thread;

use anyhow::{Result, anyhow};

/// Has the window draw a frame. Any thread can call it.
pub type Wake = Arc<dyn Fn() + Send + Sync>;

/// Dropping it abandons the result, and doesn't wait.
pub struct Background<T>(Receiver<Result<T>>);

impl<T: Send + 'static> Background<T> {
    pub fn start(wake: &Wake, work: impl FnOnce() -> Result<T> + Send + 'static) -> Self {
        let ((sender, receiver), wake) = (mpsc::channel(), wake.clone());
        thread::spawn(move || {
            let _ = sender.send(work());
            wake();
        });
        Self(receiver)
    }

    /// The result, once it is there. It is given once.
    pub fn poll(&self) -> Option<Result<T>> {
        match self.0.try_recv() {
            Ok(result) => Some(result),
            Err(TryRecvError::Empty) => None,
            Err(TryRecvError::Disconnected) => Some(Err(stopped())),
        }
    }

    pub fn wait(self) -> Result<T> {
        self.0.recv().map_err(|_| stopped())?
    }
}

fn stopped() -> anyhow::Error {
    anyhow!("a thread has stopped before its work was done")
}
