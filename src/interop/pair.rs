//! An OpenCL queue and the GL context that it is paired with.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;
use std::{fmt, ptr};

use opencl3::types::cl_mem;

use super::external::{Exporter, Semaphores};
use super::gl::{Calls, Gl, GlObject};
use super::record::HandoverRecord;
use super::{Result, SyncMode};
use crate::compute::{Context, Queue, cl};

/// What an `Interop` and its objects own together.
pub struct Pair {
    pub(super) queue: Queue,
    pub(super) gl: Rc<Gl>,
    pub(super) mode: Mode,
    /// How shared objects change hands at present.
    pub(super) sync: Cell<SyncMode>,
    /// Why nothing but finishing works, once that is known.
    pub(super) must_finish: OnceCell<String>,
    /// The GL objects that have an OpenCL counterpart.
    pub(super) linked: RefCell<Vec<GlObject>>,
    /// Whether new objects are copied although they could be shared.
    pub(super) prefers_copies: Cell<bool>,
    /// The hand-overs since recording was started, if it was.
    pub(super) records: RefCell<Option<Vec<HandoverRecord>>>,
}

#[derive(Debug)]
pub(super) enum Mode {
    GlSharing,
    ExternalMemory(Exporter, Option<Box<Semaphores>>),
    Copy { reason: String },
}

impl Mode {
    /// Its way of synchronising in which the host does not wait.
    pub(super) fn device_sync(&self) -> SyncMode {
        match self {
            Self::ExternalMemory(..) => SyncMode::Semaphores,
            _ => SyncMode::Implicit,
        }
    }
}

/// A shared object, as OpenCL and as GL know it.
pub(super) type Shared = (cl_mem, GlObject);

impl Pair {
    pub(super) fn new(gl: &Rc<Gl>, queue: Queue, mode: Mode) -> Self {
        let (gl, sync) = (Rc::clone(gl), mode.device_sync().into());
        let (must_finish, linked, prefers_copies, records) = Default::default();
        Self { queue, gl, mode, sync, must_finish, linked, prefers_copies, records }
    }

    /// Finishes both sides at every hand-over from now on.
    pub(super) fn fall_back_to_finish(&self, reason: String) {
        self.sync.set(SyncMode::Finish);
        self.must_finish.get_or_init(|| reason);
    }

    pub(super) fn context(&self) -> &Context {
        self.queue.context()
    }

    pub(super) fn sync(&self) -> Option<SyncMode> {
        (!matches!(self.mode, Mode::Copy { .. })).then(|| self.sync.get())
    }

    /// Whether a new object is to be shared.
    pub(super) fn shares(&self) -> bool {
        self.sync().is_some() && !self.prefers_copies.get()
    }

    pub(super) fn exporter(&self) -> Option<&Exporter> {
        match &self.mode {
            Mode::ExternalMemory(exporter, _) => Some(exporter),
            _ => None,
        }
    }

    /// The semaphores, if they are in use.
    fn semaphores(&self) -> Option<&Semaphores> {
        match (&self.mode, self.sync.get()) {
            (Mode::ExternalMemory(_, semaphores), SyncMode::Semaphores) => semaphores.as_deref(),
            _ => None,
        }
    }

    pub(super) fn take_from_gl(&self, gl: Calls, shared: &[Shared]) -> Result<()> {
        if shared.is_empty() {
            return Ok(());
        }
        let (in_cl, in_gl): (Vec<_>, Vec<_>) = shared.iter().copied().unzip();
        if let Some(semaphores) = self.semaphores() {
            semaphores.pass_to_cl(&self.queue, &in_gl)?;
        } else if self.sync.get() != SyncMode::Implicit {
            // glFlush is not enough, because GL's commands must have completed.
            gl.finish();
        }
        if let Some(exporter) = self.exporter() {
            return exporter.opencl.acquire(&self.queue, &in_cl);
        }
        let (queue, count, none) = (self.queue.as_raw(), in_cl.len() as u32, ptr::null_mut());
        Ok(cl!(
            "taking objects from OpenGL",
            clEnqueueAcquireGLObjects(queue, count, in_cl.as_ptr(), 0, none, none)
        )?)
    }

    pub(super) fn give_to_gl(&self, shared: &[Shared]) -> Result<()> {
        if shared.is_empty() {
            return Ok(());
        }
        let (in_cl, in_gl): (Vec<_>, Vec<_>) = shared.iter().copied().unzip();
        let (queue, count, none) = (self.queue.as_raw(), in_cl.len() as u32, ptr::null_mut());
        match self.exporter() {
            Some(exporter) => exporter.opencl.release(&self.queue, &in_cl)?,
            None => cl!(
                "giving objects back to OpenGL",
                clEnqueueReleaseGLObjects(queue, count, in_cl.as_ptr(), 0, none, none)
            )?,
        }
        if let Some(semaphores) = self.semaphores() {
            return semaphores.pass_to_gl(&self.queue, &in_gl);
        }
        // Implicit synchronisation works only on the thread that has the GL context current.
        if self.sync.get() != SyncMode::Implicit || !self.gl.native.is_current() {
            self.queue.finish()?;
        }
        Ok(())
    }

    /// Releases an object's OpenCL memory, after waiting for both APIs to finish with it.
    pub(super) fn free<M>(&self, memory: &mut Option<M>) -> Result<()> {
        self.gl.calls()?.finish();
        // After a failure the device runs nothing more, so the object can go all the same.
        let finished = self.queue.finish();
        *memory = None;
        Ok(finished?)
    }

    /// [`free`](Self::free) for an object that is being dropped.
    pub(super) fn free_or_leak<M>(&self, memory: &mut Option<M>) {
        if !self.gl.native.is_current() {
            tracing::warn!("a shared object is leaked: drop it while its GL context is current");
            std::mem::forget(memory.take());
        } else if let Err(error) = self.free(memory) {
            tracing::debug!("{error}");
        }
    }
}

impl fmt::Debug for Pair {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Interop")
            .field("device", &self.context().device().name())
            .field("renderer", &self.gl.renderer)
            .field("mode", &self.mode)
            .field("sync", &self.sync())
            .field("must_finish", &self.must_finish.get())
            .finish_non_exhaustive()
    }
}

impl Drop for Pair {
    fn drop(&mut self) {
        if self.sync().is_some() && !self.gl.native.is_current() {
            // The GL context may be gone, and releasing the OpenCL one after it crashes NVIDIA.
            tracing::warn!("an OpenCL context is leaked: drop it while its GL context is current");
            std::mem::forget(self.context().clone());
        }
    }
}
