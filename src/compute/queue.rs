//! An in-order command queue: launches, and their timing.

use std::cell::RefCell;
use std::ptr;
use std::sync::Arc;
use std::time::Duration;

use opencl3::command_queue::CL_QUEUE_PROFILING_ENABLE;
use opencl3::event::{CL_PROFILING_COMMAND_END, CL_PROFILING_COMMAND_START};
use opencl3::types::{cl_command_queue, cl_event};

use super::error::log_failed_release;
use super::{Argument, Context, Doing, Error, Kernel, Result};

/// Runs commands on a device, in the order they are given.
#[derive(Debug)]
pub struct Queue {
    pub(crate) handle: cl_command_queue,
    context: Context,
    /// The launches since timing was started, if it was.
    timed: RefCell<Option<Vec<Launch>>>,
}

// SAFETY: every OpenCL call on a queue or an event is thread-safe.
unsafe impl Send for Queue {}

#[derive(Debug)]
struct Launch {
    kernel: Arc<str>,
    event: cl_event,
}

impl Queue {
    /// A new queue. Each thread that enqueues wants its own.
    pub fn new(context: &Context) -> Result<Self> {
        let device = context.device().handle.id();
        // SAFETY: the device is the context's own.
        let handle = unsafe {
            cl3::command_queue::create_command_queue(
                context.handle(),
                device,
                CL_QUEUE_PROFILING_ENABLE,
            )
        }
        .doing("clCreateCommandQueue", "creating a queue")?;
        Ok(Self { handle, context: context.clone(), timed: RefCell::new(None) })
    }

    /// The context that it belongs to.
    pub fn context(&self) -> &Context {
        &self.context
    }

    /// Enqueues exactly `items` work items, in groups of the driver's choice.
    pub fn run(&self, kernel: &Kernel, items: usize, arguments: &[&dyn Argument]) -> Result<()> {
        self.launch(kernel, &[items], None, arguments)
    }

    /// Enqueues one work item for each pixel of a `[width, height]` rectangle.
    pub fn run_2d(
        &self,
        kernel: &Kernel,
        size: [usize; 2],
        arguments: &[&dyn Argument],
    ) -> Result<()> {
        self.launch(kernel, &size, None, arguments)
    }

    /// Enqueues at least `items` work items, in whole groups of `group`.
    pub(crate) fn run_groups(
        &self,
        kernel: &Kernel,
        items: usize,
        group: usize,
        arguments: &[&dyn Argument],
    ) -> Result<()> {
        self.launch(kernel, &[items.next_multiple_of(group)], Some(&[group]), arguments)
    }

    fn launch(
        &self,
        kernel: &Kernel,
        items: &[usize],
        group: Option<&[usize]>,
        arguments: &[&dyn Argument],
    ) -> Result<()> {
        // OpenCL 1.2 makes an empty range an error.
        if items.contains(&0) {
            return Ok(());
        }
        arguments.iter().try_for_each(|argument| self.admit(*argument))?;
        kernel.bind(arguments)?;
        let mut timed = self.timed.borrow_mut();
        let mut event = ptr::null_mut();
        cl!(
            format_args!("launching the kernel `{}`", kernel.name),
            clEnqueueNDRangeKernel(
                self.handle,
                kernel.handle,
                items.len() as u32,
                ptr::null(),
                items.as_ptr(),
                group.map_or(ptr::null(), <[usize]>::as_ptr),
                0,
                ptr::null(),
                if timed.is_some() { &raw mut event } else { ptr::null_mut() },
            )
        )?;
        if let Some(launches) = timed.as_mut() {
            launches.push(Launch { kernel: kernel.name.clone(), event });
        }
        Ok(())
    }

    /// An acquire and its release order the commands of their own queue, and of no other.
    pub(super) fn admit(&self, argument: &dyn Argument) -> Result<()> {
        if argument.only_on().is_some_and(|queue| queue != self.handle) {
            return Err(Error::Refused(
                "an object that is shared with OpenGL can be used only on the queue that acquired it"
                    .into(),
            ));
        }
        Ok(())
    }

    /// Has the device start on what is enqueued, without waiting for it.
    pub(crate) fn flush(&self) -> Result<()> {
        cl!("starting the device", clFlush(self.handle))
    }

    /// Waits until every command has ended.
    pub fn finish(&self) -> Result<()> {
        cl!("waiting for the device", clFinish(self.handle))
    }

    /// Starts to time every launch.
    pub(crate) fn start_timing(&self) {
        *self.timed.borrow_mut() = Some(Vec::new());
    }

    /// Stops timing, and returns each launch's kernel and its time on the device.
    pub(crate) fn stop_timing(&self) -> Result<Vec<(Arc<str>, Duration)>> {
        self.finish()?;
        let launches = self.timed.take().unwrap_or_default();
        launches.iter().map(|launch| Ok((launch.kernel.clone(), launch.duration()?))).collect()
    }
}

impl Launch {
    fn duration(&self) -> Result<Duration> {
        let nanoseconds = |moment| {
            cl3::event::get_event_profiling_info(self.event, moment)
                .doing("clGetEventProfilingInfo", "timing a kernel")
                .map(u64::from)
        };
        let end = nanoseconds(CL_PROFILING_COMMAND_END)?;
        Ok(Duration::from_nanos(end.saturating_sub(nanoseconds(CL_PROFILING_COMMAND_START)?)))
    }
}

impl Drop for Launch {
    fn drop(&mut self) {
        log_failed_release(cl!("freeing an event", clReleaseEvent(self.event)));
    }
}

impl Drop for Queue {
    fn drop(&mut self) {
        // Drivers crash if the process ends while their threads still compile or run a kernel.
        log_failed_release(self.finish());
        self.timed.take();
        log_failed_release(cl!("closing a queue", clReleaseCommandQueue(self.handle)));
    }
}
