//! Typed arrays in device memory.

use std::marker::PhantomData;
use std::ptr;

use bytemuck::Pod;
use opencl3::memory::CL_MEM_READ_WRITE;
use opencl3::types::{cl_command_queue, cl_mem};

use super::error::log_failed_release;
use super::{Context, Doing, Error, Result};

/// An array of `T` in device memory.
#[derive(Debug)]
pub struct Buffer<T> {
    pub(crate) handle: cl_mem,
    /// The one queue that may use it, if it is shared with GL.
    pub(crate) only_on: Option<cl_command_queue>,
    len: usize,
    _context: Context,
    _element: PhantomData<T>,
}

// SAFETY: every OpenCL call on a memory object is thread-safe.
unsafe impl<T> Send for Buffer<T> {}
// SAFETY: as above.
unsafe impl<T> Sync for Buffer<T> {}

impl<T: Pod> Buffer<T> {
    /// Allocates `len` elements, whose values are unspecified until they are written.
    pub fn new(context: &Context, len: usize) -> Result<Self> {
        let bytes = Self::bytes_for(context, len)?;
        // SAFETY: the context is alive, and no host pointer is given.
        let handle = unsafe {
            cl3::memory::create_buffer(context.handle(), CL_MEM_READ_WRITE, bytes, ptr::null_mut())
        }
        .doing("clCreateBuffer", format_args!("allocating {bytes} bytes"))?;
        Ok(Self::adopt(context, handle, len))
    }

    /// Takes over a handle to `len` elements, and releases it in the end.
    pub(crate) fn adopt(context: &Context, handle: cl_mem, len: usize) -> Self {
        Self { handle, only_on: None, len, _context: context.clone(), _element: PhantomData }
    }

    /// The size of the store for `len` elements, if the device can allocate it.
    pub(crate) fn bytes_for(context: &Context, len: usize) -> Result<usize> {
        // OpenCL has no empty buffer.
        let bytes = len.max(1).saturating_mul(size_of::<T>());
        let device = context.device();
        if bytes as u64 > device.largest_allocation {
            return Err(Error::Refused(format!(
                "a buffer of {bytes} bytes is more than the {} that {} allocates at once",
                device.largest_allocation, device.name
            )));
        }
        Ok(bytes)
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether it has no elements.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }
}

impl<T> Drop for Buffer<T> {
    fn drop(&mut self) {
        log_failed_release(cl!("freeing a buffer", clReleaseMemObject(self.handle)));
    }
}
