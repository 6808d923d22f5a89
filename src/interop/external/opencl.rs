//! OpenCL's side of external memory: importing it with `cl_khr_external_memory`.

use std::ffi::{CStr, c_void};
use std::ptr;

use cl3::memory::{CL_MEM_READ_WRITE, create_buffer_with_properties, create_image_with_properties};
use opencl3::types::{cl_command_queue, cl_event, cl_mem};

use super::allocation::Allocation;
use crate::compute::{self, Context, Device, Doing, Format, ImageKind, Memory, Queue, runtime};
use crate::interop::Result;
use crate::interop::handle::fd_or_win32;

const CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_KHR: u64 = fd_or_win32(0x2060, 0x2061);

type HandOver = unsafe extern "system" fn(
    cl_command_queue,
    u32,
    *const cl_mem,
    u32,
    *const cl_event,
    *mut cl_event,
) -> i32;

/// The extension's two commands. Its provisional version had neither, and needed neither.
pub(in crate::interop) struct Importer {
    acquire: Option<HandOver>,
    release: Option<HandOver>,
}

impl Importer {
    pub(super) fn new(device: &Device) -> Self {
        // SAFETY: the types are those of cl_ext.h.
        unsafe {
            Self {
                acquire: function(device, c"clEnqueueAcquireExternalMemObjectsKHR"),
                release: function(device, c"clEnqueueReleaseExternalMemObjectsKHR"),
            }
        }
    }

    pub(super) fn buffer(context: &Context, allocation: &Allocation) -> Result<Memory> {
        let (bytes, none) = (allocation.bytes as usize, ptr::null_mut());
        // SAFETY: the context is alive, the list ends in 0, and no host pointer is given.
        import(context, allocation, |list| unsafe {
            create_buffer_with_properties(context.as_raw(), list, CL_MEM_READ_WRITE, bytes, none)
                .doing("clCreateBufferWithProperties", format_args!("importing {bytes} bytes"))
        })
    }

    pub(super) fn image(
        context: &Context,
        allocation: &Allocation,
        size: [usize; 3],
        format: Format,
    ) -> Result<Memory> {
        let (raw, flags, none) = (context.as_raw(), CL_MEM_READ_WRITE, ptr::null_mut());
        let description = ImageKind::D2.description(size);
        // SAFETY: the context is alive, the list ends in 0, and no host pointer is given.
        import(context, allocation, |list| unsafe {
            create_image_with_properties(raw, list, flags, &format.opencl(), &description, none)
                .doing("clCreateImageWithProperties", format_args!("importing {format:?} pixels"))
        })
    }

    pub(in crate::interop) fn acquire(&self, queue: &Queue, objects: &[cl_mem]) -> Result<()> {
        Ok(hand_over(self.acquire, queue, objects)
            .doing("clEnqueueAcquireExternalMemObjectsKHR", "taking objects from OpenGL")?)
    }

    pub(in crate::interop) fn release(&self, queue: &Queue, objects: &[cl_mem]) -> Result<()> {
        Ok(hand_over(self.release, queue, objects)
            .doing("clEnqueueReleaseExternalMemObjectsKHR", "giving objects back to OpenGL")?)
    }
}

/// A function of one of the device's extensions.
///
/// # Safety
/// `F` must be the type of the function of that name.
pub(super) unsafe fn function<F>(device: &Device, name: &CStr) -> Option<F> {
    let (runtime, platform) = (runtime().ok()?, device.platform.handle.id());
    let address = runtime.clGetExtensionFunctionAddressForPlatform(platform, name.as_ptr())?;
    // SAFETY: the caller vouches for the type.
    (!address.is_null()).then(|| unsafe { std::mem::transmute_copy::<*mut c_void, F>(&address) })
}

fn import(
    context: &Context,
    allocation: &Allocation,
    create: impl FnOnce(*const u64) -> compute::Result<cl_mem>,
) -> Result<Memory> {
    allocation.handle.lend(|handle| {
        let list = [CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_KHR, handle as u64, 0];
        Ok(Memory::adopt(context, create(list.as_ptr())?))
    })
}

fn hand_over(
    call: Option<HandOver>,
    queue: &Queue,
    objects: &[cl_mem],
) -> std::result::Result<(), i32> {
    let (count, none) = (objects.len() as u32, ptr::null_mut());
    // SAFETY: the queue and the objects are alive.
    match call.map(|call| unsafe { call(queue.as_raw(), count, objects.as_ptr(), 0, none, none) }) {
        None | Some(0) => Ok(()),
        Some(code) => Err(code),
    }
}
