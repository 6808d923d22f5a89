//! What a scene's probes read, as one row.

use anyhow::Result;

use crate::sim::{Reading, Simulation};

/// A value for each channel.
#[derive(Clone)]
pub struct Readings {
    pub time: f64,
    pub values: Vec<f64>,
}

impl Readings {
    pub fn take(simulation: &mut Simulation) -> Result<Self> {
        let values = simulation.probes()?.iter().flat_map(Reading::values).copied().collect();
        Ok(Self { time: simulation.time(), values })
    }
}
