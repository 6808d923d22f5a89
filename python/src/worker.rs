//! The thread that a simulation lives on.
//!
//! Python's thread only waits for it, without the GIL. So Ctrl-C is heard even while a driver compiles.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::SeqCst};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use anyhow::{Result, ensure};
use millrace::sim::Simulation;
use pyo3::prelude::*;

use crate::errors::{Error, raised};
use crate::fork;
use crate::messages::Inbox;
use crate::running::{Graphics, Progress, Running};

/// How often a waiting thread looks for signals and messages, and reports progress.
const TICK: Duration = Duration::from_millis(50);
/// That of a main thread, since drivers run their compilers on it.
const STACK_BYTES: usize = 8 << 20;

/// The number of workers that are not waiting for a job.
static BUSY: AtomicUsize = AtomicUsize::new(0);
static IS_EXITING: AtomicBool = AtomicBool::new(false);

type Job = Box<dyn FnOnce(&mut Running) + Send>;
/// A Python function that is called with the share of a job that is done.
pub type Report<'a, 'py> = Option<&'a Bound<'py, PyAny>>;

pub struct Worker {
    link: Option<(Sender<Job>, JoinHandle<()>)>,
    inbox: Inbox,
    /// Whether it may still be at a job that nobody waits for.
    is_abandoned: AtomicBool,
}

/// What a job and its caller tell each other.
#[derive(Default)]
struct Status {
    /// The bits of an `f64`.
    done: AtomicU64,
    is_cancelled: AtomicBool,
}

impl Status {
    fn progress(&self, done: f64) -> Result<()> {
        self.done.store(done.to_bits(), SeqCst);
        ensure!(!self.is_cancelled.load(SeqCst) && !IS_EXITING.load(SeqCst), "it was stopped");
        Ok(())
    }
}

struct Busy;

impl Busy {
    fn begin() -> Self {
        BUSY.fetch_add(1, SeqCst);
        Self
    }
}

impl Drop for Busy {
    fn drop(&mut self) {
        BUSY.fetch_sub(1, SeqCst);
    }
}

impl Worker {
    pub fn start(
        py: Python,
        report: Report,
        open: impl FnOnce() -> Result<Simulation> + Send + 'static,
    ) -> PyResult<Self> {
        fork::before_opencl()?;
        let ((jobs, queue), (answer, started)) = (mpsc::channel::<Job>(), mpsc::channel());
        let (inbox, mut busy) = (Inbox::default(), Busy::begin());
        let own_inbox = inbox.clone();
        let serve = move || {
            {
                let graphics = Graphics::new();
                let mut running = match open().and_then(|it| Running::new(it, &graphics)) {
                    Ok(running) => running,
                    Err(error) => return drop(answer.send(Err(error))),
                };
                let _ = answer.send(Ok(()));
                loop {
                    drop(busy);
                    let job = queue.recv();
                    busy = Busy::begin();
                    let Ok(job) = job else { break };
                    job(&mut running);
                }
            }
            drop(busy);
        };
        let builder = thread::Builder::new().name("millrace".into()).stack_size(STACK_BYTES);
        let thread = builder.spawn(move || own_inbox.collect(serve))?;
        let worker = Self { link: Some((jobs, thread)), inbox, is_abandoned: false.into() };
        worker.wait(py, report, &Status::default(), started).map(|()| worker)
    }

    /// Has the thread do some work, after any that it was given before.
    pub fn call<T: Send + 'static>(
        &self,
        py: Python,
        work: impl FnOnce(&mut Running) -> Result<T> + Send + 'static,
    ) -> PyResult<T> {
        self.call_long(py, None, |running, _| work(running))
    }

    /// As [`call`](Self::call), for work that tells its progress, and ends early after Ctrl-C.
    pub fn call_long<T: Send + 'static>(
        &self,
        py: Python,
        report: Report,
        work: impl FnOnce(&mut Running, Progress) -> Result<T> + Send + 'static,
    ) -> PyResult<T> {
        fork::check()?;
        let (status, (answer, outcome)) = (Arc::new(Status::default()), mpsc::channel());
        let own_status = Arc::clone(&status);
        let job: Job = Box::new(move |running| {
            let progress = |done| own_status.progress(done);
            let _ = answer.send(progress(0.0).and_then(|()| work(running, &progress)));
        });
        // If the thread has ended, the job is dropped, and waiting for its answer says so.
        let _ = self.link.as_ref().map(|(jobs, _)| jobs.send(job).ok());
        self.wait(py, report, &status, outcome)
    }

    fn wait<T: Send>(
        &self,
        py: Python,
        report: Report,
        status: &Status,
        mut outcome: Receiver<Result<T>>,
    ) -> PyResult<T> {
        let mut poll = || loop {
            let outcome = &mut outcome;
            let received = py.detach(move || outcome.recv_timeout(TICK));
            self.inbox.deliver(py)?;
            match received {
                Ok(result) => return PyResult::Ok(result.map_err(raised)),
                Err(RecvTimeoutError::Disconnected) => {
                    return Ok(Err(Error::new_err(
                        "the simulation has ended with an internal error",
                    )));
                }
                Err(RecvTimeoutError::Timeout) => py.check_signals()?,
            }
            report.map(|it| it.call1((f64::from_bits(status.done.load(SeqCst)),))).transpose()?;
        };
        let polled = poll();
        status.is_cancelled.store(true, SeqCst);
        self.is_abandoned.store(polled.is_err(), SeqCst);
        polled?
    }
}

impl Drop for Worker {
    /// Waits until the device's memory is free, unless a job is still running.
    fn drop(&mut self) {
        let Some((jobs, thread)) = self.link.take() else { return };
        if fork::is_fork_unusable() {
            return std::mem::forget((jobs, thread));
        }
        drop(jobs);
        if !*self.is_abandoned.get_mut() {
            let _ = thread.join();
        }
    }
}

/// Ends every job, and waits for that. A driver can crash if the process exits while it works.
#[pyfunction]
pub fn wait_for_workers(py: Python) -> PyResult<()> {
    IS_EXITING.store(true, SeqCst);
    let mut outcome = Ok(());
    while outcome.is_ok() && BUSY.load(SeqCst) > 0 && !fork::is_fork_unusable() {
        py.detach(|| thread::sleep(TICK));
        outcome = py.check_signals();
    }
    IS_EXITING.store(false, SeqCst);
    outcome
}
