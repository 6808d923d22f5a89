//! OpenCL without GL: devices, named errors, buffers, program builds and timing.
//!
//! OpenCL is loaded at run time, so a program that uses this module starts on a machine that has
//! none.
//!
//! # What a launch checks
//!
//! The kernel and every object must belong to the queue's context, and each argument must be of its
//! parameter's kind: a [`Buffer`] for a `global` or `constant` pointer, a [`Local`] for a `local`
//! one, an [`Image`] of the right [`ImageKind`], and a number or a [`Value`] for the rest. An
//! integer is refused for a `float`, and an `f32` for an `int` or a `uint`.
//!
//! # What a kernel can still do
//!
//! Kernel source is trusted, as a shader is. Nothing checks the indices that it uses, so one that
//! runs past a buffer's end can corrupt or end the process, above all on a CPU device. Too many
//! work items, or two buffers in each other's place, can make it do so. It can also run for ever.
//!
//! A buffer's elements, a `Value`, and a number for a `typedef` are passed as bytes, whatever their
//! type. A `typedef` of `sampler_t` is taken for a value too.
//!
//! # Other OpenCL code
//!
//! `as_raw` lends an object's handle, and `from_raw` takes a reference of its own to one. The
//! handles are plain pointers, as in opencl3 and cl-sys. opencl3's types release the handle that
//! they are made from, so keep them in a `ManuallyDrop` if they are made from `as_raw`.

/// Calls an OpenCL function in the loaded library. A missing one becomes an [`Error`].
macro_rules! cl {
    ($doing:expr, $call:ident($($argument:expr),* $(,)?)) => {
        $crate::compute::runtime().and_then(|runtime| {
            let missing = cl3::error_codes::DLOPEN_FUNCTION_NOT_AVAILABLE;
            match runtime.$call($($argument),*).unwrap_or(missing) {
                0 => Ok(()),
                code => Err($crate::compute::Error::call(stringify!($call), code, $doing)),
            }
        })
    };
}

mod advice;
mod argument;
mod buffer;
mod choice;
mod context;
mod device;
mod error;
mod format;
#[cfg(feature = "app")]
mod gpu_driver;
mod image;
mod kernel;
mod memory;
mod parameter;
mod platform;
mod program;
mod queue;
mod runtime;
mod source;
mod timing;
mod transfer;
mod vendor;

pub use argument::{Argument, Local, Value};
pub use buffer::Buffer;
pub use context::Context;
pub use device::{Device, DeviceKind};
pub use error::{Error, Result};
pub use format::Format;
pub use image::{Image, ImageKind};
pub use kernel::Kernel;
pub use program::Program;
pub use queue::Queue;
pub use source::Source;

#[cfg(feature = "sim")]
pub(crate) use advice::installation_advice;
#[cfg(feature = "sim")]
pub(crate) use argument::Bytes;
pub(crate) use cl;
pub(crate) use error::Doing;
#[cfg(feature = "app")]
pub(crate) use gpu_driver::{GpuDriver, gpu_driver_advice};
pub(crate) use memory::Memory;
pub(crate) use platform::Platform;
pub(crate) use runtime::runtime;
pub(crate) use vendor::Vendor;
