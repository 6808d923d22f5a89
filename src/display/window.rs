//! A window with a current GL context.

use std::num::NonZeroU32;
use std::sync::Arc;

use anyhow::{Context as _, Result, anyhow, bail};
use glow::HasContext;
use glutin::config::{Config, ConfigTemplateBuilder};
use glutin::context::PossiblyCurrentContext;
use glutin::display::{Display, DisplayApiPreference, GetGlDisplay};
use glutin::prelude::*;
use glutin::surface::{Surface, SwapInterval, WindowSurface};
use glutin_winit::GlWindow as _;
use winit::dpi::PhysicalSize;
use winit::event_loop::EventLoop;
use winit::raw_window_handle::{HasDisplayHandle, HasWindowHandle, RawWindowHandle};
use winit::window::{Icon, Window, WindowAttributes};

use super::GlApi;
use super::options::word;
use crate::gl_context;

/// A window, and a GL context that is current on this thread.
pub struct GlWindow {
    // Fields drop in this order, which is the one that drivers need.
    gl: Arc<glow::Context>,
    surface: Surface<WindowSurface>,
    context: PossiblyCurrentContext,
    window: Window,
}

impl GlWindow {
    /// Opens the window before its event loop runs, so that whatever borrows the context can be
    /// built in order on the stack. The loop must outlive the window: use `run_app_on_demand`.
    pub fn open<T>(
        attributes: WindowAttributes,
        api: GlApi,
        vsync: bool,
    ) -> Result<(EventLoop<T>, Self)> {
        let events = event_loop(api)?;
        let (window, config) = create_window(&events, identified(attributes), api)?;
        let display = config.display();
        let context = gl_context::create(&config, Some(window.window_handle()?.as_raw()))?;
        let attributes = window.build_surface_attributes(Default::default())?;
        // SAFETY: the window outlives the surface.
        let surface = unsafe { display.create_window_surface(&config, &attributes) }
            .context("OpenGL cannot draw into the window")?;
        let context = context.make_current(&surface).context("OpenGL's context cannot be used")?;

        let interval =
            if vsync { SwapInterval::Wait(NonZeroU32::MIN) } else { SwapInterval::DontWait };
        if let Err(error) = surface.set_swap_interval(&context, interval) {
            tracing::debug!("vsync cannot be set: {error}");
        }
        // SAFETY: the context has just been made current.
        let gl = unsafe { gl_context::load(&display) };
        Ok((events, Self { gl, surface, context, window }))
    }

    /// A window that is never shown, for the sake of its context.
    pub fn hidden(api: GlApi) -> Result<(EventLoop<()>, Self)> {
        let attributes = WindowAttributes::default().with_title("OpenGL probe").with_visible(false);
        Self::open(attributes.with_inner_size(PhysicalSize::new(64, 64)), api, false)
    }

    pub fn window(&self) -> &Window {
        &self.window
    }

    pub fn gl(&self) -> &Arc<glow::Context> {
        &self.gl
    }

    /// `x11`, `wayland`, `windows` or `macos`.
    pub(super) fn display_kind(&self) -> &'static str {
        match self.window.window_handle().map(|handle| handle.as_raw()) {
            Ok(RawWindowHandle::Xlib(_) | RawWindowHandle::Xcb(_)) => "x11",
            Ok(RawWindowHandle::Wayland(_)) => "wayland",
            _ => std::env::consts::OS,
        }
    }

    /// Follows the window to a new size. A minimised window has none, and is left as it was.
    pub fn resize(&self, size: PhysicalSize<u32>) {
        if let (Some(width), Some(height)) =
            (NonZeroU32::new(size.width), NonZeroU32::new(size.height))
        {
            self.surface.resize(&self.context, width, height);
        }
    }

    /// Shrinks a window that is larger than its screen, less some room for a frame and a task bar.
    pub fn fit_screen(&self) {
        let monitor =
            self.window.current_monitor().or_else(|| self.window.available_monitors().next());
        let Some(screen) = monitor.map(|monitor| monitor.size()) else { return };
        let size = self.window.inner_size();
        let fitted = PhysicalSize::new(
            size.width.min(screen.width * 19 / 20),
            size.height.min(screen.height * 9 / 10),
        );
        if fitted != size
            && fitted.width > 0
            && let Some(granted) = self.window.request_inner_size(fitted)
        {
            self.resize(granted);
        }
    }

    /// Shows what has been drawn.
    pub fn swap(&self) -> Result<()> {
        self.window.pre_present_notify();
        self.surface.swap_buffers(&self.context).context("the frame cannot be shown")
    }

    /// Whether the driver has been reset, which ends this context. Only some drivers tell.
    pub fn was_reset(&self) -> bool {
        type Status = unsafe extern "system" fn() -> u32;
        if !self.gl.supported_extensions().contains("GL_ARB_robustness") {
            return false;
        }
        let address = self.context.display().get_proc_address(c"glGetGraphicsResetStatusARB");
        // SAFETY: the extension has this function, of this type, and the context is current.
        !address.is_null()
            && unsafe { std::mem::transmute::<*const std::ffi::c_void, Status>(address)() }
                != glow::NO_ERROR
    }
}

/// Adds the icon, and the name by which a Linux desktop finds `millrace.desktop`.
fn identified(attributes: WindowAttributes) -> WindowAttributes {
    // Wayland's app id and X11's class are one setting.
    #[cfg(not(any(windows, target_os = "macos")))]
    let attributes =
        winit::platform::x11::WindowAttributesExtX11::with_name(attributes, "millrace", "millrace");
    let icon = attributes.visible.then(icon).flatten();
    #[cfg(windows)]
    let attributes = winit::platform::windows::WindowAttributesExtWindows::with_taskbar_icon(
        attributes,
        icon.clone(),
    );
    attributes.with_window_icon(icon)
}

fn icon() -> Option<Icon> {
    const SIDE: u32 = 128;
    let picture = image::load_from_memory(include_bytes!("../../assets/icon.png")).ok()?;
    Icon::from_rgba(picture.thumbnail_exact(SIDE, SIDE).into_rgba8().into_raw(), SIDE, SIDE).ok()
}

fn event_loop<T>(api: GlApi) -> Result<EventLoop<T>> {
    let offered: &[GlApi] = match std::env::consts::OS {
        "windows" => &[GlApi::Wgl],
        "macos" => &[GlApi::Cgl],
        _ => &[GlApi::Glx, GlApi::Egl],
    };
    if api != GlApi::Auto && !offered.contains(&api) {
        let offered: Vec<String> = offered.iter().copied().map(word).collect();
        bail!("this system has no {}: --gl-api can be {}", word(api), offered.join(" or "));
    }

    let mut builder = EventLoop::with_user_event();
    #[cfg(not(any(windows, target_os = "macos")))]
    if api == GlApi::Glx {
        // On a Wayland desktop this means XWayland.
        winit::platform::x11::EventLoopBuilderExtX11::with_x11(&mut builder);
    }
    // The default menu would take ⌘Q, and end the process with no question about unsaved changes.
    #[cfg(target_os = "macos")]
    winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(&mut builder, false);
    builder.build().map_err(|error| {
        // winit starts its message with its own file and line.
        let error = error.to_string();
        let cause = error.split_once(".rs:").and_then(|(_, rest)| rest.split_once(": "));
        let cause = cause.map_or(error.as_str(), |(_, cause)| cause).trim_end_matches('.');
        let kind = if api == GlApi::Glx { "X11 display" } else { "display" };
        anyhow!(
            "there is no {kind} to open a window on ({cause}).\n`millrace run` simulates without \
             one, and `millrace render` draws to a file."
        )
    })
}

/// WGL needs a window before it offers any modern configuration.
#[cfg(windows)]
fn create_window<T>(
    events: &EventLoop<T>,
    attributes: WindowAttributes,
    _: GlApi,
) -> Result<(Window, Config)> {
    #[expect(deprecated, reason = "only mobile systems need a running loop")]
    let window = events.create_window(attributes).context("the window cannot be opened")?;
    let handle = window.window_handle()?.as_raw();
    let template = ConfigTemplateBuilder::new().compatible_with_native_window(handle);
    let config = configure(events, DisplayApiPreference::Wgl(Some(handle)), template)?;
    Ok((window, config))
}

/// X11 needs the configuration first, since the window is made with its visual.
#[cfg(not(windows))]
fn create_window<T>(
    events: &EventLoop<T>,
    attributes: WindowAttributes,
    api: GlApi,
) -> Result<(Window, Config)> {
    let config = configure(events, preference(api), ConfigTemplateBuilder::new())?;
    let window = glutin_winit::finalize_window(events, attributes, &config)
        .context("the window cannot be opened")?;
    Ok((window, config))
}

#[cfg(target_os = "macos")]
fn preference(_: GlApi) -> DisplayApiPreference {
    DisplayApiPreference::Cgl
}

#[cfg(not(any(windows, target_os = "macos")))]
fn preference(api: GlApi) -> DisplayApiPreference {
    let errors = Box::new(winit::platform::x11::register_xlib_error_hook);
    match api {
        GlApi::Egl => DisplayApiPreference::Egl,
        GlApi::Glx => DisplayApiPreference::Glx(errors),
        // NVIDIA shares through GLX alone. On Wayland GLX fails, and EGL takes over.
        _ => DisplayApiPreference::GlxThenEgl(errors),
    }
}

fn configure<T>(
    events: &EventLoop<T>,
    preference: DisplayApiPreference,
    template: ConfigTemplateBuilder,
) -> Result<Config> {
    const NO_GL: &str = "this display offers no OpenGL: is a graphics driver, or Mesa, installed?";
    // SAFETY: the event loop's display, and any window in the template, outlive GL.
    let display =
        unsafe { Display::new(events.display_handle()?.as_raw(), preference) }.context(NO_GL)?;
    // SAFETY: as above.
    let configs =
        unsafe { display.find_configs(template.with_alpha_size(0).build()) }.context(NO_GL)?;
    // Take the simplest configuration, since transparency and multisampling would only cost time.
    let plainest = configs.min_by_key(|config| {
        let see_through = config.supports_transparency() == Some(true);
        (!config.hardware_accelerated(), config.num_samples(), see_through)
    });
    plainest.context(NO_GL)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_window_that_is_shown_has_the_icon() {
        assert!(identified(WindowAttributes::default()).window_icon.is_some());
    }
}
