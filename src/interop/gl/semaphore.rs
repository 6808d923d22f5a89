//! `GL_EXT_semaphore`, which glow does not have.

use std::ffi::CStr;

use glow::HasContext;

use super::memory::HANDLE_TYPE_OPAQUE_EXT;
use super::{Calls, Gl, GlObject};
use crate::interop::Result;
use crate::interop::handle::{Handle, RawHandle, fd_or_win32};

const EXTENSION: &str = fd_or_win32("GL_EXT_semaphore_fd", "GL_EXT_semaphore_win32");
const IMPORT: &CStr = fd_or_win32(c"glImportSemaphoreFdEXT", c"glImportSemaphoreWin32HandleEXT");
/// OpenCL knows nothing of layouts, and this is the one that allows any access.
const LAYOUT_GENERAL_EXT: u32 = 0x958D;

/// A signal or a wait. It takes the semaphore, then buffers, and then textures and their layouts.
type Operation = unsafe extern "system" fn(u32, u32, *const u32, u32, *const u32, *const u32);

#[derive(Clone, Copy)]
pub(in crate::interop) struct SemaphoreCalls {
    create: unsafe extern "system" fn(i32, *mut u32),
    delete: unsafe extern "system" fn(i32, *const u32),
    import: unsafe extern "system" fn(u32, u32, RawHandle),
    signal: Operation,
    wait: Operation,
}

impl SemaphoreCalls {
    pub(in crate::interop) fn load(gl: &Gl) -> Result<Self> {
        // SAFETY: the types are those of glext.h.
        gl.extension(EXTENSION, || unsafe {
            Some(Self {
                create: gl.function(c"glGenSemaphoresEXT")?,
                delete: gl.function(c"glDeleteSemaphoresEXT")?,
                import: gl.function(IMPORT)?,
                signal: gl.function(c"glSignalSemaphoreEXT")?,
                wait: gl.function(c"glWaitSemaphoreEXT")?,
            })
        })
    }
}

/// A binary semaphore that GL has imported.
pub(in crate::interop) struct GlSemaphore {
    calls: SemaphoreCalls,
    name: u32,
}

impl GlSemaphore {
    pub(in crate::interop) fn import(
        _: Calls,
        calls: SemaphoreCalls,
        handle: &Handle,
    ) -> Result<Self> {
        let mut name = 0;
        // SAFETY: the context is current, and the handle is a semaphore's.
        handle.lend(|handle| unsafe {
            (calls.create)(1, &mut name);
            (calls.import)(name, HANDLE_TYPE_OPAQUE_EXT, handle);
            Ok(Self { calls, name })
        })
    }

    /// Signals it once GL's earlier commands have ended, with their writes to `objects` visible.
    pub(in crate::interop) fn signal(&self, gl: Calls, objects: &[GlObject]) {
        self.enqueue(self.calls.signal, gl, objects);
        // Nobody may wait for a signal that has not been submitted.
        // SAFETY: the context is current.
        unsafe { gl.0.flush() }
    }

    /// Holds GL's later commands until the signal, and has them see what was written to `objects`.
    pub(in crate::interop) fn wait(&self, gl: Calls, objects: &[GlObject]) {
        self.enqueue(self.calls.wait, gl, objects);
    }

    fn enqueue(&self, operation: Operation, _: Calls, objects: &[GlObject]) {
        let (mut buffers, mut textures) = (Vec::new(), Vec::new());
        for object in objects {
            match object {
                GlObject::Buffer(buffer) => buffers.push(buffer.0.get()),
                GlObject::Texture(texture) => textures.push(texture.name.get()),
                GlObject::Renderbuffer(_) => unreachable!("none lies in external memory"),
            }
        }
        let layouts = vec![LAYOUT_GENERAL_EXT; textures.len()];
        // SAFETY: the context is current, and each list has the length that is given.
        unsafe {
            operation(
                self.name,
                buffers.len() as u32,
                buffers.as_ptr(),
                textures.len() as u32,
                textures.as_ptr(),
                layouts.as_ptr(),
            );
        }
    }

    pub(in crate::interop) fn delete(&self, _: Calls) {
        // SAFETY: the context is current.
        unsafe { (self.calls.delete)(1, &self.name) }
    }
}
