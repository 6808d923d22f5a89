//! OpenCL without GL: devices, named errors, buffers, program builds and timing.
//!
//! OpenCL is loaded at run time, so a program that uses this module starts on a machine that has
//! none. Kernel source is trusted, as a shader is: nothing here checks the indices it uses.

// What only the solver asks of this module is unused without it.
#![cfg_attr(not(feature = "app"), allow(dead_code))]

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

mod buffer;
mod choice;
mod context;
mod device;
mod error;
mod image;
mod kernel;
mod maker;
mod platform;
mod program;
mod queue;
mod source;
mod transfer;

pub use buffer::Buffer;
pub use context::Context;
pub use device::{Device, DeviceKind};
pub use error::{Error, Result};
pub use image::Image;
pub use kernel::{Argument, Kernel, Value};
pub use program::Program;
pub use queue::Queue;
pub use source::Source;

pub(crate) use cl;
pub(crate) use error::Doing;
pub(crate) use maker::Maker;
pub(crate) use platform::Platform;
#[cfg(feature = "app")]
pub(crate) use platform::installation_advice;

pub(crate) fn runtime() -> Result<&'static cl3::OpenClRuntime> {
    cl3::load_library().as_ref().map_err(|_| Error::NoOpenCl)
}
