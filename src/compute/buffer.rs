//! Typed arrays in device memory.

use std::ffi::c_void;
use std::marker::PhantomData;
use std::ptr;

use bytemuck::Pod;
use opencl3::memory::{CL_MEM_OBJECT_BUFFER, CL_MEM_SIZE, CL_MEM_TYPE};

use super::{Context, Doing, Error, Memory, Result};

/// An array of `T` in device memory.
#[derive(Debug)]
pub struct Buffer<T> {
    pub(crate) memory: Memory,
    len: usize,
    _element: PhantomData<T>,
}

// SAFETY: it holds no `T` on the host.
unsafe impl<T> Send for Buffer<T> {}
// SAFETY: as above.
unsafe impl<T> Sync for Buffer<T> {}

impl<T: Pod> Buffer<T> {
    /// Allocates `len` elements, whose values are unspecified until they are written.
    pub fn new(context: &Context, len: usize) -> Result<Self> {
        let bytes = Self::bytes_for(context, len)?;
        // SAFETY: the context is alive, and no host pointer is given.
        let handle = unsafe {
            cl3::memory::create_buffer(
                context.as_raw(),
                context.memory_flags(),
                bytes,
                ptr::null_mut(),
            )
        }
        .doing("clCreateBuffer", format_args!("allocating {bytes} bytes"))?;
        Ok(Self::over(Memory::adopt(context, handle), len))
    }

    /// Another reference to a `cl_mem` of this context, as the whole elements that it holds.
    ///
    /// # Safety
    /// `handle` must be a live memory object. Host memory that it uses must outlive the result, and
    /// an object of GL's must be acquired whenever the result is used.
    pub unsafe fn from_raw(context: &Context, handle: *mut c_void) -> Result<Self> {
        // SAFETY: the caller vouches for the handle.
        let memory = unsafe { Memory::retain(context, handle) }?;
        if memory.info(CL_MEM_TYPE)?.to_uint() != CL_MEM_OBJECT_BUFFER {
            return Err(Error::Refused("the memory object is not a buffer".into()));
        }
        let len = memory.info(CL_MEM_SIZE)?.to_size().checked_div(size_of::<T>()).unwrap_or(0);
        Ok(Self::over(memory, len))
    }

    /// Its `cl_mem`.
    pub fn as_raw(&self) -> *mut c_void {
        self.memory.handle
    }

    /// `memory` must hold at least `len` elements.
    pub(crate) fn over(memory: Memory, len: usize) -> Self {
        Self { memory, len, _element: PhantomData }
    }

    /// The same memory, as elements of the same size.
    #[cfg(feature = "sim")]
    pub(crate) fn cast<U: Pod>(self) -> Buffer<U> {
        const { assert!(size_of::<U>() == size_of::<T>()) };
        Buffer::over(self.memory, self.len)
    }

    /// Another buffer in this one's memory. `offset` is in bytes, and must suit the device's alignment.
    #[cfg(feature = "sim")]
    pub(crate) fn part<U: Pod>(&self, offset: usize, len: usize) -> Result<Buffer<U>> {
        let region = cl3::memory::cl_buffer_region { origin: offset, size: len * size_of::<U>() };
        // SAFETY: the buffer is alive, and the driver checks the region against it.
        let handle = unsafe {
            cl3::memory::create_sub_buffer(
                self.as_raw(),
                0,
                cl3::memory::CL_BUFFER_CREATE_TYPE_REGION,
                (&raw const region).cast(),
            )
        }
        .doing("clCreateSubBuffer", "dividing a buffer")?;
        Ok(Buffer::over(Memory::adopt(&self.memory.context, handle), len))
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
