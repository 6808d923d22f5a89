//! CGL and `cl_APPLE_gl_sharing`, where the context comes first and is then asked for its device.

use std::ffi::{CStr, c_void};
use std::ptr;

use cl_sys::CL_CONTEXT_PROPERTY_USE_CGL_SHAREGROUP_APPLE;
use libloading::Library;
use opencl3::types::{cl_context, cl_device_id};

use super::common::{GetHandle, Property, WindowSystem, flatten, function};
use crate::compute::{Context, Device, Error, Platform, Result};

const CL_CGL_DEVICE_FOR_CURRENT_VIRTUAL_SCREEN_APPLE: u32 = 0x1000_0002;

#[link(name = "OpenCL", kind = "framework")]
unsafe extern "C" {
    fn clGetGLContextInfoAPPLE(
        context: cl_context,
        gl_context: *mut c_void,
        what: u32,
        capacity: usize,
        value: *mut c_void,
        size: *mut usize,
    ) -> i32;
}

/// The GL context that was current on this thread when it was found.
pub(crate) struct Current {
    pub(crate) system: WindowSystem,
    context: *mut c_void,
    share_group: *mut c_void,
    current_context: GetHandle,
    library: Library,
}

impl Current {
    pub(crate) fn find() -> Option<Self> {
        // SAFETY: this is the system's GL library, the types are those of its headers, and the
        // share group is asked of a context that exists.
        unsafe {
            let library =
                Library::new("/System/Library/Frameworks/OpenGL.framework/OpenGL").ok()?;
            let current_context: GetHandle = function(&library, "CGLGetCurrentContext")?;
            let share_group_of: unsafe extern "C" fn(*mut c_void) -> *mut c_void =
                function(&library, "CGLGetShareGroup")?;
            let context = ptr::NonNull::new(current_context())?.as_ptr();
            let share_group = share_group_of(context);
            Some(Self { system: WindowSystem::Cgl, context, share_group, current_context, library })
        }
    }

    pub(crate) fn is_current(&self) -> bool {
        // SAFETY: it only reads the thread's state.
        unsafe { (self.current_context)() == self.context }
    }

    pub(crate) fn gl_function(&self, name: &CStr) -> *const c_void {
        // SAFETY: the result is only an address.
        unsafe { function(&self.library, &name.to_string_lossy()) }.unwrap_or(ptr::null())
    }
}

pub(crate) fn properties(gl: &Current, _: &Platform) -> Vec<Property> {
    vec![Property {
        name: "CL_CONTEXT_PROPERTY_USE_CGL_SHAREGROUP_APPLE",
        key: CL_CONTEXT_PROPERTY_USE_CGL_SHAREGROUP_APPLE,
        value: gl.share_group as isize,
    }]
}

/// The device of this platform that the GL context runs on, if the platform names one.
pub(crate) fn device_behind(gl: &Current, platform: &Platform) -> Result<Option<cl_device_id>> {
    // Another loader's platforms know nothing of the framework's contexts.
    if !platform.is_apple() {
        return Ok(None);
    }
    let context = create_context(gl, platform)?;
    let mut device: cl_device_id = ptr::null_mut();
    // SAFETY: both contexts are alive, `device` has the size given, and the OpenCL context is ours
    // to release.
    let code = unsafe {
        let (what, capacity) =
            (CL_CGL_DEVICE_FOR_CURRENT_VIRTUAL_SCREEN_APPLE, size_of_val(&device));
        let value = (&raw mut device).cast();
        let code =
            clGetGLContextInfoAPPLE(context, gl.context, what, capacity, value, ptr::null_mut());
        cl_sys::clReleaseContext(context);
        code
    };
    match code {
        0 => Ok((!device.is_null()).then_some(device)),
        _ => {
            Err(Error::call("clGetGLContextInfoAPPLE", code, "asking which device OpenGL runs on"))
        }
    }
}

pub(crate) fn shared_context(gl: &Current, device: &Device) -> Result<Context> {
    Ok(Context::adopt(device, create_context(gl, &device.platform)?))
}

/// The share group brings its own devices, so none may be given, which opencl3 cannot express.
fn create_context(gl: &Current, platform: &Platform) -> Result<cl_context> {
    extern "C" fn log(
        text: *const std::ffi::c_char,
        info: *const c_void,
        size: usize,
        user: *mut c_void,
    ) {
        // SAFETY: these are the driver's own arguments.
        unsafe { Context::log(text, info, size, user) }
    }
    let (list, mut code) = (flatten(&properties(gl, platform)), 0);
    // SAFETY: the list ends in 0, and names a share group that is alive.
    let context = unsafe {
        cl_sys::clCreateContext(
            list.as_ptr(),
            0,
            ptr::null(),
            Some(log),
            ptr::null_mut(),
            &mut code,
        )
    };
    match code {
        0 => Ok(context),
        _ => Err(Error::call("clCreateContext", code, "joining OpenGL's share group")),
    }
}
