//! A GL context with no window to draw into.

use std::sync::Arc;

use anyhow::Result;

/// A GL context that is current on this thread, and has no framebuffer of its own.
pub struct Headless {
    gl: Arc<glow::Context>,
    _context: Box<dyn std::any::Any>,
}

impl Headless {
    /// Needs no display: it uses the first EGL device that works, and GPUs come before software.
    #[cfg(not(any(windows, target_os = "macos")))]
    pub fn new() -> Result<Self> {
        use anyhow::Context as _;
        use glutin::api::egl::device::Device;

        const NO_EGL: &str = "OpenGL cannot be opened without a window: that needs EGL, from the \
                              graphics driver or from Mesa (on Debian, libegl1 and libegl-mesa0)";
        let mut devices: Vec<Device> = Device::query_devices().context(NO_EGL)?.collect();
        devices.sort_by_key(|device| device.extensions().contains("EGL_MESA_device_software"));
        let open = |device| Self::on(device).inspect_err(|error| tracing::debug!("{error:#}")).ok();
        devices.iter().find_map(open).context(NO_EGL)
    }

    #[cfg(not(any(windows, target_os = "macos")))]
    fn on(device: &glutin::api::egl::device::Device) -> Result<Self> {
        use anyhow::{Context as _, bail};
        use glutin::api::egl;
        use glutin::config::{Api, ConfigSurfaceTypes, ConfigTemplateBuilder};
        use glutin::context::NotCurrentContext;
        use glutin::display::{Display, GlDisplay};

        // SAFETY: no native display is given.
        let display = Display::Egl(unsafe { egl::display::Display::with_device(device, None) }?);
        let template = ConfigTemplateBuilder::new()
            .with_api(Api::OPENGL)
            .with_surface_type(ConfigSurfaceTypes::empty());
        // SAFETY: the template names no window.
        let config = unsafe { display.find_configs(template.build()) }?.next();
        let config = config.context("an EGL device has no configuration for desktop OpenGL")?;
        let NotCurrentContext::Egl(context) = super::context::create(&config, None)? else {
            bail!("an EGL display made another kind of context");
        };
        let context = context.make_current_surfaceless()?;
        // SAFETY: the context has just been made current.
        let gl = unsafe { super::context::load(&display) };
        Ok(Self { gl, _context: Box::new(context) })
    }

    /// These systems have no EGL of their own, but can always open a window that is not shown.
    #[cfg(any(windows, target_os = "macos"))]
    pub fn new() -> Result<Self> {
        let (events, window) = super::GlWindow::hidden(super::GlApi::Auto)?;
        Ok(Self { gl: Arc::clone(window.gl()), _context: Box::new((window, events)) })
    }

    pub fn gl(&self) -> &Arc<glow::Context> {
        &self.gl
    }
}
