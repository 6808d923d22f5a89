//! Creating and loading a GL context, for a window or for headless use.

use std::sync::Arc;

use anyhow::{Context as _, Result};
use glow::HasContext;
use glutin::config::Config;
use glutin::context::{
    ContextApi, ContextAttributesBuilder, GlProfile, NotCurrentContext, Robustness, Version,
};
use glutin::display::{Display, GetGlDisplay, GlDisplay};
use raw_window_handle::RawWindowHandle;

/// A GL 3.3 core context, which reports a reset of the driver where it can, except on Windows.
pub fn create(config: &Config, window: Option<RawWindowHandle>) -> Result<NotCurrentContext> {
    let create = |robustness| {
        let attributes = ContextAttributesBuilder::new()
            .with_context_api(ContextApi::OpenGl(Some(Version::new(3, 3))))
            .with_profile(GlProfile::Core)
            .with_robustness(robustness)
            .build(window);
        // SAFETY: the window, if there is one, outlives the context.
        unsafe { config.display().create_context(config, &attributes) }
    };
    // On Windows AMD's OpenCL shares through wglShareLists, which fails if its own context and this
    // one differ in what a reset does.
    create(if cfg!(windows) { Robustness::NotRobust } else { Robustness::RobustLoseContextOnReset })
        .or_else(|_| create(Robustness::NotRobust))
        .context("the graphics driver does not offer OpenGL 3.3")
}

/// Loads GL's functions, and sends its debug output to the log.
///
/// # Safety
/// A context of this display must be current.
pub unsafe fn load(display: &Display) -> Arc<glow::Context> {
    // SAFETY: the caller has made a context current.
    unsafe {
        let mut gl =
            glow::Context::from_loader_function_cstr(|name| display.get_proc_address(name));
        if gl.supports_debug() {
            gl.enable(glow::DEBUG_OUTPUT);
            gl.debug_message_callback(|_, kind, _, _, message| match kind {
                glow::DEBUG_TYPE_ERROR | glow::DEBUG_TYPE_UNDEFINED_BEHAVIOR => {
                    tracing::warn!("the OpenGL driver says: {}", message.trim());
                }
                _ => tracing::debug!("the OpenGL driver says: {}", message.trim()),
            });
        }
        Arc::new(gl)
    }
}
