//! `millrace run`: simulates a scene without a window or OpenGL.

mod arguments;
mod checkpoints;
mod convergence;
mod recording;
mod results;

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

pub use self::arguments::Arguments;
use self::results::Results;
use super::failures::Failures;
use super::progress::Progress;
use crate::compute::Context;
use crate::display::choose_device;
use crate::interrupt;
use crate::results::too_small;
use crate::results::{Report, Work, ledger_to_json};
use crate::sim::Simulation;

pub fn run(arguments: Arguments) -> Result<()> {
    if arguments.converge {
        return convergence::run(&arguments);
    }
    let options = &arguments.options;
    let (start, code) = (options.load(Some(&arguments.scene))?, options.code()?);
    let file = start.file.clone();
    let mut results = Results::prepare(&arguments, &start, &file)?;
    let device = choose_device(options.device.as_deref())?;
    let mut simulation = start.simulation(&Context::new(&device)?, &code)?;
    drop(start);
    simulation.keep_ledger(options.report.is_some());
    let (count, spacing) = (simulation.count(), simulation.spacing());
    let method = simulation.stats().method;
    tracing::info!(
        "{count} particles, {} m apart, with {method} on {}",
        spacing as f32,
        device.name()
    );
    too_small::warn_of(&simulation.too_small());

    interrupt::listen(|| ());

    let began = simulation.time();
    results.start_maps(&mut simulation)?;
    results.start_export(began)?;
    let (mut failures, mut stepping) = (Failures::default(), Duration::ZERO);
    let ending = step_to_the_end(&arguments, &mut simulation, &mut results, &mut stepping);
    let interrupted = interrupt::has_come();
    // If the solver failed, its state is not saved. The earlier measurements are still written.
    failures.note(results.write_maps(&simulation));
    if let Some(collected) = failures.note(ending) {
        failures.note(collected);
        results.save_last(&mut simulation, interrupted, &mut failures);
    }

    let (stats, simulated_seconds) = (simulation.stats(), simulation.time() - began);
    let wall_seconds = stepping.as_secs_f64();
    let work =
        Work { particles: simulation.count(), spacing, simulated_seconds, wall_seconds, stats };
    tracing::info!("{simulated_seconds:.3} s in {} steps took {wall_seconds:.2} s", stats.steps);
    let report = results.finish(Report::new(device.name(), "none", &work), &mut failures);
    let ledger = simulation.take_ledger().map(|it| ledger_to_json(&it, simulation.scene()));
    options.conclude(report.with("interrupted", interrupted).with("ledger", ledger), failures)?;
    ensure!(!interrupted, "interrupted at {:.3} s", simulation.time());
    Ok(())
}

/// The outer error comes from the solver. The inner one comes from an output, and leaves the
/// simulation valid. `stepping` accumulates the time spent on steps, without that spent on outputs.
fn step_to_the_end(
    arguments: &Arguments,
    simulation: &mut Simulation,
    results: &mut Results,
    stepping: &mut Duration,
) -> Result<Result<()>> {
    let (began, end) = (simulation.time(), results.end);
    if end.is_finite() {
        results.warn_of_disk_space(simulation, end);
    }
    let mut collected = results.begin(simulation);
    let (mut progress, mut warned_of_waiting) = (Progress::start(), false);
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
        if let (Some(steps), 0) = (arguments.steps, stats.steps) {
            // The first step gives an estimate of the time at which the run will end.
            results
                .warn_of_disk_space(simulation, began + steps as f64 * (simulation.time() - began));
        }
        if results.are_due(simulation.time()) {
            simulation.finish()?;
            *stepping += clock.elapsed();
            collected = results.collect(simulation);
        } else {
            *stepping += clock.elapsed();
        }

        progress.show(done, || format!("{time:.2} s, {} particles", simulation.count()));
        if stats.emitters_waiting && !std::mem::replace(&mut warned_of_waiting, true) {
            tracing::warn!(
                "at {time:.2} s the emitters wait for room; tank.capacity sets how much"
            );
        }
    }
}
