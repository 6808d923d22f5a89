//! An OpenCL queue and the GL context that it is paired with.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::{fmt, ptr};

use opencl3::types::cl_mem;

use super::external::Exporter;
use super::gl::{Calls, Gl, GlBuffer, GlRenderbuffer, GlTexture};
use super::record::HandoverRecord;
use super::{Result, SyncMode};
use crate::compute::{Context, Queue, cl};

/// What an `Interop` and its objects own together.
pub struct Pair {
    pub(super) queue: Queue,
    pub(super) gl: Rc<Gl>,
    pub(super) mode: Mode,
    /// The GL objects that have an OpenCL counterpart.
    pub(super) linked: RefCell<Vec<GlObject>>,
    /// Whether new objects are copied although they could be shared.
    pub(super) prefers_copies: Cell<bool>,
    /// The hand-overs since recording was started, if it was.
    pub(super) records: RefCell<Option<Vec<HandoverRecord>>>,
}

#[derive(Debug)]
pub(super) enum Mode {
    GlSharing(Cell<SyncMode>),
    ExternalMemory(Exporter),
    Copy { reason: String },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum GlObject {
    Buffer(GlBuffer),
    Texture(GlTexture),
    Renderbuffer(GlRenderbuffer),
}

impl Pair {
    pub(super) fn new(gl: &Rc<Gl>, queue: Queue, mode: Mode) -> Self {
        let (linked, prefers_copies, records) = Default::default();
        Self { queue, gl: Rc::clone(gl), mode, linked, prefers_copies, records }
    }

    pub(super) fn context(&self) -> &Context {
        self.queue.context()
    }

    pub(super) fn sync(&self) -> Option<SyncMode> {
        match &self.mode {
            Mode::GlSharing(sync) => Some(sync.get()),
            Mode::ExternalMemory(_) => Some(SyncMode::Finish),
            Mode::Copy { .. } => None,
        }
    }

    /// Whether a new object is to be shared.
    pub(super) fn shares(&self) -> bool {
        self.sync().is_some() && !self.prefers_copies.get()
    }

    pub(super) fn exporter(&self) -> Option<&Exporter> {
        match &self.mode {
            Mode::ExternalMemory(exporter) => Some(exporter),
            _ => None,
        }
    }

    pub(super) fn take_from_gl(&self, gl: Calls, shared: &[cl_mem]) -> Result<()> {
        if shared.is_empty() {
            return Ok(());
        }
        if self.sync() == Some(SyncMode::Finish) {
            // glFlush is not enough, because GL's commands must have completed.
            gl.finish();
        }
        if let Some(exporter) = self.exporter() {
            return exporter.opencl.acquire(&self.queue, shared);
        }
        let (queue, count, none) = (self.queue.as_raw(), shared.len() as u32, ptr::null_mut());
        Ok(cl!(
            "taking objects from OpenGL",
            clEnqueueAcquireGLObjects(queue, count, shared.as_ptr(), 0, none, none)
        )?)
    }

    pub(super) fn give_to_gl(&self, shared: &[cl_mem]) -> Result<()> {
        if shared.is_empty() {
            return Ok(());
        }
        let (queue, count, none) = (self.queue.as_raw(), shared.len() as u32, ptr::null_mut());
        match self.exporter() {
            Some(exporter) => exporter.opencl.release(&self.queue, shared)?,
            None => cl!(
                "giving objects back to OpenGL",
                clEnqueueReleaseGLObjects(queue, count, shared.as_ptr(), 0, none, none)
            )?,
        }
        // Implicit synchronisation works only on the thread that has the GL context current.
        if self.sync() == Some(SyncMode::Finish) || !self.gl.native.is_current() {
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
