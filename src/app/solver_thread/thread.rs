//! The thread itself, and the channels to it and from it.

use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::thread::{self, JoinHandle};

use anyhow::{Result, bail};

use super::messages::{Request, Response};
use super::server::Server;
use crate::compute::Context;

pub struct SolverThread {
    requests: Option<Sender<Request>>,
    responses: Receiver<Response>,
    thread: Option<JoinHandle<()>>,
    busy: bool,
}

impl SolverThread {
    /// `wake` is called whenever a response is ready.
    pub fn spawn(context: Context, wake: impl Fn() + Send + 'static) -> Result<Self> {
        let ((requests, incoming), (outgoing, responses)) = (mpsc::channel(), mpsc::channel());
        let thread = thread::Builder::new().name("solver".into()).spawn(move || {
            // Declared first, so that a panic closes the channel and then wakes the window.
            let wake = WakeAtEnd(wake);
            let (outgoing, mut server) = (outgoing, Server::new(context));
            for request in incoming {
                // The receiver outlives this thread.
                let _ = outgoing.send(server.handle(request));
                (wake.0)();
            }
        })?;
        Ok(Self { requests: Some(requests), responses, thread: Some(thread), busy: false })
    }

    pub fn is_busy(&self) -> bool {
        self.busy
    }

    pub fn send(&mut self, request: Request) {
        self.busy = true;
        // If the thread has gone, `receive` says so.
        if let Some(requests) = &self.requests {
            let _ = requests.send(request);
        }
    }

    pub fn receive(&mut self) -> Result<Option<Response>> {
        match self.responses.try_recv() {
            Ok(response) => {
                self.busy = false;
                Ok(Some(response))
            }
            Err(TryRecvError::Empty) => Ok(None),
            Err(TryRecvError::Disconnected) => bail!("the solver's thread has stopped"),
        }
    }
}

impl Drop for SolverThread {
    /// OpenCL's objects must be gone before GL's context is.
    fn drop(&mut self) {
        self.requests = None;
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

struct WakeAtEnd<F: Fn()>(F);

impl<F: Fn()> Drop for WakeAtEnd<F> {
    fn drop(&mut self) {
        self.0();
    }
}
