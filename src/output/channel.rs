//! The columns that a scene's probes give.

use anyhow::Result;

use crate::scene::{Measure, Probe};
use crate::sim::{Reading, Simulation};

/// A probe, or one component of it.
#[derive(Clone, Debug)]
pub struct Channel {
    pub name: String,
    pub unit: &'static str,
}

impl Channel {
    pub fn list(probes: &[Probe]) -> Vec<Self> {
        let mut channels = Vec::new();
        for Probe { name, measure } in probes {
            let is_vector = matches!(measure, Measure::Force { .. });
            for suffix in if is_vector { &["_x", "_y", "_z"][..] } else { &[""] } {
                channels.push(Self { name: format!("{name}{suffix}"), unit: measure.unit() });
            }
        }
        channels
    }
}

/// What every channel reads at one time.
#[derive(Clone)]
pub struct Readings {
    pub time: f64,
    pub values: Vec<f64>,
}

impl Readings {
    pub fn take(simulation: &mut Simulation) -> Result<Self> {
        let readings = simulation.probes()?;
        let values = readings.iter().flat_map(|reading| match reading {
            Reading::Scalar(number) => std::slice::from_ref(number),
            Reading::Vector(vector) => vector.as_slice(),
        });
        Ok(Self { time: simulation.time(), values: values.copied().collect() })
    }
}
