//! The interactive window, and rendering to files without one.
//!
//! For each frame, the [`player`] sends a request to the [`solver_thread`] and gets a picture back.
//! The [`presenter`] hands the picture to OpenGL and draws it with the [`viewport`]. The [`panel`]
//! turns keys and clicks into [`actions`], which the [`dispatcher`] carries out.
//!
//! The [`controller`] owns these parts, and the [`frame_loop`] decides when each of them runs.
//! [`offline`] needs neither: it runs an [`engine`] and a viewport on one thread.

mod actions;
mod camera;
mod camera_path;
mod controller;
mod dispatcher;
mod editor;
mod engine;
mod error_recovery;
mod frame_counter;
mod frame_loop;
mod looping;
mod milestones;
mod notices;
mod offline;
mod options;
mod panel;
mod paths;
mod playback;
mod player;
mod presenter;
mod profiler;
mod recorder;
mod scene_files;
mod screenshot;
mod sharing;
mod solver_thread;
mod tuning;
mod viewport;

pub use frame_loop::run;
pub use offline::{Output, RenderOptions, render};
pub use options::WindowOptions;
#[cfg(test)]
pub use viewport::Viewport;
