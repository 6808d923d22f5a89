//! The two semaphores by which GL and OpenCL order their work on the device, while the host goes on.

use std::cell::Cell;
use std::fmt;
use std::rc::Rc;

use super::opencl_semaphore::{ClSemaphore, ClSemaphoreCalls};
use super::vulkan::Vulkan;
use crate::compute::{Context, Queue};
use crate::interop::Result;
use crate::interop::gl::{Gl, GlObject, GlSemaphore, SemaphoreCalls};

/// A binary semaphore may not be signalled again until its wait has run. Only a signal in the other
/// direction proves that it has, so the two must take turns. A hand-over that is out of turn, as
/// with one guard inside another, finishes instead.
pub(in crate::interop) struct Semaphores {
    to_cl: Semaphore,
    to_gl: Semaphore,
    is_gls_turn: Cell<bool>,
}

/// One semaphore, as each API knows it.
struct Semaphore {
    gl: Rc<Gl>,
    in_gl: GlSemaphore,
    in_cl: ClSemaphore,
}

impl Semaphores {
    pub(super) fn new(vulkan: &Vulkan, gl: &Rc<Gl>, context: &Context) -> Result<Self> {
        let cl_calls = ClSemaphoreCalls::load(context.device())?;
        let gl_calls = SemaphoreCalls::load(gl)?;
        let create = || -> Result<Semaphore> {
            let handle = vulkan.export_semaphore()?;
            let in_cl = ClSemaphore::import(context, cl_calls, &handle)?;
            let in_gl = GlSemaphore::import(gl.calls()?, gl_calls, &handle)?;
            Ok(Semaphore { gl: Rc::clone(gl), in_gl, in_cl })
        };
        Ok(Self { to_cl: create()?, to_gl: create()?, is_gls_turn: true.into() })
    }

    /// Puts the queue's later commands after GL's earlier ones.
    pub(in crate::interop) fn pass_to_cl(&self, queue: &Queue, objects: &[GlObject]) -> Result<()> {
        let Semaphore { gl, in_gl, in_cl } = &self.to_cl;
        let gl = gl.calls()?;
        if !self.is_gls_turn.replace(false) {
            gl.finish();
            return Ok(());
        }
        in_gl.signal(gl, objects);
        in_cl.wait(queue)
    }

    /// Puts GL's later commands after the queue's earlier ones.
    pub(in crate::interop) fn pass_to_gl(&self, queue: &Queue, objects: &[GlObject]) -> Result<()> {
        let Semaphore { gl, in_gl, in_cl } = &self.to_gl;
        let (Ok(gl), false) = (gl.calls(), self.is_gls_turn.get()) else {
            return Ok(queue.finish()?);
        };
        in_cl.signal(queue)?;
        in_gl.wait(gl, objects);
        self.is_gls_turn.set(true);
        Ok(())
    }
}

impl fmt::Debug for Semaphores {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Semaphores").finish_non_exhaustive()
    }
}

impl Drop for Semaphore {
    fn drop(&mut self) {
        if let Ok(gl) = self.gl.calls() {
            // GL's last wait may not have run yet.
            gl.finish();
            self.in_gl.delete(gl);
        }
    }
}
