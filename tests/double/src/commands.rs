//! OpenCL's commands: each may use only the shared objects that its own queue holds.

use std::ffi::c_void;
use std::ptr::null_mut;

use opencl_sys::cl_icd::cl_icd_dispatch;
use opencl_sys::*;

use crate::ledger::{Holder, breach, ledger};
use crate::quirks::Quirk;

fn uses(call: &str, queue: cl_command_queue, memory: usize) {
    if let Some(wrapped) = ledger().wrapped.get(&memory)
        && wrapped.holder != Holder::Queue(queue as usize)
    {
        breach("use outside acquire", format_args!("{call} on {:?}", wrapped.object));
    }
}

fn waited_for(queue: cl_command_queue) {
    for wrapped in ledger().wrapped.values_mut() {
        if wrapped.holder == Holder::Leaving(queue as usize) {
            wrapped.holder = Holder::Gl;
        }
    }
}

unsafe extern "C" fn finish(queue: cl_command_queue) -> i32 {
    waited_for(queue);
    next!(clFinish(queue))
}

unsafe extern "C" fn wait_for_events(count: u32, events: *const cl_event) -> i32 {
    for event in std::slice::from_raw_parts(events, count as usize) {
        let mut queue: cl_command_queue = null_mut();
        let (capacity, into) = (size_of_val(&queue), (&raw mut queue).cast());
        next!(clGetEventInfo(*event, CL_EVENT_COMMAND_QUEUE, capacity, into, null_mut()));
        waited_for(queue);
    }
    next!(clWaitForEvents(count, events))
}

unsafe extern "C" fn set_argument(
    kernel: cl_kernel,
    place: u32,
    size: usize,
    value: *const c_void,
) -> i32 {
    let could_be_memory = size == size_of::<cl_mem>() && !value.is_null();
    let memory = could_be_memory.then(|| value.cast::<usize>().read_unaligned());
    let (mut ledger, key) = (ledger(), (kernel as usize, place));
    match memory.filter(|memory| ledger.wrapped.contains_key(memory)) {
        Some(memory) => ledger.arguments.insert(key, memory),
        None => ledger.arguments.remove(&key),
    };
    next!(clSetKernelArg(kernel, place, size, value))
}

unsafe extern "C" fn launch(
    queue: cl_command_queue,
    kernel: cl_kernel,
    dimensions: u32,
    offset: *const usize,
    items: *const usize,
    group: *const usize,
    waits: u32,
    events: *const cl_event,
    event: *mut cl_event,
) -> i32 {
    let is_losable = ledger().context_of(queue).is_some_and(|it| it.driver.has(Quirk::Losable));
    if is_losable && std::path::Path::new("lost").exists() {
        return CL_OUT_OF_RESOURCES;
    }
    let slots = (kernel as usize, 0)..=(kernel as usize, u32::MAX);
    let arguments: Vec<usize> =
        ledger().arguments.range(slots).map(|(_, memory)| *memory).collect();
    arguments.into_iter().for_each(|memory| uses("a kernel", queue, memory));
    next!(clEnqueueNDRangeKernel(
        queue, kernel, dimensions, offset, items, group, waits, events, event
    ))
}

pub fn install(table: &mut cl_icd_dispatch) {
    table.clFinish = Some(finish);
    table.clWaitForEvents = Some(wait_for_events);
    table.clSetKernelArg = Some(set_argument);
    table.clEnqueueNDRangeKernel = Some(launch);

    // The memory objects stand in brackets. The queue and the events are left out.
    macro_rules! check_transfers {
        ($($call:ident([$($memory:ident),*] $(, $argument:ident: $type:ty)*);)*) => {$({
            unsafe extern "C" fn hook(
                queue: cl_command_queue,
                $($memory: cl_mem,)*
                $($argument: $type,)*
                waits: u32,
                events: *const cl_event,
                event: *mut cl_event,
            ) -> i32 {
                $(uses(stringify!($call), queue, $memory as usize);)*
                next!($call(queue, $($memory,)* $($argument,)* waits, events, event))
            }
            table.$call = Some(hook);
        })*};
    }
    type Triple = *const usize;
    check_transfers! {
        clEnqueueReadBuffer([from], wait: u32, offset: usize, size: usize, to: *mut c_void);
        clEnqueueWriteBuffer([to], wait: u32, offset: usize, size: usize, from: *const c_void);
        clEnqueueCopyBuffer([from, to], from_offset: usize, to_offset: usize, size: usize);
        clEnqueueFillBuffer([to], pattern: *const c_void, width: usize, offset: usize, size: usize);
        clEnqueueCopyImage([from, to], from_at: Triple, to_at: Triple, size: Triple);
        clEnqueueCopyBufferToImage([from, to], offset: usize, at: Triple, size: Triple);
        clEnqueueCopyImageToBuffer([from, to], at: Triple, size: Triple, offset: usize);
        clEnqueueReadImage([from], wait: u32, at: Triple, size: Triple, row: usize, slice: usize, to: *mut c_void);
        clEnqueueWriteImage([to], wait: u32, at: Triple, size: Triple, row: usize, slice: usize, from: *const c_void);
    }
}
