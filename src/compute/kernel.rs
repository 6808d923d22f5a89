//! Kernels and their arguments.

use std::ffi::c_void;
use std::sync::Arc;

use bytemuck::Pod;
use opencl3::kernel::CL_KERNEL_NUM_ARGS;
use opencl3::types::{cl_command_queue, cl_kernel, cl_mem};

use super::error::log_failed_release;
use super::program::c_string;
use super::{Buffer, Context, Doing, Error, Image, Program, Result};

/// One kernel of a [`Program`]. A [`Queue`](super::Queue) runs it.
#[derive(Debug)]
pub struct Kernel {
    pub(crate) handle: cl_kernel,
    pub(crate) name: Arc<str>,
    parameters: usize,
    _context: Context,
}

// SAFETY: a kernel may move between threads. It is not `Sync`: setting arguments is not thread-safe.
unsafe impl Send for Kernel {}

impl Kernel {
    pub(super) fn new(program: &Program, name: &str) -> Result<Self> {
        let doing = format!("looking for the kernel `{name}`");
        let handle = cl3::kernel::create_kernel(program.handle, &c_string(name)?)
            .doing("clCreateKernel", &doing)?;
        let mut kernel =
            Self { handle, name: name.into(), parameters: 0, _context: program.context.clone() };
        kernel.parameters = cl3::kernel::get_kernel_info(handle, CL_KERNEL_NUM_ARGS)
            .doing("clGetKernelInfo", &doing)?
            .to_uint() as usize;
        Ok(kernel)
    }

    /// Every argument is set at every launch, so none can linger from an earlier one.
    pub(super) fn bind(&self, arguments: &[&dyn Argument]) -> Result<()> {
        if arguments.len() != self.parameters {
            return Err(Error::Refused(format!(
                "the kernel `{}` takes {} arguments, and was given {}",
                self.name,
                self.parameters,
                arguments.len()
            )));
        }
        arguments.iter().enumerate().try_for_each(|(index, argument)| {
            let (size, value) = argument.raw();
            cl!(
                format_args!("setting argument {index} of the kernel `{}`", self.name),
                clSetKernelArg(self.handle, index as u32, size, value)
            )
        })
    }
}

impl Drop for Kernel {
    fn drop(&mut self) {
        log_failed_release(cl!("freeing a kernel", clReleaseKernel(self.handle)));
    }
}

pub(crate) mod sealed {
    pub trait Raw {
        /// The size and address that `clSetKernelArg` takes.
        fn raw(&self) -> (usize, *const std::ffi::c_void);

        /// The one queue that may use it, if there is such a rule.
        fn only_on(&self) -> Option<super::cl_command_queue> {
            None
        }
    }
}

/// What a kernel can be given: a [`Buffer`], an [`Image`], a `u32`, `i32` or `f32`, or a [`Value`].
pub trait Argument: sealed::Raw {}

impl<T: sealed::Raw> Argument for T {}

/// A vector or struct that a kernel takes by value. Its layout must be that of the OpenCL type.
#[derive(Clone, Copy, Debug)]
#[repr(transparent)]
pub struct Value<T>(pub T);

impl<T> Value<T> {
    pub(crate) fn from_ref(value: &T) -> &Self {
        // SAFETY: a `Value` is its content and nothing else.
        unsafe { &*std::ptr::from_ref(value).cast() }
    }
}

fn by_value<T>(value: &T) -> (usize, *const c_void) {
    (size_of::<T>(), std::ptr::from_ref(value).cast())
}

impl<T: Pod> sealed::Raw for Value<T> {
    fn raw(&self) -> (usize, *const c_void) {
        by_value(&self.0)
    }
}

impl<T> sealed::Raw for Buffer<T> {
    fn raw(&self) -> (usize, *const c_void) {
        by_value::<cl_mem>(&self.handle)
    }

    fn only_on(&self) -> Option<cl_command_queue> {
        self.only_on
    }
}

impl sealed::Raw for Image {
    fn raw(&self) -> (usize, *const c_void) {
        by_value::<cl_mem>(&self.handle)
    }

    fn only_on(&self) -> Option<cl_command_queue> {
        self.only_on
    }
}

macro_rules! scalar_arguments {
    ($($scalar:ty),*) => {$(
        impl sealed::Raw for $scalar {
            fn raw(&self) -> (usize, *const c_void) {
                by_value(self)
            }
        }
    )*};
}
scalar_arguments!(u32, i32, f32);
