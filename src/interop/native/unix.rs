//! The current GL context's handles under GLX and EGL.

use std::ffi::{CStr, c_char, c_void};
use std::sync::LazyLock;

use cl3::gl::{CL_EGL_DISPLAY_KHR, CL_GLX_DISPLAY_KHR};
use libloading::os::unix::{Library, RTLD_GLOBAL, RTLD_LAZY};

use super::common::{GetHandle, Property, WindowSystem, function};

static GLX: LazyLock<Option<Api>> = LazyLock::new(|| Api::load("libGL.so.1", "glX"));
static EGL: LazyLock<Option<Api>> = LazyLock::new(|| Api::load("libEGL.so.1", "egl"));

struct Api {
    current_context: GetHandle,
    current_display: GetHandle,
    proc_address: unsafe extern "system" fn(*const c_char) -> *const c_void,
    _library: libloading::Library,
}

impl Api {
    fn load(file: &str, prefix: &str) -> Option<Self> {
        // SAFETY: these are the system's GL libraries, and the types are those of their headers.
        unsafe {
            // Toolkits open the library privately, but Rusticl and Intel's driver look for
            // glXGetProcAddress and eglGetProcAddress in the global scope.
            let library = Library::open(Some(file), RTLD_LAZY | RTLD_GLOBAL).ok()?.into();
            Some(Self {
                current_context: function(&library, &format!("{prefix}GetCurrentContext"))?,
                current_display: function(&library, &format!("{prefix}GetCurrentDisplay"))?,
                proc_address: function(&library, &format!("{prefix}GetProcAddress"))?,
                _library: library,
            })
        }
    }
}

/// The GL context that was current on this thread when it was found.
pub(crate) struct Current {
    pub(crate) system: WindowSystem,
    pub(super) context: *mut c_void,
    pub(super) display: Property,
    api: &'static Api,
}

impl Current {
    pub(crate) fn find() -> Option<Self> {
        let through = |system, api: &'static Option<Api>, name, key| {
            let api = api.as_ref()?;
            // SAFETY: both only read the thread's state.
            let (context, display) = unsafe { ((api.current_context)(), (api.current_display)()) };
            let display = Property { name, key, value: display as isize };
            (!context.is_null()).then_some(Self { system, context, display, api })
        };
        through(WindowSystem::Glx, &GLX, "CL_GLX_DISPLAY_KHR", CL_GLX_DISPLAY_KHR)
            .or_else(|| through(WindowSystem::Egl, &EGL, "CL_EGL_DISPLAY_KHR", CL_EGL_DISPLAY_KHR))
    }

    /// For a context of Mesa's. ROCm seeks `MesaGLInteropGLXQueryDeviceInfo` and its kin in the global
    /// scope, and they are only in the library that libglvnd has opened privately.
    pub(crate) fn expose_mesa(&self) {
        let is_glx = self.system == WindowSystem::Glx;
        let file = if is_glx { "libGLX_mesa.so.0" } else { "libEGL_mesa.so.0" };
        // SAFETY: the library is loaded already, or else is not there.
        std::mem::forget(unsafe { Library::open(Some(file), RTLD_LAZY | RTLD_GLOBAL) });
    }

    pub(crate) fn is_current(&self) -> bool {
        // SAFETY: it only reads the thread's state.
        unsafe { (self.api.current_context)() == self.context }
    }

    pub(crate) fn gl_function(&self, name: &CStr) -> *const c_void {
        // SAFETY: the name is a C string.
        unsafe { (self.api.proc_address)(name.as_ptr()) }
    }
}
