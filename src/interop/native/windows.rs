//! The current GL context's handles under WGL.

use std::ffi::{CStr, c_char, c_void};

use cl3::gl::CL_WGL_HDC_KHR;
use libloading::Library;

use super::common::{GetHandle, Property, WindowSystem, function};

/// The GL context that was current on this thread when it was found.
pub(crate) struct Current {
    pub(crate) system: WindowSystem,
    pub(super) context: *mut c_void,
    pub(super) display: Property,
    current_context: GetHandle,
    proc_address: unsafe extern "system" fn(*const c_char) -> *const c_void,
    library: Library,
}

impl Current {
    pub(crate) fn find() -> Option<Self> {
        // SAFETY: this is the system's GL library, the types are those of wingdi.h, and the two
        // calls only read the thread's state.
        unsafe {
            let library = Library::new("opengl32.dll").ok()?;
            let current_context: GetHandle = function(&library, "wglGetCurrentContext")?;
            let current_dc: GetHandle = function(&library, "wglGetCurrentDC")?;
            let (key, value) = (CL_WGL_HDC_KHR, current_dc() as isize);
            let found = Self {
                system: WindowSystem::Wgl,
                context: current_context(),
                display: Property { name: "CL_WGL_HDC_KHR", key, value },
                current_context,
                proc_address: function(&library, "wglGetProcAddress")?,
                library,
            };
            (!found.context.is_null()).then_some(found)
        }
    }

    pub(crate) fn is_current(&self) -> bool {
        // SAFETY: it only reads the thread's state.
        unsafe { (self.current_context)() == self.context }
    }

    pub(crate) fn gl_function(&self, name: &CStr) -> *const c_void {
        // SAFETY: the name is a C string, and the result is only an address.
        unsafe {
            let address = (self.proc_address)(name.as_ptr());
            // For the functions of GL 1.1 drivers answer anything from -1 to 3. The DLL has them.
            if (-1..=3).contains(&(address as isize)) {
                function(&self.library, &name.to_string_lossy()).unwrap_or(std::ptr::null())
            } else {
                address
            }
        }
    }
}
