//! Timing what needs OpenGL. It all runs in child processes, as a process has only one event loop.

use std::fmt::{self, Display, Formatter};

use anyhow::{Context, Result, anyhow, ensure};
use serde::Serialize;
use serde_json::Value;

use crate::compute::Device;
use crate::display::GlOptions;
use crate::display::probe::{self, Examination, Handover, Question, Setup, Target};

const FRAMES: f64 = 600.0;

#[derive(Serialize)]
pub struct WindowTiming {
    fps: f64,
    /// With the default scene, on a launch that follows another.
    first_frame_seconds: f64,
}

pub fn time_window(device: &Device, portion: f64) -> Result<WindowTiming> {
    let launch = |arguments: &str, key: &str| {
        let ended = probe::this_program()?
            .args(["--quiet", "--report", "-", "--device", &device.index.to_string()])
            .args(arguments.split(' '))
            .output()?;
        let said = String::from_utf8_lossy(&ended.stderr);
        ensure!(ended.status.success(), "{}", said.trim().trim_start_matches("error: "));
        let report: Value = serde_json::from_slice(&ended.stdout)?;
        report[key].as_f64().with_context(|| format!("the window's report has no {key}"))
    };
    let frames = (FRAMES * portion).ceil();
    let fps = launch(
        &format!("dam-break --particles 1M --size 1920x1080 --steps-per-frame 1 --frames {frames}"),
        "fps",
    )?;
    Ok(WindowTiming {
        fps,
        first_frame_seconds: launch("dam-break --frames 1", "first_frame_seconds")?,
    })
}

#[derive(Serialize)]
pub struct Handovers(Vec<Handover>);

pub fn time_handovers(device: &Device) -> Result<Handovers> {
    let examine = |target| {
        let setup = Setup { target, options: GlOptions::default(), device: None };
        probe::ask::<Examination>(&Question::Examine(setup, device.index))
    };
    let found = examine(Target::Window)
        .or_else(|_| examine(Target::Headless))
        .map_err(|failure| anyhow!("{failure}"))?;
    ensure!(!found.handovers.is_empty(), "{}", found.errors.join("; "));
    Ok(Handovers(found.handovers))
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

impl Display for Handovers {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        writeln!(out, "handover of a million particles")?;
        self.0.iter().try_for_each(|Handover { mode, ms_per_frame, .. }| {
            let how =
                if mode == "copy" { "copied".into() } else { format!("shared, with {mode} sync") };
            writeln!(out, "  {ms_per_frame:.2} ms {how}")
        })
    }
}
