//! Profiling times as Apple silicon gives them, in Mach ticks.

use std::ffi::c_void;

use opencl_sys::cl_icd::cl_icd_dispatch;
use opencl_sys::*;

use crate::quirks::{Driver, Quirk};

/// The nanoseconds in a tick, as a fraction.
const TICK: [u32; 2] = [125, 3];

pub fn install(table: &mut cl_icd_dispatch) {
    table.clGetEventProfilingInfo = Some(profiling_info);
}

/// Stands in for the function of macOS.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mach_timebase_info(fraction: *mut [u32; 2]) -> i32 {
    fraction.write(TICK);
    0
}

unsafe extern "C" fn profiling_info(
    event: cl_event,
    what: u32,
    capacity: usize,
    into: *mut c_void,
    size: *mut usize,
) -> i32 {
    let code = next!(clGetEventProfilingInfo(event, what, capacity, into, size));
    if let (CL_SUCCESS, Some(time)) = (code, into.cast::<u64>().as_mut())
        && Driver::behind_has(
            info!(clGetEventInfo(event, CL_EVENT_COMMAND_QUEUE)),
            Quirk::MachTicks,
        )
    {
        *time = *time / u64::from(TICK[0]) * u64::from(TICK[1]);
    }
    code
}
