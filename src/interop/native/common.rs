//! The types and helpers that all the window systems use.

use std::ffi::c_void;

use libloading::Library;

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
    pub(super) key: isize,
    pub(crate) value: isize,
}

/// Keys and values in turn, and the 0 that ends them.
pub(super) fn flatten(properties: &[Property]) -> Vec<isize> {
    properties.iter().flat_map(|property| [property.key, property.value]).chain([0]).collect()
}

/// A function such as `glXGetCurrentContext`.
pub(super) type GetHandle = unsafe extern "system" fn() -> *mut c_void;

/// # Safety
/// `F` must be the type of the function of that name, and must not be called once `library` is gone.
pub(super) unsafe fn function<F: Copy>(library: &Library, name: &str) -> Option<F> {
    // SAFETY: the caller vouches for the type.
    unsafe { library.get::<F>(name.as_bytes()) }.ok().map(|symbol| *symbol)
}
