//! A GL context with no window to draw into, on any system.

#[cfg(not(any(windows, target_os = "macos")))]
pub use crate::egl::Headless;

#[cfg(any(windows, target_os = "macos"))]
pub use hidden::Headless;

/// These systems have no EGL of their own, but can always open a window that is not shown.
#[cfg(any(windows, target_os = "macos"))]
mod hidden {
    use std::sync::Arc;

    use anyhow::Result;
    use winit::event_loop::EventLoop;

    use crate::display::{GlApi, GlWindow};

    pub struct Headless {
        // The loop must outlive the window.
        window: GlWindow,
        _events: EventLoop<()>,
    }

    impl Headless {
        pub fn new() -> Result<Self> {
            let (events, window) = GlWindow::hidden(GlApi::Auto)?;
            Ok(Self { window, _events: events })
        }

        pub fn gl(&self) -> &Arc<glow::Context> {
            self.window.gl()
        }
    }
}
