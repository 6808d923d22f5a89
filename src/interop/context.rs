//! An OpenCL context that is paired with a GL context.

use std::cell::OnceCell;
use std::fmt;
use std::rc::Rc;

use bytemuck::Pod;

use super::gl::{Calls, Gl};
use super::negotiation::Negotiation;
use super::{
    Acquired, Flow, Format, Objects, Options, Result, SharedBuffer, SharedTexture, SyncMode,
};
use crate::compute::{Context, Queue};

/// An OpenCL context that is paired with a GL context, and the source of shared objects.
///
/// It stays on the thread that made it, and works while that GL context is current. Other threads
/// compute with clones of its [`context`](Self::context) and queues of their own.
pub struct Interop {
    queue: Queue,
    pub(crate) gl: Rc<Gl>,
    mode: Mode,
    /// Whether a texture that cannot be shared is an error, and not a reason to copy it.
    pub(crate) must_share: bool,
    /// The outcome of the self-test for textures, which the first texture sets off.
    pub(super) texture_test: OnceCell<std::result::Result<(), String>>,
}

#[derive(Debug)]
pub(super) enum Mode {
    Shared(SyncMode),
    Copy { reason: String },
}

impl Interop {
    /// Pairs OpenCL with the GL context that is current on this thread.
    ///
    /// Every platform is tried, the fastest device first, and sharing counts only once GL has read
    /// back a pattern that a kernel wrote. Failing that, objects are copied, and
    /// [`copy_reason`](Self::copy_reason) says why.
    pub fn negotiate(options: &Options) -> Result<Self> {
        Negotiation::new(options)?.run()
    }

    pub(super) fn new(
        gl: &Rc<Gl>,
        context: &Context,
        mode: Mode,
        must_share: bool,
    ) -> Result<Self> {
        let queue = Queue::new(context)?;
        Ok(Self { queue, gl: Rc::clone(gl), mode, must_share, texture_test: OnceCell::new() })
    }

    /// The OpenCL context, for programs, further queues and buffers that GL need not see.
    pub fn context(&self) -> &Context {
        self.queue.context()
    }

    /// The queue that acquires and releases, and so the only one that may use shared objects.
    pub fn queue(&self) -> &Queue {
        &self.queue
    }

    /// Whether OpenCL works on GL's own memory, and not on a copy.
    pub fn is_shared(&self) -> bool {
        self.sync().is_some()
    }

    /// Why objects are copied, if they are.
    pub fn copy_reason(&self) -> Option<&str> {
        match &self.mode {
            Mode::Shared(_) => None,
            Mode::Copy { reason } => Some(reason),
        }
    }

    /// How the two sides wait for each other, if they share.
    pub fn sync(&self) -> Option<SyncMode> {
        match self.mode {
            Mode::Shared(sync) => Some(sync),
            Mode::Copy { .. } => None,
        }
    }

    /// A GL buffer of `len` elements that kernels can use. Its contents start out unspecified.
    pub fn buffer<T: Pod>(&self, len: usize, flow: Flow) -> Result<SharedBuffer<'_, T>> {
        SharedBuffer::new(self, len, flow)
    }

    /// A GL 2D texture, without mipmaps, that kernels can use. Its contents start out unspecified.
    pub fn texture(
        &self,
        width: usize,
        height: usize,
        format: Format,
        flow: Flow,
    ) -> Result<SharedTexture<'_>> {
        SharedTexture::new(self, [width, height], format, flow)
    }

    /// Hands objects to OpenCL until the guard ends: one, or a tuple or `Vec` of them.
    ///
    /// Each call costs about half a millisecond whatever it holds, so make one a frame.
    pub fn acquire<O: Objects>(&self, objects: O) -> Result<Acquired<'_, O>> {
        Acquired::new(self, objects)
    }

    /// Gives up implicit synchronisation.
    pub(crate) fn finish_both_sides(&mut self) {
        if let Mode::Shared(sync) = &mut self.mode {
            *sync = SyncMode::Finish;
        }
    }

    /// Ends OpenCL's side of an object, once neither side has work left that might use it.
    pub(super) fn free<M>(&self, memory: &mut Option<M>) -> Result<()> {
        self.gl.calls()?.finish();
        // After a failure the device runs nothing more, so the object can go all the same.
        let finished = self.queue.finish();
        *memory = None;
        Ok(finished?)
    }

    /// [`free`](Self::free) for an object that is being dropped. Returns the means to delete
    /// GL's side, if GL can still be reached.
    pub(super) fn retire<M>(&self, memory: &mut Option<M>) -> Option<Calls<'_>> {
        let Ok(gl) = self.gl.calls() else {
            tracing::warn!("a shared object is leaked: drop it while its GL context is current");
            std::mem::forget(memory.take());
            return None;
        };
        if let Err(error) = self.free(memory) {
            tracing::debug!("{error}");
        }
        Some(gl)
    }
}

impl fmt::Debug for Interop {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Interop")
            .field("device", &self.context().device().name())
            .field("renderer", &self.gl.renderer)
            .field("mode", &self.mode)
            .finish_non_exhaustive()
    }
}

impl Drop for Interop {
    fn drop(&mut self) {
        if self.is_shared() && !self.gl.native.is_current() {
            // The GL context may be gone, and releasing the OpenCL one after it crashes NVIDIA.
            tracing::warn!("an OpenCL context is leaked: drop it while its GL context is current");
            std::mem::forget(self.context().clone());
        }
    }
}
