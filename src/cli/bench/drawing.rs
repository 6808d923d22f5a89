//! Timing the window. It runs in child processes, as a process has only one event loop.

use std::fmt::{self, Display, Formatter};

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use serde_json::Value;

use crate::compute::{Device, DeviceKind};
use crate::display::probe;

const FRAMES: f64 = 600.0;
const SCENE_FRAMES: f64 = 400.0;

#[derive(Serialize)]
pub struct WindowTiming {
    fps: f64,
    /// With the default scene, on a launch that follows another.
    first_frame_seconds: f64,
}

/// Opens the window, and returns these numbers from its report.
fn launch<const N: usize>(device: &Device, arguments: &str, keys: [&str; N]) -> Result<[f64; N]> {
    let ended = probe::this_program()?
        .args(["--quiet", "--report", "-", "--device", &device.index.to_string()])
        .args(arguments.split(' '))
        .output()?;
    let said = String::from_utf8_lossy(&ended.stderr);
    ensure!(ended.status.success(), "{}", said.trim().trim_start_matches("error: "));
    let (report, mut numbers) = (serde_json::from_slice::<Value>(&ended.stdout)?, [0.0; N]);
    for (number, key) in numbers.iter_mut().zip(keys) {
        *number =
            report[key].as_f64().with_context(|| format!("the window's report has no {key}"))?;
    }
    Ok(numbers)
}

pub fn time_window(device: &Device, portion: f64) -> Result<WindowTiming> {
    let frames = (FRAMES * portion).ceil();
    let arguments =
        format!("dam-break --particles 1M --size 1920x1080 --steps-per-frame 1 --frames {frames}");
    let [fps] = launch(device, &arguments, ["fps"])?;
    let [first_frame_seconds] = launch(device, "dam-break --frames 1", ["first_frame_seconds"])?;
    Ok(WindowTiming { fps, first_frame_seconds })
}

#[derive(Serialize)]
pub struct SceneTiming {
    scene: &'static str,
    size: &'static str,
    particles: u64,
    /// A frame is 1/60 simulated second, so 60 is real time.
    fps: f64,
    ms_per_step: f64,
}

/// Each with its millions of particles on a GPU.
pub const SCENES: [(&str, u32); 3] = [("dam-break", 3), ("floating-toys", 1), ("mill", 1)];

pub fn time_scene(
    device: &Device,
    (scene, millions): (&'static str, u32),
    portion: f64,
) -> Result<SceneTiming> {
    let (count, size) = match device.kind() {
        DeviceKind::Gpu => (1_000_000 * millions, "1920x1080"),
        _ => (25_000, "1280x720"),
    };
    let frames = (SCENE_FRAMES * portion).ceil();
    let arguments = format!("{scene} --particles {count} --size {size} --frames {frames}");
    let [particles, fps, ms_per_step] =
        launch(device, &arguments, ["particles", "fps", "ms_per_step"])?;
    Ok(SceneTiming { scene, size, particles: particles as u64, fps, ms_per_step })
}

impl Display for WindowTiming {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        writeln!(out, "window")?;
        writeln!(
            out,
            "  frames      {:.1} a second, of a million particles at 1920×1080",
            self.fps
        )?;
        writeln!(out, "  first       after {:.2} s", self.first_frame_seconds)
    }
}

impl Display for SceneTiming {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let Self { scene, size, particles, fps, ms_per_step } = self;
        writeln!(out, "{scene} in the window: {particles} particles, {size}")?;
        writeln!(out, "  frames      {fps:.1} a second, of which 60 are real time")?;
        writeln!(out, "  step        {ms_per_step:.3} ms")
    }
}
