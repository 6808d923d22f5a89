//! The solver's benchmark: time per step and per stage, and memory bandwidth.

use std::fmt::{self, Display, Formatter};
use std::time::Instant;

use anyhow::Result;
use serde::Serialize;

use super::cases::{Length, Trial};
use crate::cli::progress::Progress;
use crate::compute::{Buffer, Context, Queue};
use crate::scene::Scene;
use crate::sim::Simulation;

/// Timing a step's kernels slows it, so only every this many are timed.
const TIMED_EVERY: u64 = 25;

#[derive(Serialize)]
pub struct Timing {
    name: String,
    method: &'static str,
    particles: usize,
    steps: u64,
    ms_per_step: f64,
    /// On the device, in the steps that were timed.
    ms_per_stage: Vec<(String, f64)>,
    ns_per_particle_and_iteration: f64,
    mean_neighbours: f64,
    mean_iterations: f64,
    mean_compression: f64,
    simulated_seconds_per_second: f64,
    bytes_per_particle: f64,
    /// The least memory traffic that a step needs, as a share of the device's bandwidth.
    bandwidth_share: f64,
}

/// The bytes read and written a second by a copy too big for any cache.
pub fn bandwidth(context: &Context) -> Result<f64> {
    let words =
        (context.device().largest_allocation / 4).min(512 << 20) as usize / size_of::<u32>();
    let (queue, from, to) =
        (Queue::new(context)?, Buffer::<u32>::new(context, words)?, Buffer::new(context, words)?);
    queue.clear(&from)?;
    let mut fastest = f64::INFINITY;
    for _ in 0..4 {
        let clock = Instant::now();
        queue.copy(&from, &to, words)?;
        queue.finish()?;
        fastest = fastest.min(clock.elapsed().as_secs_f64());
    }
    Ok((2 * words * size_of::<u32>()) as f64 / fastest)
}

/// Runs `portion` of a trial.
pub fn time(context: &Context, trial: &Trial, portion: f64, bandwidth: f64) -> Result<Timing> {
    let mut simulation = Simulation::new(context, &Scene::parse(&trial.scene)?)?;
    let done = |simulation: &Simulation| match trial.length {
        Length::Seconds(seconds) => (simulation.time() + 1e-9) / (portion * seconds),
        Length::Steps(steps) => simulation.stats().steps as f64 / (portion * steps as f64),
    };
    simulation.finish()?;
    let (mut progress, mut samples, clock) = (Progress::start(), Vec::new(), Instant::now());
    while samples.is_empty() || done(&simulation) < 1.0 {
        let is_timed = simulation.stats().steps % TIMED_EVERY == 0;
        if is_timed {
            simulation.start_timing();
        }
        simulation.step()?;
        if is_timed {
            samples.push(simulation.stop_timing()?);
        }
        progress.show(done(&simulation), || trial.name.clone());
    }
    simulation.finish()?;
    let seconds = clock.elapsed().as_secs_f64();

    let (stats, particles, workload) =
        (simulation.stats(), simulation.count(), simulation.workload()?);
    let (steps, mean_iterations) =
        (stats.steps as f64, stats.iterations as f64 / stats.steps as f64);
    let mean_ms = |stage| {
        let times = samples.iter().flatten().filter(|(timed, _)| *timed == stage);
        1e3 * times.map(|(_, time)| time.as_secs_f64()).sum::<f64>() / samples.len() as f64
    };
    let moved = steps * particles as f64 * workload.bytes;
    Ok(Timing {
        name: trial.name.clone(),
        method: stats.method,
        particles,
        steps: stats.steps,
        ms_per_step: 1e3 * seconds / steps,
        ms_per_stage: samples[0]
            .iter()
            .map(|(stage, _)| (stage.to_string(), mean_ms(*stage)))
            .collect(),
        ns_per_particle_and_iteration: 1e9 * seconds / (particles as f64 * stats.iterations as f64),
        mean_neighbours: workload.neighbours,
        mean_iterations,
        mean_compression: stats.compression / steps,
        simulated_seconds_per_second: simulation.time() / seconds,
        bytes_per_particle: stats.device_bytes as f64 / particles as f64,
        bandwidth_share: moved / seconds / bandwidth,
    })
}

impl Display for Timing {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let stages: Vec<_> =
            self.ms_per_stage.iter().map(|(stage, ms)| format!("{stage} {ms:.3}")).collect();
        writeln!(
            out,
            "{}: {}, {} particles, {} steps",
            self.name, self.method, self.particles, self.steps
        )?;
        writeln!(
            out,
            "  step        {:.3} ms, {:.3} ns a particle and iteration",
            self.ms_per_step, self.ns_per_particle_and_iteration
        )?;
        writeln!(out, "  stages, ms  {}", stages.join(", "))?;
        writeln!(
            out,
            "  solve       {:.1} neighbours, {:.2} iterations, {:.3} % compression",
            self.mean_neighbours,
            self.mean_iterations,
            100.0 * self.mean_compression
        )?;
        writeln!(
            out,
            "  speed       {:.4} simulated seconds a second",
            self.simulated_seconds_per_second
        )?;
        writeln!(
            out,
            "  memory      {:.0} bytes a particle, {:.0} % of the bandwidth",
            self.bytes_per_particle,
            100.0 * self.bandwidth_share
        )
    }
}
