//! `millrace [SCENE]`: the window.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};

use super::options::{CompareOptions, SceneOptions, size};
use crate::app::{self, WindowOptions};
use crate::display::GlOptions;
use crate::results::{FileKind, check_writable, image_format};
use crate::scene::SceneFile;

#[derive(clap::Args)]
pub struct Arguments {
    /// A scene file, a checkpoint, or the name of a built-in scene
    pub scene: Option<PathBuf>,
    #[command(flatten)]
    options: SceneOptions,
    /// The window's size in pixels, such as 1920x1080
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<[u32; 2]>,
    /// Close after this many frames of 1/60 simulated second each, without vsync
    #[arg(long, value_name = "N")]
    frames: Option<u64>,
    /// Make each frame this many steps long
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    steps_per_frame: Option<u32>,
    /// Save the last frame, without the panel
    #[arg(long, value_name = "FILE.png", value_parser = image)]
    screenshot: Option<PathBuf>,
    /// Start paused
    #[arg(long, conflicts_with = "frames")]
    paused: bool,
    /// Take kernels/ and shaders/ from this folder, and reload them when they are saved
    #[arg(long, value_name = "DIR", value_parser = folder)]
    watch: Option<PathBuf>,
    #[command(flatten)]
    measurements: CompareOptions,
    #[command(flatten)]
    gl: GlOptions,
}

impl Arguments {
    /// Whether a person is watching, and may switch anything on.
    pub fn is_live(&self) -> bool {
        self.frames.is_none()
    }
}

pub fn run(arguments: Arguments) -> Result<()> {
    let Arguments {
        scene,
        options,
        size,
        frames,
        steps_per_frame,
        screenshot,
        paused,
        watch,
        measurements,
        gl,
    } = arguments;
    let opened = options.load(scene.as_deref())?;
    options.check_overwrites(
        scene.as_deref(),
        &opened.file,
        &measurements.compare,
        &[screenshot.as_deref()],
    )?;
    options.check_report()?;
    screenshot.as_deref().map(|path| check_writable(path, FileKind::Picture)).transpose()?;
    let comparisons = comparisons(&measurements, &opened.file)?;
    let (for_scene, for_code) = (options.clone(), options.clone());
    let (report, outcome) = app::run(WindowOptions {
        opened,
        reopen: Arc::new(move || Ok(for_scene.load(scene.as_deref())?.file)),
        code: Box::new(move || for_code.code()),
        particles: options.particles,
        force: options.force.clone(),
        watch,
        comparisons,
        device: options.device.clone(),
        gl,
        size,
        paused,
        frames,
        steps_per_frame,
        screenshot,
    })?;
    options.conclude(report, outcome.into())
}

/// The measurements, each with the name of the probe's channel that it goes with.
fn comparisons(
    measurements: &CompareOptions,
    scene: &SceneFile,
) -> Result<Vec<(String, Vec<[f64; 2]>)>> {
    let channels = scene.scene.world.channels();
    let has_probes = !channels.is_empty();
    ensure!(
        has_probes || measurements.compare.is_empty(),
        "{} has no [[probe]] to compare with",
        scene.name
    );
    Ok(measurements.open(&channels)?.measured())
}

fn image(typed: &str) -> Result<PathBuf, String> {
    image_format(Path::new(typed))
        .map(|_| typed.into())
        .ok_or_else(|| "it must end in .png or .jpg".into())
}

fn folder(typed: &str) -> Result<PathBuf, String> {
    Some(PathBuf::from(typed))
        .filter(|path| path.is_dir())
        .ok_or_else(|| "there is no such folder".into())
}
