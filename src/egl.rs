//! A GL context that needs no window and no display, for drawing on a server or in a script.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

/// EGL is missing, or none of its devices offers desktop OpenGL 3.3.
#[derive(Debug, thiserror::Error)]
#[error(
    "OpenGL cannot be opened without a window: that needs EGL, from the graphics driver or from \
     Mesa (on Debian, libegl1 and libegl-mesa0)"
)]
#[non_exhaustive]
pub struct Unavailable;

/// A GL 3.3 context that is current on the thread that made it, and has no framebuffer of its own.
pub struct Headless {
    gl: Arc<glow::Context>,
    /// What keeps the context alive.
    _owner: Box<dyn Any>,
}

impl Headless {
    /// Uses the first EGL device that works. GPUs come before software. Windows and macOS have no EGL.
    pub fn new() -> Result<Self, Unavailable> {
        #[cfg(not(any(windows, target_os = "macos")))]
        return devices::open_first().ok_or(Unavailable);
        #[cfg(any(windows, target_os = "macos"))]
        Err(Unavailable)
    }

    /// Its functions.
    pub fn gl(&self) -> &Arc<glow::Context> {
        &self.gl
    }
}

impl fmt::Debug for Headless {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Headless").finish_non_exhaustive()
    }
}

#[cfg(not(any(windows, target_os = "macos")))]
mod devices {
    use anyhow::{Context as _, Result, bail};
    use glutin::api::egl::{self, device::Device};
    use glutin::config::{Api, ConfigSurfaceTypes, ConfigTemplateBuilder};
    use glutin::context::{NotCurrentContext, PossiblyCurrentGlContext};
    use glutin::display::{Display, GlDisplay};

    use super::Headless;
    use crate::gl_context;

    struct Current(egl::context::PossiblyCurrentContext);

    impl Drop for Current {
        /// EGL frees a context only once it is no longer current.
        fn drop(&mut self) {
            let _ = self.0.make_not_current_in_place();
        }
    }

    pub fn open_first() -> Option<Headless> {
        let devices = Device::query_devices().inspect_err(|error| tracing::debug!("{error}"));
        let mut devices: Vec<Device> = devices.ok()?.collect();
        devices.sort_by_key(|device| device.extensions().contains("EGL_MESA_device_software"));
        devices
            .iter()
            .find_map(|it| open(it).inspect_err(|error| tracing::debug!("{error:#}")).ok())
    }

    fn open(device: &Device) -> Result<Headless> {
        // SAFETY: no native display is given.
        let display = Display::Egl(unsafe { egl::display::Display::with_device(device, None) }?);
        let template = ConfigTemplateBuilder::new()
            .with_api(Api::OPENGL)
            .with_surface_type(ConfigSurfaceTypes::empty());
        // SAFETY: the template names no window.
        let config = unsafe { display.find_configs(template.build()) }?.next();
        let config = config.context("an EGL device has no configuration for desktop OpenGL")?;
        #[allow(irrefutable_let_patterns, reason = "only the window brings other kinds")]
        let NotCurrentContext::Egl(context) = gl_context::create(&config, None)? else {
            bail!("an EGL display made another kind of context");
        };
        let context = Current(context.make_current_surfaceless()?);
        // SAFETY: the context has just been made current.
        let gl = unsafe { gl_context::load(&display) };
        Ok(Headless { gl, _owner: Box::new(context) })
    }
}
