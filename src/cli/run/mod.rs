//! `millrace run`: simulating with no window and no GL.

mod checkpoints;
mod results;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use self::results::Results;
use super::failures::Failures;
use super::options::{SceneOptions, number_within};
use super::progress::Progress;
use crate::compute::Context;
use crate::display::choose_device;
use crate::interrupt;
use crate::output::{Format, Report, Work};
use crate::sim::Simulation;

const EXAMPLES: &str = "\
Examples:
  millrace run dam-break --seconds 2 --particles 100k --report -
  millrace run mine.toml --seconds 5 --export frames --format vtk --fps 60
  millrace run mine.toml --seconds 60 --checkpoint mine.checkpoint --checkpoint-every 5
  millrace run mine.checkpoint --seconds 10
  millrace run flume.toml --seconds 6 --probes probes.csv --compare gauges.csv --plot gauges.svg";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A scene file, a checkpoint, or the name of a built-in scene
    scene: PathBuf,
    /// Simulate this long, from where the scene or checkpoint starts
    #[arg(long, value_name = "S", default_value = "1", value_parser = number_within(0.0, 1e9))]
    seconds: f64,
    /// Take this many steps instead
    #[arg(long, value_name = "N", conflicts_with = "seconds")]
    steps: Option<u64>,
    #[command(flatten)]
    options: SceneOptions,

    /// Write the particles into this folder, a file for each frame
    #[arg(long, value_name = "DIR", help_heading = "Export")]
    export: Option<PathBuf>,
    /// The frames' format
    #[arg(long, default_value = "csv", requires = "export", help_heading = "Export")]
    format: Format,
    /// Frames to a simulated second
    #[arg(long, value_name = "F", default_value = "30", value_parser = number_within(1e-3, 1e6))]
    #[arg(help_heading = "Export")]
    fps: f64,
    /// Delete the frames of an earlier export in that folder
    #[arg(long, requires = "export", help_heading = "Export")]
    overwrite: bool,

    /// Save the whole state here at the end, and on Ctrl-C
    #[arg(long, value_name = "FILE", help_heading = "Checkpoints")]
    checkpoint: Option<PathBuf>,
    /// Save it also whenever this many simulated seconds have passed
    #[arg(long, value_name = "S", requires = "checkpoint", value_parser = number_within(1e-9, 1e9))]
    #[arg(help_heading = "Checkpoints")]
    checkpoint_every: Option<f64>,

    /// Write what the scene's probes read at every step
    #[arg(long, value_name = "FILE.csv", help_heading = "Probes")]
    probes: Option<PathBuf>,
    /// Give the error against measurements: a column of times, and columns named for probes
    #[arg(long, value_name = "FILE.csv", help_heading = "Probes")]
    compare: Vec<PathBuf>,
    /// Draw the probes, with any measurements over them
    #[arg(long, value_name = "FILE.svg", help_heading = "Probes")]
    plot: Option<PathBuf>,
}

pub fn run(arguments: Arguments) -> Result<()> {
    let options = &arguments.options;
    let (mut start, code) = (options.load(Some(&arguments.scene))?, options.code()?);
    let mut results = Results::prepare(&arguments, &start.file, &code)?;
    let device = choose_device(options.device.as_deref())?;
    let mut simulation = start.simulation(&Context::new(&device)?, &code)?;
    start.state = None;
    let (count, spacing) = (simulation.count(), simulation.spacing());
    tracing::info!("{count} particles, {} m apart, on {}", spacing as f32, device.name());

    interrupt::listen(|| ());

    let began = simulation.time();
    results.begin(&simulation)?;
    let (mut failures, mut stepping) = (Failures::default(), Duration::ZERO);
    let ending = step_to_the_end(&arguments, &mut simulation, &mut results, &mut stepping);
    let interrupted = interrupt::has_come();
    // What was measured before the solver failed is worth keeping. The state after it is not.
    if let Some(collected) = failures.note(ending) {
        let is_early = failures.note(collected).is_none() || interrupted;
        failures.note(results.checkpoints.save_last(&mut simulation, is_early));
    }

    let (stats, simulated_seconds) = (simulation.stats(), simulation.time() - began);
    let wall_seconds = stepping.as_secs_f64();
    let work =
        Work { particles: simulation.count(), spacing, simulated_seconds, wall_seconds, stats };
    tracing::info!("{simulated_seconds:.3} s in {} steps took {wall_seconds:.2} s", stats.steps);
    let report = results.finish(Report::new(device.name(), "none", &work), &mut failures);
    let report = report.with("interrupted", interrupted).with("errors", failures.messages());
    failures.note(options.write_report(&report));
    failures.into_result()?;
    ensure!(!interrupted, "interrupted at {:.3} s", simulation.time());
    Ok(())
}

/// The outer error is the solver's, and the inner one an output's, which leaves the state sound.
/// `stepping` counts the time spent on steps, without that spent on results.
fn step_to_the_end(
    arguments: &Arguments,
    simulation: &mut Simulation,
    results: &mut Results,
    stepping: &mut Duration,
) -> Result<Result<()>> {
    let began = simulation.time();
    let end = if arguments.steps.is_some() { f64::INFINITY } else { began + arguments.seconds };
    let mut collected = results.collect(simulation, end);
    let (mut progress, mut said_waiting) = (Progress::start(), false);
    loop {
        let (time, stats) = (simulation.time(), simulation.stats());
        let (finished, done) = match arguments.steps {
            Some(steps) => (stats.steps >= steps, stats.steps as f64 / steps as f64),
            // The solver counts whole nanoseconds.
            None => (end - time < 0.5e-9, (time - began) / arguments.seconds),
        };
        let clock = Instant::now();
        if finished || collected.is_err() || interrupt::has_come() {
            simulation.finish()?;
            *stepping += clock.elapsed();
            return Ok(collected);
        }
        simulation.step()?;
        if results.are_due(simulation.time()) {
            simulation.finish()?;
            *stepping += clock.elapsed();
            collected = results.collect(simulation, end);
        } else {
            *stepping += clock.elapsed();
        }

        progress.show(done, || format!("{time:.2} s, {} particles", simulation.count()));
        if stats.emitters_waiting && !std::mem::replace(&mut said_waiting, true) {
            progress.aside(|| {
                tracing::warn!(
                    "at {time:.2} s the emitters wait for room; tank.capacity sets how much"
                );
            });
        }
    }
}
