//! The window, its input and panel, and the frame loop; and drawing without a window.
//!
//! Each frame the window sends the solver's thread an order, and gets a picture back. It hands that
//! over to OpenGL, draws it, and sends the next order.
//!
//! On the GL thread, [`window`] holds the loop and its `App`, to which [`actions`], [`orders`],
//! [`reloading`] and [`saving`] add methods. The [`panel`] and the [`hands`] edit the [`desk`], and
//! the [`stage`] draws. On the solver's thread, which [`worker`] starts, the [`runner`] fulfils each
//! order with an [`engine`]. [`offline`] puts an engine and a stage on one thread.

mod actions;
mod desk;
mod document;
mod engine;
mod hands;
mod keys;
mod measures;
mod offline;
mod orders;
mod panel;
mod reloading;
mod runner;
mod saving;
mod stage;
mod tally;
mod tasks;
#[cfg(test)]
mod tests;
mod watch;
mod window;
mod worker;

use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;
use winit::dpi::{LogicalSize, PhysicalSize, Size};
use winit::platform::run_on_demand::EventLoopExtRunOnDemand;
use winit::window::WindowAttributes;

pub use offline::{Film, Output, render};
#[cfg(test)]
pub use stage::Stage;

use crate::display::{GlOptions, GlWindow};
use crate::output::{Report, Start};
use crate::render::Gl;
use crate::scene::SceneFile;
use crate::sim::Code;

/// What the command line asks of the window.
pub struct Launch {
    pub opened: Start,
    /// Reads the scene's file again, with the command line's settings.
    pub reopen: Box<dyn Fn() -> Result<SceneFile>>,
    /// Reads `--force` again.
    pub code: Box<dyn Fn() -> Result<Code>>,
    pub force: Option<PathBuf>,
    pub watch: Option<PathBuf>,
    pub comparisons: Vec<(String, Vec<[f64; 2]>)>,
    pub device: Option<String>,
    pub gl: GlOptions,
    pub size: Option<[u32; 2]>,
    pub paused: bool,
    /// With this the window closes by itself, and nothing depends on the clock.
    pub frames: Option<u64>,
    pub steps_per_frame: Option<u32>,
    pub screenshot: Option<PathBuf>,
}

/// Runs the window until it is closed.
pub fn run(launch: Launch) -> Result<Report> {
    let began = Instant::now();
    let size: Size = match launch.size {
        Some([width, height]) => PhysicalSize::new(width, height).into(),
        None => LogicalSize::new(1280, 720).into(),
    };
    let attributes = WindowAttributes::default().with_title("Millrace").with_inner_size(size);
    let (mut events, window) =
        GlWindow::open(attributes, launch.gl.gl_api, launch.frames.is_none())?;
    Gl::new(window.gl()).clear_window(crate::render::BLANK);
    window.swap()?;

    let interop = window.share(&launch.gl, launch.device.as_deref())?;
    let mut app = window::App::new(&window, &interop, &events, launch, began)?;
    events.run_app_on_demand(&mut app)?;
    app.finish()
}
