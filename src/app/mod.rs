//! The window, its input and panel, and the frame loop; and drawing without a window.
//!
//! Each frame the window sends the [`solver_thread`] a request, and gets a picture back. The
//! [`viewport`] hands that over to OpenGL and draws it, and the next request goes out.
//!
//! The [`frame_loop`] decides when that happens. The [`controller`] owns the parts, and passes
//! [`actions`] and the solver's events on to them: the [`editor`], the [`panel`], the [`camera`],
//! [`playback`], the [`fit`], the [`timeline`], the [`recorder`] and the [`notices`]. [`offline`] puts
//! an [`engine`] and a viewport on one thread.

mod actions;
mod camera;
mod camera_path;
mod controller;
mod editor;
mod engine;
mod fit;
mod frame_counter;
mod frame_loop;
mod looping;
mod notices;
mod offline;
mod opening;
mod options;
mod panel;
mod paths;
mod playback;
mod recorder;
mod screenshot;
mod setbacks;
mod sharing;
mod solver_thread;
mod timeline;
mod viewport;

pub use frame_loop::run;
pub use offline::{Output, RenderOptions, render};
pub use options::WindowOptions;
#[cfg(test)]
pub use viewport::{Effort, Viewport};
