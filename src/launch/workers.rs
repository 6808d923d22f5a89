//! Child processes that build kernels beside this one.
//!
//! NVIDIA's driver and PoCL compile one thing at a time in a process, however many threads and
//! contexts ask. Workers leave their results in a cache, and this process takes them from there. It
//! builds whatever they haven't, so a worker that is slow to start, or that fails, costs nothing.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::{Condvar, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread;
use std::time::Duration;

use super::job::{Job, READY};
use crate::compute::{Device, Error, Result};
use crate::files::cache::{Cache, Key};

/// An idle worker stays for this long, since the ray tracer's jobs come soon after the solver's.
const PATIENCE: Duration = Duration::from_secs(3);
/// A GPU's driver opens one context at a time. Workers that all ask at once all get theirs last.
const STAGGER: Duration = Duration::from_millis(120);
/// Each worker has an OpenCL context and a compiler of its own.
const DEVICE_BYTES_PER_WORKER: u64 = 1 << 30;

pub struct WorkerOptions {
    /// The command that calls [`serve`](super::serve) for a device.
    pub command: fn(&Device) -> io::Result<Command>,
    pub most: usize,
    /// Whether they build the deferred kernels behind the running water. Elsewhere than in a live
    /// window, that would disturb the times that are reported.
    pub take_deferred: bool,
}

struct Pool {
    /// The jobs that are needed now, and then the deferred ones.
    queues: [VecDeque<Job>; 2],
    running: Vec<Key>,
    children: Vec<Child>,
    workers: usize,
    is_stopped: bool,
}

static OPTIONS: OnceLock<WorkerOptions> = OnceLock::new();
static POOL: Mutex<Pool> = Mutex::new(Pool {
    queues: [VecDeque::new(), VecDeque::new()],
    running: Vec::new(),
    children: Vec::new(),
    workers: 0,
    is_stopped: false,
});
static CHANGED: Condvar = Condvar::new();

fn pool() -> MutexGuard<'static, Pool> {
    POOL.lock().unwrap_or_else(PoisonError::into_inner)
}

/// While this lasts, builds may use workers. None starts before there is something to build.
pub struct Workers(());

impl Workers {
    pub fn enable(options: WorkerOptions) -> Self {
        let _ = OPTIONS.set(options);
        Self(())
    }

    /// Ends the workers, and makes the builds that are under way fail soon, for the program's end.
    pub fn stop() {
        let mut pool = pool();
        pool.is_stopped = true;
        pool.children.drain(..).for_each(end);
    }
}

impl Drop for Workers {
    fn drop(&mut self) {
        Self::stop();
    }
}

pub(super) fn take_deferred() -> bool {
    are_enabled() && OPTIONS.get().is_some_and(|options| options.take_deferred)
}

pub(super) fn are_enabled() -> bool {
    Cache::shared().is_some() && OPTIONS.get().is_some_and(|options| options.most > 0)
}

pub(super) fn offer(device: &Device, job: Job, is_deferred: bool) {
    let Some(options) = OPTIONS.get().filter(|it| it.take_deferred || !is_deferred) else {
        return;
    };
    let mut pool = pool();
    pool.queues[usize::from(is_deferred)].push_back(job);
    CHANGED.notify_all();
    let jobs = pool.running.len() + pool.queues.iter().map(VecDeque::len).sum::<usize>();
    let affordable = (device.memory() / DEVICE_BYTES_PER_WORKER) as usize;
    if pool.workers < options.most.min(affordable).min(jobs) {
        let (command, delay) = ((options.command)(device), STAGGER * pool.workers as u32);
        pool.workers += 1;
        thread::spawn(move || {
            thread::sleep(delay);
            if let Err(error) = command.and_then(supervise) {
                tracing::debug!("a build worker has ended: {error}");
            }
            self::pool().workers -= 1;
        });
    }
}

/// Fails once the program is ending, so that no more is compiled.
pub(super) fn ensure_going_on() -> Result<()> {
    if pool().is_stopped { Err(Error::Refused("the program is ending".into())) } else { Ok(()) }
}

pub(super) fn is_running(key: Key) -> bool {
    pool().running.contains(&key)
}

/// Takes a job back. If a worker has already begun it, this waits until that is done.
pub(super) fn withdraw(key: Key) {
    let mut pool = pool();
    pool.queues.iter_mut().for_each(|queue| queue.retain(|job| job.key != key));
    drop(CHANGED.wait_while(pool, |pool| pool.running.contains(&key)));
}

/// Starts a worker, and feeds it jobs until there are no more.
fn supervise(mut command: Command) -> io::Result<()> {
    let mut pool = pool();
    if pool.is_stopped || pool.queues.iter().all(VecDeque::is_empty) {
        return Ok(());
    }
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
    let (id, pipes) = (child.id(), child.stdin.take().zip(child.stdout.take()));
    pool.children.push(child);
    drop(pool);

    let outcome = pipes.map_or(Ok(()), |(input, output)| feed(input, BufReader::new(output)));
    let child = self::pool().children.extract_if(.., |child| child.id() == id).next();
    child.into_iter().for_each(end);
    outcome
}

fn feed(mut input: impl Write, output: impl BufRead) -> io::Result<()> {
    let mut lines = output.split(b'\n').map_while(io::Result::ok);
    let mut wait_until_ready = || match lines.any(|line| line.trim_ascii() == READY.as_bytes()) {
        true => Ok(()),
        false => Err(io::Error::from(io::ErrorKind::UnexpectedEof)),
    };
    wait_until_ready()?;
    while let Some(job) = next_job() {
        let line = serde_json::to_string(&job).map_err(io::Error::from);
        let outcome =
            line.and_then(|line| writeln!(input, "{line}")).and_then(|()| wait_until_ready());
        pool().running.retain(|running| *running != job.key);
        CHANGED.notify_all();
        outcome?;
    }
    Ok(())
}

fn next_job() -> Option<Job> {
    let is_idle = |pool: &mut Pool| pool.queues.iter().all(VecDeque::is_empty);
    let (mut pool, _) = CHANGED.wait_timeout_while(pool(), PATIENCE, is_idle).ok()?;
    let job = pool.queues.iter_mut().find_map(VecDeque::pop_front)?;
    pool.running.push(job.key);
    Some(job)
}

/// A worker has nothing to save: a cache entry appears only once it is whole.
fn end(mut child: Child) {
    let _ = child.kill().and_then(|()| child.wait());
}
