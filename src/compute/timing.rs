//! How long a launch took.

use std::sync::LazyLock;
use std::time::Duration;

use opencl3::event::{CL_PROFILING_COMMAND_END, CL_PROFILING_COMMAND_START};
use opencl3::types::cl_event;

use super::error::log_failed_release;
use super::{Doing, Platform, Result};

#[derive(Debug)]
pub(super) enum Timing {
    /// The launch's event, on a queue that profiles.
    Event(cl_event),
    /// How long the host waited for it.
    Waited(Duration),
}

impl Timing {
    pub(super) fn duration(&self, platform: &Platform) -> Result<Duration> {
        let event = match *self {
            Self::Event(event) => event,
            Self::Waited(duration) => return Ok(duration),
        };
        // NVIDIA's driver can be without an event's times just after `clFinish`.
        cl3::event::wait_for_events(&[event]).doing("clWaitForEvents", "timing a kernel")?;
        let ticks = |moment| {
            cl3::event::get_event_profiling_info(event, moment)
                .doing("clGetEventProfilingInfo", "timing a kernel")
                .map(u64::from)
        };
        let (start, end) = (ticks(CL_PROFILING_COMMAND_START)?, ticks(CL_PROFILING_COMMAND_END)?);
        // The specification says nanoseconds, but Apple's driver counts Mach ticks.
        let [numerator, denominator] = if platform.is_apple() { *MACH_TICK } else { [1, 1] };
        Ok(Duration::from_nanos(end.saturating_sub(start)).saturating_mul(numerator) / denominator)
    }
}

/// The nanoseconds in a Mach tick, as a fraction: 125/3 on Apple silicon, and 1/1 on Intel.
static MACH_TICK: LazyLock<[u32; 2]> = LazyLock::new(|| mach_timebase().unwrap_or([1, 1]));

/// The function is found at run time, so that the test double can stand in for it.
#[cfg(unix)]
fn mach_timebase() -> Option<[u32; 2]> {
    type Ask = unsafe extern "C" fn(*mut [u32; 2]) -> i32;
    let (process, mut fraction) = (libloading::os::unix::Library::this(), [0; 2]);
    // SAFETY: the type is that of mach/mach_time.h.
    let code = unsafe { process.get::<Ask>(b"mach_timebase_info").ok()?(&mut fraction) };
    (code == 0 && fraction[1] != 0).then_some(fraction)
}

#[cfg(not(unix))]
fn mach_timebase() -> Option<[u32; 2]> {
    None
}

impl Drop for Timing {
    fn drop(&mut self) {
        if let Self::Event(event) = *self {
            log_failed_release(cl!("freeing an event", clReleaseEvent(event)));
        }
    }
}
