//! What the panel knows about the running simulation: its status, its rates and its history.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::engine::Engine;
use crate::sim::{Reading, Simulation, Stats};

#[derive(Clone, Default)]
pub struct Status {
    pub time: f64,
    pub began: f64,
    pub particles: usize,
    pub capacity: usize,
    pub spacing: f64,
    pub stats: Stats,
    pub stepping: Duration,
    /// Seconds a step. Empty unless this frame was timed.
    pub stages: Vec<(String, f64)>,
    pub exporting: bool,
}

impl Status {
    pub fn of(engine: &Engine) -> Self {
        let simulation = &engine.simulation;
        Self {
            time: engine.time(),
            began: engine.began,
            particles: simulation.count(),
            capacity: simulation.capacity(),
            spacing: simulation.spacing(),
            stats: simulation.stats(),
            stepping: engine.stepping,
            ..Self::default()
        }
    }
}

/// One point of each plot.
pub struct Sample {
    pub time: f64,
    /// Kinetic and potential.
    pub energy: Option<[f64; 2]>,
    pub compression: f64,
    pub iterations: f64,
    /// By probe's name.
    pub probes: Vec<(String, Reading)>,
}

impl Sample {
    pub fn take(simulation: &mut Simulation, with_energy: bool) -> Result<Self> {
        let stats = simulation.stats();
        let energy = with_energy.then(|| simulation.energy()).transpose()?;
        let readings = simulation.probes()?;
        let names = simulation.scene().probes.iter().map(|probe| probe.name.clone());
        Ok(Self {
            time: simulation.time(),
            energy: energy.map(|energy| [energy.kinetic, energy.potential]),
            compression: stats.last_compression,
            iterations: stats.last_iterations.into(),
            probes: names.zip(readings).collect(),
        })
    }
}

#[derive(Default)]
pub struct Measures {
    pub status: Status,
    pub history: VecDeque<Sample>,
    pub stages: Vec<(String, f64)>,
    pub rates: Rates,
    /// Where the rates are being counted from, and the frames since.
    lap: Option<(Instant, Status, u32)>,
}

#[derive(Clone, Copy, Default)]
pub struct Rates {
    pub fps: f64,
    pub ms_per_step: f64,
    /// Simulated seconds a second.
    pub speed: f64,
}

impl Measures {
    pub fn record(&mut self, sample: Sample) {
        const MOST_SAMPLES: usize = 3000;
        // After a reset or a rewind, what lay ahead never happened.
        self.history.retain(|old| old.time < sample.time);
        if self.history.len() == MOST_SAMPLES {
            self.history.pop_front();
        }
        self.history.push_back(sample);
    }

    pub fn update(&mut self, status: Status) {
        const LAP: f64 = 0.5;
        if !status.stages.is_empty() {
            self.stages.clone_from(&status.stages);
        }
        let runs_on =
            status.time > self.status.time && status.stats.steps >= self.status.stats.steps;
        self.lap = match self.lap.take().filter(|_| runs_on) {
            Some((began, first, frames)) if began.elapsed().as_secs_f64() < LAP => {
                Some((began, first, frames + 1))
            }
            Some((began, first, frames)) => {
                let (seconds, steps) =
                    (began.elapsed().as_secs_f64(), status.stats.steps - first.stats.steps);
                self.rates = Rates {
                    fps: f64::from(frames + 1) / seconds,
                    ms_per_step: 1e3 * status.stepping.saturating_sub(first.stepping).as_secs_f64()
                        / steps.max(1) as f64,
                    speed: (status.time - first.time) / seconds,
                };
                Some((Instant::now(), status.clone(), 0))
            }
            None => runs_on.then(|| (Instant::now(), status.clone(), 0)),
        };
        self.status = status;
    }
}
