//! How long a launch took.

use std::time::Duration;

use opencl3::event::{CL_PROFILING_COMMAND_END, CL_PROFILING_COMMAND_START};
use opencl3::types::cl_event;

use super::error::log_failed_release;
use super::{Doing, Result};

#[derive(Debug)]
pub(super) enum Timing {
    /// The launch's event, on a queue that profiles.
    Event(cl_event),
    /// How long the host waited for it.
    Waited(Duration),
}

impl Timing {
    /// The launch must have ended.
    pub(super) fn duration(&self) -> Result<Duration> {
        let event = match *self {
            Self::Event(event) => event,
            Self::Waited(duration) => return Ok(duration),
        };
        let nanoseconds = |moment| {
            cl3::event::get_event_profiling_info(event, moment)
                .doing("clGetEventProfilingInfo", "timing a kernel")
                .map(u64::from)
        };
        let end = nanoseconds(CL_PROFILING_COMMAND_END)?;
        Ok(Duration::from_nanos(end.saturating_sub(nanoseconds(CL_PROFILING_COMMAND_START)?)))
    }
}

impl Drop for Timing {
    fn drop(&mut self) {
        if let Self::Event(event) = *self {
            log_failed_release(cl!("freeing an event", clReleaseEvent(event)));
        }
    }
}
