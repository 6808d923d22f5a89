//! An in-order command queue, and launches on it.

use std::cell::RefCell;
use std::ffi::c_void;
use std::fmt::Display;
use std::ptr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use cl3::command_queue::{
    CL_QUEUE_CONTEXT, CL_QUEUE_DEVICE, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE,
    CL_QUEUE_PROFILING_ENABLE, CL_QUEUE_PROPERTIES, create_command_queue, get_command_queue_info,
};
use opencl3::error_codes::{CL_INVALID_WORK_GROUP_SIZE, CL_INVALID_WORK_ITEM_SIZE};
use opencl3::types::{cl_command_queue, cl_context, cl_event};

use super::error::log_failed_release;
use super::timing::Timing;
use super::{Argument, Context, Doing, Error, Kernel, Memory, Result};

/// Runs commands on a device, in the order they are given.
#[derive(Debug)]
pub struct Queue {
    handle: cl_command_queue,
    context: Context,
    /// Whether the driver notes when each command starts and ends.
    profiles: bool,
    /// The launches since timing was started, if it was.
    timed: RefCell<Option<Vec<Timed>>>,
}

/// A launch's kernel name and timing.
type Timed = (Arc<str>, Timing);

// SAFETY: every OpenCL call on a queue or an event is thread-safe.
unsafe impl Send for Queue {}

impl Queue {
    /// Creates a queue. Each thread that enqueues commands needs its own.
    pub fn new(context: &Context) -> Result<Self> {
        // On a queue that profiles, Rusticl waits after every command.
        let profiles = !context.device().platform.is_rusticl();
        let properties = if profiles { CL_QUEUE_PROFILING_ENABLE } else { 0 };
        // SAFETY: the device is the context's own.
        let handle = unsafe {
            create_command_queue(context.as_raw(), context.device().as_raw(), properties)
        }
        .doing("clCreateCommandQueue", "creating a queue")?;
        Ok(Self { handle, context: context.clone(), profiles, timed: RefCell::new(None) })
    }

    /// Another reference to an in-order `cl_command_queue` of this context and its device.
    ///
    /// # Safety
    /// `handle` must be a live queue.
    pub unsafe fn from_raw(context: &Context, handle: *mut c_void) -> Result<Self> {
        const DOING: &str = "taking a queue";
        let info =
            |what| get_command_queue_info(handle, what).doing("clGetCommandQueueInfo", DOING);
        context.ensure_owns(info(CL_QUEUE_CONTEXT)?.to_ptr() as cl_context, "the queue")?;
        if info(CL_QUEUE_DEVICE)?.to_ptr() != context.device().as_raw() as isize {
            return Err(Error::Refused(format!("the queue is not on {}", context.device().name)));
        }
        let properties = info(CL_QUEUE_PROPERTIES)?.to_ulong();
        if properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE != 0 {
            return Err(Error::Refused("the queue runs its commands out of order".into()));
        }
        cl!(DOING, clRetainCommandQueue(handle))?;
        let profiles = properties & CL_QUEUE_PROFILING_ENABLE != 0;
        Ok(Self { handle, context: context.clone(), profiles, timed: RefCell::new(None) })
    }

    /// Its `cl_command_queue`.
    pub fn as_raw(&self) -> *mut c_void {
        self.handle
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

    /// Enqueues one work item for each cell of a `[width, height, depth]` box.
    pub fn run_3d(
        &self,
        kernel: &Kernel,
        size: [usize; 3],
        arguments: &[&dyn Argument],
    ) -> Result<()> {
        self.launch(kernel, &size, None, arguments)
    }

    /// Enqueues work items in groups of a given size, in one, two or three dimensions. `items` must
    /// be whole groups, and [`Kernel::largest_work_group`] limits the items in one.
    pub fn run_in_groups<const N: usize>(
        &self,
        kernel: &Kernel,
        items: [usize; N],
        group: [usize; N],
        arguments: &[&dyn Argument],
    ) -> Result<()> {
        const { assert!(1 <= N && N <= 3, "a launch has one, two or three dimensions") };
        if items.iter().zip(group).any(|(items, group)| items.checked_rem(group) != Some(0)) {
            return Err(Error::Refused(format!(
                "{items:?} work items for the kernel `{}` are not whole groups of {group:?}",
                kernel.name
            )));
        }
        self.launch(kernel, &items, Some(&group), arguments)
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
        let name = &kernel.name;
        self.context.ensure_owns(kernel.context.as_raw(), format_args!("the kernel `{name}`"))?;
        for (index, argument) in arguments.iter().enumerate() {
            if let Some(memory) = argument.given().memory() {
                self.ensure_usable(
                    memory,
                    format_args!("argument {index} of the kernel `{name}`"),
                )?;
            }
        }
        kernel.bind(arguments)?;

        let mut timed = self.timed.borrow_mut();
        let enqueue = |event| self.enqueue(kernel, items, group, event);
        let Some(launches) = timed.as_mut() else { return enqueue(ptr::null_mut()) };
        let timing = if self.profiles {
            let mut event = ptr::null_mut();
            enqueue(&raw mut event)?;
            Timing::Event(event)
        } else {
            self.finish()?;
            let start = Instant::now();
            enqueue(ptr::null_mut())?;
            self.finish()?;
            Timing::Waited(start.elapsed())
        };
        launches.push((name.clone(), timing));
        Ok(())
    }

    fn enqueue(
        &self,
        kernel: &Kernel,
        items: &[usize],
        group: Option<&[usize]>,
        event: *mut cl_event,
    ) -> Result<()> {
        let mut result = cl!(
            format_args!("launching the kernel `{}`", kernel.name),
            clEnqueueNDRangeKernel(
                self.handle,
                kernel.as_raw(),
                items.len() as u32,
                ptr::null(),
                items.as_ptr(),
                group.map_or(ptr::null(), <[usize]>::as_ptr),
                0,
                ptr::null(),
                event,
            )
        );
        if let (Err(Error::Call { code, doing, .. }), Some(group)) = (&mut result, group)
            && [CL_INVALID_WORK_GROUP_SIZE, CL_INVALID_WORK_ITEM_SIZE].contains(code)
        {
            let most = kernel.largest_work_group();
            *doing += &format!(" in groups of {group:?}. It allows {most} work items in one");
        }
        result
    }

    /// Refuses an object that this queue may not use.
    pub(super) fn ensure_usable(&self, memory: &Memory, object: impl Display) -> Result<()> {
        self.context.ensure_owns(memory.context.as_raw(), object)?;
        // An acquire and its release order the commands of their own queue, and of no other.
        if memory.only_on.is_some_and(|queue| queue != self.handle) {
            return Err(Error::Refused(
                "an object that is shared with OpenGL can be used only on the queue that acquired it"
                    .into(),
            ));
        }
        Ok(())
    }

    /// Has the device start on what is enqueued, without waiting for it.
    pub fn flush(&self) -> Result<()> {
        cl!("starting the device", clFlush(self.handle))
    }

    /// Waits until every command has ended.
    pub fn finish(&self) -> Result<()> {
        cl!("waiting for the device", clFinish(self.handle))
    }

    /// Starts to time every launch. On Rusticl, and on a raw queue that does not profile, the host
    /// then waits for each and goes by its own clock.
    pub fn start_timing(&self) {
        *self.timed.borrow_mut() = Some(Vec::new());
    }

    /// Waits, stops timing, and returns each launch's kernel and its time on the device.
    pub fn stop_timing(&self) -> Result<Vec<(Arc<str>, Duration)>> {
        self.finish()?;
        let launches = self.timed.take().unwrap_or_default();
        let platform = &self.context.device().platform;
        launches.into_iter().map(|(kernel, time)| Ok((kernel, time.duration(platform)?))).collect()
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
