//! OpenCL's side of a semaphore: importing it with `cl_khr_external_semaphore`.

use std::ffi::c_void;
use std::ptr;

use opencl3::types::{cl_command_queue, cl_context, cl_event};

use super::opencl::function;
use crate::compute::{self, Context, Device, Queue};
use crate::interop::handle::{Handle, fd_or_win32};
use crate::interop::{Error, Result};

const EXTENSION: &str =
    fd_or_win32("cl_khr_external_semaphore_opaque_fd", "cl_khr_external_semaphore_win32");
const CL_SEMAPHORE_HANDLE_OPAQUE_KHR: u64 = fd_or_win32(0x2055, 0x2056);
const CL_SEMAPHORE_TYPE_KHR: u64 = 0x203D;
const CL_SEMAPHORE_TYPE_BINARY_KHR: u64 = 1;

/// A signal or a wait. A binary semaphore needs none of the payloads that follow the semaphores.
type Operation = unsafe extern "system" fn(
    cl_command_queue,
    u32,
    *const *mut c_void,
    *const u64,
    u32,
    *const cl_event,
    *mut cl_event,
) -> i32;

#[derive(Clone, Copy)]
pub(super) struct ClSemaphoreCalls {
    create: unsafe extern "system" fn(cl_context, *const u64, *mut i32) -> *mut c_void,
    release: unsafe extern "system" fn(*mut c_void) -> i32,
    signal: Operation,
    wait: Operation,
}

impl ClSemaphoreCalls {
    pub(super) fn load(device: &Device) -> Result<Self> {
        // SAFETY: the types are those of cl_ext.h.
        let load = || unsafe {
            Some(Self {
                create: function(device, c"clCreateSemaphoreWithPropertiesKHR")?,
                release: function(device, c"clReleaseSemaphoreKHR")?,
                signal: function(device, c"clEnqueueSignalSemaphoresKHR")?,
                wait: function(device, c"clEnqueueWaitSemaphoresKHR")?,
            })
        };
        (device.has_extension(EXTENSION).then(load).flatten())
            .ok_or_else(|| Error::CannotShare(format!("the device does not list {EXTENSION}")))
    }
}

/// A binary semaphore that OpenCL has imported.
pub(super) struct ClSemaphore {
    calls: ClSemaphoreCalls,
    raw: *mut c_void,
    /// It must outlast the semaphore.
    _context: Context,
}

impl ClSemaphore {
    pub(super) fn import(
        context: &Context,
        calls: ClSemaphoreCalls,
        handle: &Handle,
    ) -> Result<Self> {
        handle.lend(|handle| {
            let list = [
                CL_SEMAPHORE_TYPE_KHR,
                CL_SEMAPHORE_TYPE_BINARY_KHR,
                CL_SEMAPHORE_HANDLE_OPAQUE_KHR,
                handle as u64,
                0,
            ];
            let mut code = 0;
            // SAFETY: the context is alive, and the list ends in 0.
            let raw = unsafe { (calls.create)(context.as_raw(), list.as_ptr(), &mut code) };
            check("clCreateSemaphoreWithPropertiesKHR", code, "importing a semaphore")?;
            Ok(Self { calls, raw, _context: context.clone() })
        })
    }

    /// Signals it once the queue's earlier commands have ended.
    pub(super) fn signal(&self, queue: &Queue) -> Result<()> {
        let code = self.enqueue(self.calls.signal, queue);
        check("clEnqueueSignalSemaphoresKHR", code, "signalling OpenGL")?;
        // Nobody may wait for a signal that has not been submitted.
        Ok(queue.flush()?)
    }

    /// Holds the queue's later commands until the signal.
    pub(super) fn wait(&self, queue: &Queue) -> Result<()> {
        let code = self.enqueue(self.calls.wait, queue);
        check("clEnqueueWaitSemaphoresKHR", code, "waiting for OpenGL")
    }

    fn enqueue(&self, operation: Operation, queue: &Queue) -> i32 {
        // SAFETY: the queue and the semaphore are alive.
        unsafe {
            operation(queue.as_raw(), 1, &self.raw, ptr::null(), 0, ptr::null(), ptr::null_mut())
        }
    }
}

impl Drop for ClSemaphore {
    fn drop(&mut self) {
        // SAFETY: this is our one reference.
        let code = unsafe { (self.calls.release)(self.raw) };
        if let Err(error) = check("clReleaseSemaphoreKHR", code, "freeing a semaphore") {
            tracing::debug!("{error}");
        }
    }
}

fn check(call: &'static str, code: i32, doing: &str) -> Result<()> {
    (code == 0).then_some(()).ok_or_else(|| compute::Error::call(call, code, doing).into())
}
