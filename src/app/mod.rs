//! The window, its input and panel, and the frame loop; and drawing without a window.
//!
//! Each frame the window sends the solver's thread an order, and gets a picture back. It hands that
//! over to OpenGL, draws it, and sends the next order.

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
use crate::interop::Interop;
use crate::output::{Report, Start, Work};
use crate::render::Gl;
use crate::scene::SceneFile;
use crate::sim::Code;
use measures::Status;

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

/// Frames, and what they cost, counted from the first picture on.
struct Tally {
    began: Instant,
    host_bytes: u64,
    frames: u64,
}

impl Tally {
    fn start(interop: &Interop) -> Self {
        Self { began: Instant::now(), host_bytes: interop.context().host_bytes(), frames: 0 }
    }

    fn report(&self, interop: &Interop, status: &Status) -> Report {
        let context = interop.context();
        let sharing = if interop.is_shared() { "shared" } else { "copy" };
        let host_bytes = (context.host_bytes() - self.host_bytes) as f64;
        let work = Work {
            particles: status.particles,
            spacing: status.spacing,
            simulated_seconds: status.time - status.began,
            wall_seconds: status.stepping.as_secs_f64(),
            stats: status.stats,
        };
        Report::new(context.device().name(), sharing, &work)
            .with("frames", self.frames)
            .with("fps", self.frames as f64 / self.began.elapsed().as_secs_f64())
            .with("host_bytes_per_frame", host_bytes / self.frames.max(1) as f64)
    }
}
