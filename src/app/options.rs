//! The window's options, as given on the command line.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use crate::display::GlOptions;
use crate::results::Start;
use crate::scene::SceneFile;
use crate::sim::Code;

pub struct WindowOptions {
    pub opened: Start,
    /// Reads the scene's file again, with the command line's settings.
    pub reopen: Arc<dyn Fn() -> Result<SceneFile> + Send + Sync>,
    /// Reads `--force` again.
    pub code: Box<dyn Fn() -> Result<Code>>,
    pub particles: Option<usize>,
    pub force: Option<PathBuf>,
    pub watch: Option<PathBuf>,
    pub comparisons: Vec<(String, Vec<[f64; 2]>)>,
    pub device: Option<String>,
    pub gl: GlOptions,
    pub size: Option<[u32; 2]>,
    pub paused: bool,
    /// `--frames`: the window closes after this many, and nothing depends on the clock.
    pub frames: Option<u64>,
    pub steps_per_frame: Option<u32>,
    pub screenshot: Option<PathBuf>,
}
