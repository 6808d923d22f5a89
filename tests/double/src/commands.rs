//! OpenCL's commands: each may use only the shared objects that its own queue holds.

use std::ffi::c_void;

use opencl_sys::cl_icd::cl_icd_dispatch;
use opencl_sys::*;

use crate::ledger::{Holder, breach, ledger, note};
use crate::limits;
use crate::quirks::{Driver, Quirk};
use crate::semaphores::{self, Side};

fn uses(call: &str, queue: cl_command_queue, memory: usize) {
    if let Some(wrapped) = ledger().wrapped.get(&memory)
        && wrapped.holder != Holder::Queue(queue as usize)
    {
        breach("use outside acquire", format_args!("{call} on {:?}", wrapped.object));
    }
}

fn waited_for(queue: cl_command_queue) {
    for wrapped in ledger().wrapped.values_mut() {
        if let Holder::Leaving(from) | Holder::Returning { queue: from, .. } = wrapped.holder
            && from == queue as usize
        {
            wrapped.holder = Holder::Gl;
        }
    }
    semaphores::finished(Side::Queue(queue as usize));
}

unsafe extern "C" fn flush(queue: cl_command_queue) -> i32 {
    semaphores::flushed(Side::Queue(queue as usize));
    next!(clFlush(queue))
}

unsafe extern "C" fn finish(queue: cl_command_queue) -> i32 {
    waited_for(queue);
    next!(clFinish(queue))
}

unsafe extern "C" fn wait_for_events(count: u32, events: *const cl_event) -> i32 {
    for event in std::slice::from_raw_parts(events, count as usize) {
        waited_for(info!(clGetEventInfo(*event, CL_EVENT_COMMAND_QUEUE)));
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
    if let Some(code) = limits::refusal_of_launch(queue, kernel, dimensions, group) {
        return code;
    }
    let slots = (kernel as usize, 0)..=(kernel as usize, u32::MAX);
    let arguments: Vec<usize> =
        ledger().arguments.range(slots).map(|(_, memory)| *memory).collect();
    arguments.into_iter().for_each(|memory| uses("a kernel", queue, memory));
    let code = next!(clEnqueueNDRangeKernel(
        queue, kernel, dimensions, offset, items, group, waits, events, event
    ));
    let properties: u64 = info!(clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES));
    if properties & CL_QUEUE_PROFILING_ENABLE != 0 && Driver::behind_has(queue, Quirk::Rusticl) {
        note("stall");
        next!(clFinish(queue));
    }
    code
}

unsafe extern "C" fn fill(
    queue: cl_command_queue,
    to: cl_mem,
    pattern: *const c_void,
    width: usize,
    offset: usize,
    size: usize,
    waits: u32,
    events: *const cl_event,
    event: *mut cl_event,
) -> i32 {
    uses("clEnqueueFillBuffer", queue, to as usize);
    if event.is_null() && Driver::behind_has(queue, Quirk::FillNeedsEvent) {
        return CL_INVALID_OPERATION;
    }
    next!(clEnqueueFillBuffer(queue, to, pattern, width, offset, size, waits, events, event))
}

pub fn install(table: &mut cl_icd_dispatch) {
    table.clFlush = Some(flush);
    table.clEnqueueFillBuffer = Some(fill);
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
        clEnqueueCopyImage([from, to], from_at: Triple, to_at: Triple, size: Triple);
        clEnqueueCopyBufferToImage([from, to], offset: usize, at: Triple, size: Triple);
        clEnqueueCopyImageToBuffer([from, to], at: Triple, size: Triple, offset: usize);
        clEnqueueReadImage([from], wait: u32, at: Triple, size: Triple, row: usize, slice: usize, to: *mut c_void);
        clEnqueueWriteImage([to], wait: u32, at: Triple, size: Triple, row: usize, slice: usize, from: *const c_void);
    }
}
