//! Kernels, and the checking and setting of their arguments.

use std::ffi::c_void;
use std::sync::Arc;

use cl3::kernel::{
    CL_KERNEL_CONTEXT, CL_KERNEL_FUNCTION_NAME, CL_KERNEL_LOCAL_MEM_SIZE, CL_KERNEL_NUM_ARGS,
    CL_KERNEL_WORK_GROUP_SIZE, get_kernel_info, get_kernel_work_group_info,
};
use opencl3::types::{cl_context, cl_kernel};

use super::argument::ArgumentKind;
use super::error::log_failed_release;
use super::parameter::Parameter;
use super::{Argument, Context, Doing, Error, Result};

const EXAMINING: &str = "examining a kernel";

/// One kernel of a [`Program`](super::Program). A [`Queue`](super::Queue) runs it.
#[derive(Debug)]
pub struct Kernel {
    handle: Handle,
    pub(super) context: Context,
    pub(crate) name: Arc<str>,
    /// `None` where the driver does not describe one.
    parameters: Vec<Option<Parameter>>,
    largest_work_group: usize,
    /// The bytes of local memory that it declares itself.
    own_local_memory: u64,
}

#[derive(Debug)]
struct Handle(cl_kernel);

// SAFETY: a kernel may move between threads. It is not `Sync`: setting arguments is not thread-safe.
unsafe impl Send for Handle {}

impl Kernel {
    /// Takes ownership of a handle, and releases it when dropped.
    pub(super) fn adopt(context: &Context, raw: cl_kernel) -> Result<Self> {
        let (handle, device) = (Handle(raw), context.device().as_raw());
        let info = |what| get_kernel_info(raw, what).doing("clGetKernelInfo", EXAMINING);
        let on_device = |what| {
            get_kernel_work_group_info(raw, device, what)
                .doing("clGetKernelWorkGroupInfo", EXAMINING)
        };
        context.ensure_owns(info(CL_KERNEL_CONTEXT)?.to_ptr() as cl_context, "the kernel")?;
        let parameter =
            |index| Parameter::of(raw, index).inspect_err(|error| tracing::debug!("{error}")).ok();
        Ok(Self {
            name: String::from(info(CL_KERNEL_FUNCTION_NAME)?).into(),
            parameters: (0..info(CL_KERNEL_NUM_ARGS)?.to_uint()).map(parameter).collect(),
            largest_work_group: on_device(CL_KERNEL_WORK_GROUP_SIZE)?.to_size(),
            own_local_memory: on_device(CL_KERNEL_LOCAL_MEM_SIZE)?.to_ulong(),
            context: context.clone(),
            handle,
        })
    }

    /// Another reference to a `cl_kernel` of this context.
    ///
    /// # Safety
    /// `handle` must be a live kernel, whose arguments no other thread sets while the result is
    /// launched. Unless it was built from source with `-cl-kernel-arg-info` its arguments cannot be
    /// checked, and each must be of the right kind.
    pub unsafe fn from_raw(context: &Context, handle: *mut c_void) -> Result<Self> {
        cl!("taking a kernel", clRetainKernel(handle))?;
        Self::adopt(context, handle)
    }

    /// Its `cl_kernel`.
    pub fn as_raw(&self) -> *mut c_void {
        self.handle.0
    }

    /// The most work items in a group of this kernel, which may be fewer than the device allows.
    pub fn largest_work_group(&self) -> usize {
        self.largest_work_group
    }

    /// Every argument is set at every launch, so none can linger from an earlier one.
    pub(super) fn bind(&self, arguments: &[&dyn Argument]) -> Result<()> {
        let name = &self.name;
        if arguments.len() != self.parameters.len() {
            return Err(Error::Refused(format!(
                "the kernel `{name}` takes {} arguments, and was given {}",
                self.parameters.len(),
                arguments.len()
            )));
        }
        let mut local_memory = self.own_local_memory;
        for (index, (argument, parameter)) in arguments.iter().zip(&self.parameters).enumerate() {
            let given = argument.given();
            if let Some(parameter) = parameter.as_ref().filter(|it| !it.takes(given)) {
                return Err(Error::Refused(format!(
                    "argument {index} of the kernel `{name}` is `{}`, and was given {given}",
                    parameter.declaration
                )));
            }
            if let ArgumentKind::Local(bytes) = given {
                local_memory = local_memory.saturating_add(bytes as u64);
            }
            // PoCL aborts the process if a launch needs more local memory than there is.
            self.ensure_local_memory_fits(local_memory)?;
            let (size, value) = given.raw();
            cl!(
                format_args!("setting argument {index} of the kernel `{name}`"),
                clSetKernelArg(self.as_raw(), index as u32, size, value)
            )?;
        }
        Ok(())
    }

    fn ensure_local_memory_fits(&self, local_memory: u64) -> Result<()> {
        let device = self.context.device();
        if local_memory > device.local_memory() {
            return Err(Error::Refused(format!(
                "the kernel `{}` needs {local_memory} bytes of local memory, and {} has {}",
                self.name,
                device.name,
                device.local_memory()
            )));
        }
        Ok(())
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        log_failed_release(cl!("freeing a kernel", clReleaseKernel(self.0)));
    }
}
