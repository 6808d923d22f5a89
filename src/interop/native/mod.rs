//! The handles of the current GL context, and the property list that names it to OpenCL.
//!
//! They come from the window system itself, so any toolkit may have made the context. What a
//! toolkit calls its raw handles is not always what OpenCL wants: glutin's are an `HWND` on Windows
//! and an `NSOpenGLContext` on macOS.

use crate::compute::Platform;

mod common;
#[cfg_attr(target_os = "macos", path = "apple.rs")]
#[cfg_attr(windows, path = "windows.rs")]
#[cfg_attr(not(any(windows, target_os = "macos")), path = "unix.rs")]
mod system;

#[cfg(not(target_os = "macos"))]
mod khronos;
#[cfg(not(target_os = "macos"))]
use khronos as opencl;
#[cfg(target_os = "macos")]
use system as opencl;

pub(crate) use common::{Property, WindowSystem};
pub(super) use opencl::{device_behind, properties, shared_context};
pub(super) use system::Current;

/// Whether a context with this property list was created to share with `gl`.
pub(super) fn is_named_in(gl: &Current, platform: &Platform, list: &[isize]) -> bool {
    let Property { key, value, .. } = properties(gl, platform)[0];
    list.chunks(2).any(|entry| entry == [key, value])
}
