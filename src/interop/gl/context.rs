//! The GL context that OpenCL is paired with.

use std::ffi::{CStr, c_void};

use glow::HasContext;

use crate::compute::Platform;
use crate::interop::native::{self, Current, Property, WindowSystem};
use crate::interop::{Error, Result};

/// A GL context, with its functions loaded.
pub(crate) struct Gl {
    pub(in crate::interop) native: Current,
    pub(crate) vendor: String,
    pub(crate) renderer: String,
    pub(crate) version: String,
    functions: glow::Context,
}

impl Gl {
    /// The context that is current on this thread.
    pub(crate) fn find() -> Result<Self> {
        let native = Current::find().ok_or(Error::NotCurrent)?;
        // SAFETY: a context is current, and these are its functions.
        let gl = unsafe {
            let functions =
                glow::Context::from_loader_function_cstr(|name| native.gl_function(name));
            let [vendor, renderer, version] = [glow::VENDOR, glow::RENDERER, glow::VERSION]
                .map(|name| functions.get_parameter_string(name));
            Self { native, vendor, renderer, version, functions }
        };
        let has = gl.functions.version();
        if has.is_embedded || (has.major, has.minor) < (3, 3) {
            return Err(Error::Refused(format!(
                "desktop OpenGL 3.3 is needed, and the current context is {}",
                gl.version
            )));
        }
        #[cfg(not(any(windows, target_os = "macos")))]
        if gl.version.contains("Mesa") {
            gl.native.expose_mesa();
        }
        Ok(gl)
    }

    pub(crate) fn system(&self) -> WindowSystem {
        self.native.system
    }

    /// What `clCreateContext` is given to share with this context, without the final 0.
    pub(crate) fn properties(&self, platform: &Platform) -> Vec<Property> {
        native::properties(&self.native, platform)
    }

    /// Loads the functions of an extension that glow does not have.
    pub(super) fn extension<T>(&self, name: &str, load: impl FnOnce() -> Option<T>) -> Result<T> {
        let is_listed = self.calls()?.0.supported_extensions().contains(name);
        (is_listed.then(load).flatten())
            .ok_or_else(|| Error::CannotShare(format!("OpenGL does not list {name}")))
    }

    /// # Safety
    /// `F` must be the type of the function of that name.
    pub(super) unsafe fn function<F>(&self, name: &CStr) -> Option<F> {
        let address = self.native.gl_function(name);
        // SAFETY: the caller vouches for the type.
        (!address.is_null())
            .then(|| unsafe { std::mem::transmute_copy::<*const c_void, F>(&address) })
    }

    /// The calls, if the context is still current.
    pub(crate) fn calls(&self) -> Result<Calls<'_>> {
        self.native.is_current().then_some(Calls(&self.functions)).ok_or(Error::NotCurrent)
    }
}

/// Proof that the context is current, which is what each `unsafe` block in this folder relies on.
#[derive(Clone, Copy)]
pub(crate) struct Calls<'a>(pub(super) &'a glow::Context);

impl Calls<'_> {
    pub(crate) fn finish(self) {
        // SAFETY: the context is current.
        unsafe { self.0.finish() }
    }

    pub(in crate::interop) fn largest_texture(self) -> usize {
        self.number(glow::MAX_TEXTURE_SIZE) as usize
    }

    pub(super) fn number(self, parameter: u32) -> u32 {
        // SAFETY: the context is current.
        unsafe { self.0.get_parameter_i32(parameter) as u32 }
    }

    /// Makes an error, and clears any GL error from the same cause so that the caller doesn't see
    /// both.
    pub(super) fn refusal(self, explanation: String) -> Error {
        // SAFETY: the context is current.
        unsafe { self.0.get_error() };
        Error::Refused(explanation)
    }
}
