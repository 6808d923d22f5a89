//! `--report`: what was done and how fast, as one JSON object.

use serde_json::{Map, Value};

use crate::sim::Stats;

pub struct Work {
    pub particles: usize,
    pub spacing: f64,
    /// The time simulated since the run started or resumed. `stats` covers the same period.
    pub simulated_seconds: f64,
    /// The real time spent on steps, until the device had finished the last one.
    pub wall_seconds: f64,
    pub stats: Stats,
}

pub struct Report(Map<String, Value>);

impl Report {
    /// `sharing` is `shared`, `copy` or `none`.
    pub fn new(device: &str, sharing: &str, work: &Work) -> Self {
        let per_step = |total: f64| total / work.stats.steps.max(1) as f64;
        Self(Map::new())
            .with("version", 1)
            .with("millrace", env!("CARGO_PKG_VERSION"))
            .with("device", device)
            .with("sharing", sharing)
            .with("method", work.stats.method)
            .with("particles", work.particles)
            .with("spacing", work.spacing)
            .with("steps", work.stats.steps)
            .with("simulated_seconds", work.simulated_seconds)
            .with("wall_seconds", work.wall_seconds)
            .with("ms_per_step", per_step(1000.0 * work.wall_seconds))
            .with("mean_iterations", per_step(work.stats.iterations as f64))
            .with("mean_compression", per_step(work.stats.compression))
            .with("device_bytes", work.stats.device_bytes)
    }

    /// Adds a key, or replaces it.
    pub fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.0.insert(key.into(), value.into());
        self
    }

    pub fn to_json(&self) -> String {
        format!("{:#}\n", Value::Object(self.0.clone()))
    }
}
