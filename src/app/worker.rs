//! The solver's thread. The window sends one order at a time and gets one reply to each, so the
//! two never touch the same buffer, and a slow step or build holds up nothing but the water.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use anyhow::{Result, bail};

use super::engine::Pace;
use super::measures::{Sample, Status};
use super::runner::Runner;
use super::tasks::Task;
use crate::compute::Context;
use crate::present::Picture;
use crate::scene::{Scene, Vec3};
use crate::sim::{Code, Hand, State};

/// What the window wants of the next frame.
pub struct Order {
    pub scene: Arc<Scene>,
    /// A new `Arc` means that the files have changed.
    pub code: Arc<Code>,
    pub start: Option<Restart>,
    pub pace: Pace,
    pub patience: Option<Duration>,
    pub hand: Option<Hand>,
    pub hold: Option<(usize, Vec3)>,
    /// Whether anybody is looking at the plots.
    pub measure: bool,
    pub tasks: Vec<Task>,
}

impl Order {
    /// An order for a picture, with nothing moved.
    pub fn still(scene: Arc<Scene>, code: Arc<Code>) -> Self {
        Self {
            scene,
            code,
            start: None,
            pace: Pace::Still,
            patience: None,
            hand: None,
            hold: None,
            measure: false,
            tasks: Vec::new(),
        }
    }
}

pub enum Restart {
    Afresh,
    From(Box<State>),
}

impl Restart {
    /// From a checkpoint's state, if there is one.
    pub fn at(state: Option<State>) -> Self {
        state.map_or(Self::Afresh, |state| Self::From(state.into()))
    }
}

#[derive(Default)]
pub struct Reply {
    pub picture: Option<Picture>,
    pub status: Option<Status>,
    pub sample: Option<Sample>,
    pub news: Vec<News>,
    /// Whether a change waits for a build, so that a later order is needed to apply it.
    pub building: bool,
}

pub enum News {
    Started,
    Applied,
    /// A scene or code could not be used. Whatever ran before still runs.
    Refused(anyhow::Error),
    /// The solver blew up, and has gone back to its last good state.
    Unstable(anyhow::Error),
    /// The device has failed, and nothing more can be simulated.
    Lost(anyhow::Error),
    /// How a task ended.
    Task(Result<String>),
}

pub struct Worker {
    orders: Option<Sender<Order>>,
    replies: Receiver<Reply>,
    thread: Option<JoinHandle<()>>,
    busy: bool,
}

impl Worker {
    /// `wake` is called whenever a reply is ready.
    pub fn spawn(context: Context, wake: impl Fn() + Send + 'static) -> Result<Self> {
        let ((orders, incoming), (outgoing, replies)) = (mpsc::channel(), mpsc::channel());
        let thread = thread::Builder::new().name("solver".into()).spawn(move || {
            // Declared first, so that a panic closes the channel and then wakes the window.
            let wake = WakeAtEnd(wake);
            let (outgoing, mut runner) = (outgoing, Runner::new(context));
            for order in incoming {
                // The receiver outlives this thread.
                let _ = outgoing.send(runner.fulfil(order));
                (wake.0)();
            }
        })?;
        Ok(Self { orders: Some(orders), replies, thread: Some(thread), busy: false })
    }

    pub fn is_busy(&self) -> bool {
        self.busy
    }

    pub fn send(&mut self, order: Order) {
        self.busy = true;
        // If the thread has gone, `reply` says so.
        if let Some(orders) = &self.orders {
            let _ = orders.send(order);
        }
    }

    pub fn reply(&mut self) -> Result<Option<Reply>> {
        match self.replies.try_recv() {
            Ok(reply) => {
                self.busy = false;
                Ok(Some(reply))
            }
            Err(TryRecvError::Empty) => Ok(None),
            Err(TryRecvError::Disconnected) => bail!("the solver's thread has stopped"),
        }
    }
}

impl Drop for Worker {
    /// OpenCL's objects must be gone before GL's context is.
    fn drop(&mut self) {
        self.orders = None;
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

struct WakeAtEnd<F: Fn()>(F);

impl<F: Fn()> Drop for WakeAtEnd<F> {
    fn drop(&mut self) {
        self.0();
    }
}
