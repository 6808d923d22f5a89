//! The interactive window, and rendering to files without one.
//!
//! For each frame, the [`player`] sends a request to the [`solver_thread`] and gets a picture back.
//! The [`presenter`] hands the picture to OpenGL and draws it with the [`viewport`]. The [`panel`]
//! turns keys and clicks into [`actions`], which the [`dispatcher`] carries out. The [`loader`] reads
//! files on another thread, and the [`jobs`] render in another process.
//!
//! The [`controller`] owns these parts, and the [`frame_loop`] decides when each of them runs.
//! [`offline`] needs neither: it runs an [`engine`] and a viewport on one thread.

mod actions;
mod background;
mod camera;
mod camera_path;
mod controller;
mod dispatcher;
mod editor;
mod engine;
mod error_recovery;
mod frame_counter;
mod frame_loop;
mod jobs;
mod loader;
mod looping;
mod milestones;
mod notices;
mod offline;
mod options;
mod panel;
mod paths;
mod playback;
mod player;
mod plot_data;
mod presenter;
mod profiler;
mod recent;
mod recorder;
mod scene_files;
mod screenshot;
mod sharing;
mod solver_thread;
mod targets;
mod tuning;
mod viewport;

pub use frame_loop::run;
pub use jobs::PROGRESS_PREFIX;
pub use offline::{Output, RenderOptions, render};
pub use options::WindowOptions;
#[cfg(test)]
pub use viewport::Viewport;
