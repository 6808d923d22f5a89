//! A strict stand-in for an OpenCL driver that shares with OpenGL.
//!
//! It is an OpenCL layer over PoCL, so it is reached however a program finds the loader. It emulates
//! sharing by copying at each acquire and release, and reports every breach of the rules, on either
//! side: it is preloaded too, and so sees the program's GL and Vulkan calls.
//!
//! | Variable | Value |
//! |---|---|
//! | `LD_PRELOAD`, `OPENCL_LAYERS` | this library |
//! | `OPENCL_DOUBLE` | the platforms to add, such as `sound,fast+wrong-gpu`: see [`quirks`] and [`personalities`] |
//! | `POCL_DEVICES` | `pthread` once for PoCL itself, which stays platform 0, and once for each |
//! | `OPENCL_DOUBLE_LOG` | a file that gets a line for each event, and for each `breach:` |
//!
//! Everything here stands at the edge between two C interfaces. Each `unsafe` function is called by
//! the loader or the program, with the arguments that its specification promises.

#![cfg(target_os = "linux")]
#![allow(unsafe_op_in_unsafe_fn, clippy::missing_safety_doc, clippy::too_many_arguments)]

/// Calls the driver underneath.
macro_rules! next {
    ($call:ident($($argument:expr),* $(,)?)) => {
        $crate::NEXT.get().expect("the layer is loaded").$call.expect("OpenCL 1.2")($($argument),*)
    };
}

/// Asks the driver underneath for one value. It is zero if the call fails.
macro_rules! info {
    ($call:ident($($argument:expr),*)) => {
        $crate::ask(|capacity, into| next!($call($($argument,)* capacity, into, std::ptr::null_mut())))
    };
}

/// Declares `substitute`, which swaps a function of another API for its hook. A hook runs its check,
/// which may change the arguments or return early, calls the real function, and may change the result.
macro_rules! hooks {
    ($($name:ident($($argument:ident: $type:ty),*) $(-> $result:ty)? $check:block $(=> $after:expr;)?)*) => {
        pub unsafe fn substitute(name: *const std::ffi::c_char, real: *mut std::ffi::c_void) -> *mut std::ffi::c_void {
            use std::ffi::{CStr, c_void};
            use std::sync::atomic::{AtomicPtr, Ordering::Relaxed};
            $(if !real.is_null() && CStr::from_ptr(name).to_bytes() == stringify!($name).as_bytes() {
                static REAL: AtomicPtr<c_void> = AtomicPtr::new(std::ptr::null_mut());
                #[allow(unused_mut, reason = "few checks change an argument")]
                unsafe extern "C" fn hook($(mut $argument: $type),*) $(-> $result)? {
                    $check
                    let real = std::mem::transmute::<*mut c_void, unsafe extern "C" fn($($type),*) $(-> $result)?>(REAL.load(Relaxed));
                    $(($after))?(real($($argument),*))
                }
                REAL.store(real, Relaxed);
                return hook as *mut c_void;
            })*
            real
        }
    };
}

mod commands;
mod contexts;
mod external;
mod gl_hooks;
mod gl_side;
mod gl_strings;
mod ledger;
mod limits;
mod objects;
mod personalities;
mod platforms;
mod programs;
mod quirks;
mod semaphores;
mod stores;
mod timing;
mod vulkan_hooks;

use std::ffi::c_void;
use std::sync::OnceLock;

use opencl_sys::cl_icd::cl_icd_dispatch;
use opencl_sys::cl_layer::{CL_LAYER_API_VERSION, CL_LAYER_API_VERSION_100};
use opencl_sys::{CL_INVALID_VALUE, CL_SUCCESS};

static NEXT: OnceLock<cl_icd_dispatch> = OnceLock::new();
static OURS: OnceLock<cl_icd_dispatch> = OnceLock::new();

#[unsafe(no_mangle)]
pub unsafe extern "C" fn clGetLayerInfo(
    what: u32,
    capacity: usize,
    into: *mut c_void,
    size: *mut usize,
) -> i32 {
    match what {
        CL_LAYER_API_VERSION => reply(&[CL_LAYER_API_VERSION_100], capacity, into, size),
        _ => CL_INVALID_VALUE,
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn clInitLayer(
    entries: u32,
    next: *const cl_icd_dispatch,
    our_entries: *mut u32,
    ours: *mut *const cl_icd_dispatch,
) -> i32 {
    // The loader's table may be shorter or longer than the one that we know.
    let known = size_of::<cl_icd_dispatch>() / size_of::<usize>();
    let table = || {
        let mut table: cl_icd_dispatch = std::mem::zeroed();
        next.cast::<usize>().copy_to((&raw mut table).cast(), known.min(entries as usize));
        table
    };
    NEXT.get_or_init(table);
    *our_entries = entries.min(known as u32);
    *ours = OURS.get_or_init(|| {
        let mut table = table();
        platforms::install(&mut table);
        contexts::install(&mut table);
        programs::install(&mut table);
        objects::install(&mut table);
        external::install(&mut table);
        commands::install(&mut table);
        limits::install(&mut table);
        timing::install(&mut table);
        table
    });
    libc::atexit(ledger::close);
    CL_SUCCESS
}

unsafe fn ask<T>(call: impl FnOnce(usize, *mut c_void) -> i32) -> T {
    let mut value: T = std::mem::zeroed();
    call(size_of::<T>(), (&raw mut value).cast());
    value
}

/// Answers a `clGet…Info` call.
unsafe fn reply<T>(value: &[T], capacity: usize, into: *mut c_void, size: *mut usize) -> i32 {
    let bytes = size_of_val(value);
    if !into.is_null() {
        if capacity < bytes {
            return CL_INVALID_VALUE;
        }
        value.as_ptr().cast::<c_void>().copy_to(into, bytes);
    }
    put(size, bytes);
    CL_SUCCESS
}

/// Stores a result where the caller has asked for it.
unsafe fn put<T>(place: *mut T, value: T) {
    if !place.is_null() {
        place.write(value);
    }
}

/// Fails a `clCreate…` call.
unsafe fn refuse(place: *mut i32, code: i32) -> *mut c_void {
    put(place, code);
    std::ptr::null_mut()
}
