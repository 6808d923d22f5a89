//! An OpenCL context on one device.

use std::ptr;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use opencl3::types::cl_context;

use super::{Device, Doing, Result};

/// An OpenCL context on one device. Clones are the same context, and it lasts as long as any
/// clone or anything made from it.
#[derive(Clone)]
pub struct Context(Arc<Inner>);

struct Inner {
    handle: cl_context,
    device: Device,
    host_bytes: AtomicU64,
}

// SAFETY: every OpenCL call on a context is thread-safe.
unsafe impl Send for Inner {}
// SAFETY: as above.
unsafe impl Sync for Inner {}

impl Context {
    /// A context that shares nothing with OpenGL.
    pub fn new(device: &Device) -> Result<Self> {
        let handle =
            cl3::context::create_context(&[device.handle.id()], ptr::null(), None, ptr::null_mut())
                .doing("clCreateContext", format_args!("opening {}", device.name))?;
        Ok(Self(Arc::new(Inner { handle, device: device.clone(), host_bytes: AtomicU64::new(0) })))
    }

    /// The device that it runs on.
    pub fn device(&self) -> &Device {
        &self.0.device
    }

    /// How many bytes have crossed between host and device so far, in either direction.
    pub fn host_bytes(&self) -> u64 {
        self.0.host_bytes.load(Ordering::Relaxed)
    }

    pub(crate) fn count_host_bytes(&self, bytes: usize) {
        self.0.host_bytes.fetch_add(bytes as u64, Ordering::Relaxed);
    }

    pub(crate) fn handle(&self) -> cl_context {
        self.0.handle
    }
}

impl Drop for Inner {
    fn drop(&mut self) {
        super::error::log_failed_release(cl!("closing a context", clReleaseContext(self.handle)));
    }
}
