//! `cl_khr_gl_sharing`: how GLX, EGL and WGL contexts are named to OpenCL.

use std::ffi::c_void;
use std::ptr;

use cl3::context::CL_CONTEXT_PLATFORM;
use cl3::gl::{CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR, CL_GL_CONTEXT_KHR};
use opencl3::types::cl_device_id;

use super::Current;
use super::common::{Property, flatten};
use crate::compute::{Context, Device, Error, Platform, Result, runtime};

pub(crate) fn properties(gl: &Current, platform: &Platform) -> Vec<Property> {
    let (context, platform) = (gl.context as isize, platform.handle.id() as isize);
    vec![
        Property { name: "CL_GL_CONTEXT_KHR", key: CL_GL_CONTEXT_KHR, value: context },
        gl.display,
        Property { name: "CL_CONTEXT_PLATFORM", key: CL_CONTEXT_PLATFORM, value: platform },
    ]
}

/// The device of this platform that the GL context runs on, if the platform names one.
pub(crate) fn device_behind(gl: &Current, platform: &Platform) -> Result<Option<cl_device_id>> {
    type Query =
        unsafe extern "system" fn(*const isize, u32, usize, *mut c_void, *mut usize) -> i32;

    // Not by symbol: the Khronos loader on Windows does not export it.
    let name = c"clGetGLContextInfoKHR".as_ptr();
    let address = runtime()?.clGetExtensionFunctionAddressForPlatform(platform.handle.id(), name);
    let Some(address) = address.filter(|address| !address.is_null()) else { return Ok(None) };

    let list = flatten(&properties(gl, platform));
    let (mut device, mut size): (cl_device_id, usize) = (ptr::null_mut(), 0);
    // SAFETY: the type is that of cl_gl.h, the list ends in 0, and `device` has the size given.
    let code = unsafe {
        let query = std::mem::transmute::<*mut c_void, Query>(address);
        let (what, capacity) = (CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR, size_of_val(&device));
        query(list.as_ptr(), what, capacity, (&raw mut device).cast(), &mut size)
    };
    if code != 0 {
        return Err(Error::call(
            "clGetGLContextInfoKHR",
            code,
            "asking which device OpenGL runs on",
        ));
    }
    // PoCL reports success, and a size of 0.
    Ok((size != 0 && !device.is_null()).then_some(device))
}

pub(crate) fn shared_context(gl: &Current, device: &Device) -> Result<Context> {
    Context::with_properties(device, &flatten(&properties(gl, &device.platform)))
}
