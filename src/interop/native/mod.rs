//! The handles of the current GL context, and the property list that names it to OpenCL.
//!
//! They come from the window system itself, so any toolkit may have made the context. What a
//! toolkit calls its raw handles is not always what OpenCL wants: glutin's are an `HWND` on Windows
//! and an `NSOpenGLContext` on macOS.

use std::ffi::c_void;

use libloading::Library;

use crate::compute::Platform;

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

pub(super) use opencl::{device_behind, properties, shared_context};
pub(super) use system::Current;

/// The interface through which a GL context was made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(dead_code, reason = "each operating system has only some")]
pub(crate) enum WindowSystem {
    Glx,
    Egl,
    Wgl,
    Cgl,
}

/// One entry of the list that `clCreateContext` takes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Property {
    pub(crate) name: &'static str,
    key: isize,
    pub(crate) value: isize,
}

/// Keys and values in turn, and the 0 that ends them.
fn flatten(properties: &[Property]) -> Vec<isize> {
    properties.iter().flat_map(|property| [property.key, property.value]).chain([0]).collect()
}

/// Whether a context with this property list was created to share with `gl`.
pub(super) fn is_named_in(gl: &Current, platform: &Platform, list: &[isize]) -> bool {
    let Property { key, value, .. } = properties(gl, platform)[0];
    list.chunks(2).any(|entry| entry == [key, value])
}

/// A function such as `glXGetCurrentContext`.
type GetHandle = unsafe extern "system" fn() -> *mut c_void;

/// # Safety
/// `F` must be the type of the function of that name, and must not be called once `library` is gone.
unsafe fn function<F: Copy>(library: &Library, name: &str) -> Option<F> {
    // SAFETY: the caller vouches for the type.
    unsafe { library.get::<F>(name.as_bytes()) }.ok().map(|symbol| *symbol)
}
