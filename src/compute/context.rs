//! An OpenCL context on one device.

use std::ffi::{CStr, c_char, c_void};
use std::fmt::Display;
use std::ptr;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use cl3::context::{
    CL_CONTEXT_DEVICES, CL_CONTEXT_PLATFORM, CL_CONTEXT_PROPERTIES, get_context_info,
};
use cl3::memory::{CL_MEM_ALLOC_HOST_PTR, CL_MEM_READ_WRITE};
use opencl3::types::{cl_context, cl_mem_flags};

use super::{Device, DeviceKind, Doing, Error, Result};

/// An OpenCL context on one device. Clones are the same context, and it lasts as long as any
/// clone or anything made from it.
#[derive(Clone, Debug)]
pub struct Context(Arc<Inner>);

#[derive(Debug)]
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
        let platform = device.platform.handle.id() as isize;
        Self::with_properties(device, &[CL_CONTEXT_PLATFORM, platform, 0])
    }

    /// Another reference to a `cl_context`, for work on one of its devices.
    ///
    /// # Safety
    /// `handle` must be a live context.
    pub unsafe fn from_raw(device: &Device, handle: *mut c_void) -> Result<Self> {
        const DOING: &str = "taking a context";
        let devices =
            get_context_info(handle, CL_CONTEXT_DEVICES).doing("clGetContextInfo", DOING)?;
        if !devices.to_vec_intptr().contains(&(device.as_raw() as isize)) {
            return Err(Error::Refused(format!("the context does not hold {}", device.name)));
        }
        cl!(DOING, clRetainContext(handle))?;
        Ok(Self::adopt(device, handle))
    }

    /// Its `cl_context`.
    pub fn as_raw(&self) -> *mut c_void {
        self.0.handle
    }

    /// `properties` is a list of keys and values that ends in 0.
    pub(crate) fn with_properties(device: &Device, properties: &[isize]) -> Result<Self> {
        assert_eq!(properties.last(), Some(&0));
        let (devices, properties) = ([device.handle.id()], properties.as_ptr());
        let handle =
            cl3::context::create_context(&devices, properties, Some(Self::log), ptr::null_mut())
                .doing("clCreateContext", format_args!("opening {}", device.name))?;
        Ok(Self::adopt(device, handle))
    }

    /// Takes ownership of a handle, and releases it when dropped.
    pub(crate) fn adopt(device: &Device, handle: cl_context) -> Self {
        Self(Arc::new(Inner { handle, device: device.clone(), host_bytes: AtomicU64::new(0) }))
    }

    /// The context's error callback: drivers say more here than their error codes do.
    pub(crate) unsafe extern "C" fn log(
        message: *const c_char,
        _: *const c_void,
        _: usize,
        _: *mut c_void,
    ) {
        if !message.is_null() {
            // SAFETY: the driver passes a C string that lasts for the call.
            let message = unsafe { CStr::from_ptr(message) }.to_string_lossy();
            tracing::warn!("the OpenCL driver says: {}", message.trim());
        }
    }

    /// The device that it runs on.
    pub fn device(&self) -> &Device {
        &self.0.device
    }

    /// The flags for a new buffer or image. By default PoCL allocates at first use, and aborts if
    /// that fails. With `CL_MEM_ALLOC_HOST_PTR` it allocates at once, and returns an error.
    pub(crate) fn memory_flags(&self) -> cl_mem_flags {
        match self.device().kind() {
            DeviceKind::Cpu => CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR,
            _ => CL_MEM_READ_WRITE,
        }
    }

    /// How many bytes have crossed between host and device so far, in either direction.
    pub fn host_bytes(&self) -> u64 {
        self.0.host_bytes.load(Ordering::Relaxed)
    }

    pub(crate) fn count_host_bytes(&self, bytes: usize) {
        self.0.host_bytes.fetch_add(bytes as u64, Ordering::Relaxed);
    }

    /// The keys and values that it was created with.
    pub(crate) fn properties(&self) -> Result<Vec<isize>> {
        let list = get_context_info(self.as_raw(), CL_CONTEXT_PROPERTIES);
        Ok(list.doing("clGetContextInfo", "reading a context's properties")?.to_vec_intptr())
    }

    /// Refuses an object that belongs to the context `owner`, unless that is this one.
    pub(super) fn ensure_owns(&self, owner: cl_context, object: impl Display) -> Result<()> {
        if owner != self.as_raw() {
            return Err(Error::Refused(format!("{object} belongs to another OpenCL context")));
        }
        Ok(())
    }
}

impl Drop for Inner {
    fn drop(&mut self) {
        super::error::log_failed_release(cl!("closing a context", clReleaseContext(self.handle)));
    }
}
