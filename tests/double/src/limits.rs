//! Holding a program to a personality's limits, which are tighter than PoCL's.

use std::ffi::c_void;

use opencl_sys::cl_icd::cl_icd_dispatch;
use opencl_sys::*;

use crate::contexts::born;
use crate::personalities::Personality;
use crate::quirks::Driver;
use crate::{refuse, reply};

pub fn install(table: &mut cl_icd_dispatch) {
    table.clGetKernelWorkGroupInfo = Some(work_group_info);
    table.clCreateBuffer = Some(create_buffer);
    table.clCreateSubBuffer = Some(create_sub_buffer);
}

unsafe fn personality_of(context: cl_context) -> Option<&'static Personality> {
    Driver::of_device(info!(clGetContextInfo(context, CL_CONTEXT_DEVICES)))?.personality
}

pub unsafe fn refusal_of_launch(
    queue: cl_command_queue,
    kernel: cl_kernel,
    dimensions: u32,
    group: *const usize,
) -> Option<i32> {
    let driver = Driver::behind(queue)?;
    let (limits, device) = (driver.personality?, driver.device());
    let items = || std::slice::from_raw_parts(group, dimensions as usize).iter().product::<usize>();
    if !group.is_null() && items() > limits.largest_work_group {
        return Some(CL_INVALID_WORK_GROUP_SIZE);
    }
    let local: u64 = info!(clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_LOCAL_MEM_SIZE));
    (local > limits.local_memory).then_some(CL_OUT_OF_RESOURCES)
}

unsafe extern "C" fn work_group_info(
    kernel: cl_kernel,
    device: cl_device_id,
    what: u32,
    capacity: usize,
    into: *mut c_void,
    size: *mut usize,
) -> i32 {
    match Driver::of_device(device).and_then(|driver| driver.personality) {
        Some(limits) if what == CL_KERNEL_WORK_GROUP_SIZE => {
            reply(&[limits.largest_work_group], capacity, into, size)
        }
        _ => next!(clGetKernelWorkGroupInfo(kernel, device, what, capacity, into, size)),
    }
}

unsafe extern "C" fn create_buffer(
    context: cl_context,
    flags: u64,
    size: usize,
    host: *mut c_void,
    code: *mut i32,
) -> cl_mem {
    if personality_of(context).is_some_and(|limits| size as u64 > limits.largest_allocation) {
        return refuse(code, CL_INVALID_BUFFER_SIZE);
    }
    born("buffer", context, next!(clCreateBuffer(context, flags, size, host, code)))
}

unsafe extern "C" fn create_sub_buffer(
    buffer: cl_mem,
    flags: u64,
    kind: u32,
    region: *const c_void,
    code: *mut i32,
) -> cl_mem {
    let origin = (*region.cast::<cl_buffer_region>()).origin;
    let limits = personality_of(info!(clGetMemObjectInfo(buffer, CL_MEM_CONTEXT)));
    if limits.is_some_and(|limits| !origin.is_multiple_of(limits.alignment)) {
        return refuse(code, CL_MISALIGNED_SUB_BUFFER_OFFSET);
    }
    next!(clCreateSubBuffer(buffer, flags, kind, region, code))
}
