//! The memory object inside a buffer or an image.

use cl3::info_type::InfoType;
use cl3::memory::{CL_MEM_CONTEXT, get_mem_object_info};
use opencl3::types::{cl_command_queue, cl_context, cl_mem};

use super::error::log_failed_release;
use super::{Context, Doing, Result};

/// One reference to a `cl_mem`.
#[derive(Debug)]
pub struct Memory {
    pub(crate) handle: cl_mem,
    /// The one queue that may use it, if it is shared with GL.
    pub(crate) only_on: Option<cl_command_queue>,
    pub(super) context: Context,
}

// SAFETY: every OpenCL call on a memory object is thread-safe.
unsafe impl Send for Memory {}
// SAFETY: as above.
unsafe impl Sync for Memory {}

impl Memory {
    /// Takes ownership of a handle, and releases it when dropped.
    pub(crate) fn adopt(context: &Context, handle: cl_mem) -> Self {
        Self { handle, only_on: None, context: context.clone() }
    }

    /// # Safety
    /// `handle` must be a live memory object.
    pub(super) unsafe fn retain(context: &Context, handle: cl_mem) -> Result<Self> {
        cl!("taking a memory object", clRetainMemObject(handle))?;
        let memory = Self::adopt(context, handle);
        let owner = memory.info(CL_MEM_CONTEXT)?.to_ptr() as cl_context;
        context.ensure_owns(owner, "the memory object")?;
        Ok(memory)
    }

    pub(super) fn info(&self, what: u32) -> Result<InfoType> {
        get_mem_object_info(self.handle, what)
            .doing("clGetMemObjectInfo", "examining a memory object")
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        log_failed_release(cl!("freeing a memory object", clReleaseMemObject(self.handle)));
    }
}
