//! What the probes read over a run.

use std::io::{self, Write};

use anyhow::Result;

use super::text_cell;
use crate::scene::{Measure, Probe};
use crate::sim::{Reading, Simulation};

pub struct Recording {
    pub times: Vec<f64>,
    pub channels: Vec<Channel>,
}

/// A probe, or one component of it.
pub struct Channel {
    pub name: String,
    pub unit: &'static str,
    pub values: Vec<f64>,
}

impl Recording {
    pub fn new(probes: &[Probe]) -> Self {
        let mut channels = Vec::new();
        for Probe { name, measure } in probes {
            let is_vector = matches!(measure, Measure::Force { .. });
            for suffix in if is_vector { &["_x", "_y", "_z"][..] } else { &[""] } {
                let name = format!("{name}{suffix}");
                channels.push(Channel { name, unit: measure.unit(), values: Vec::new() });
            }
        }
        Self { times: Vec::new(), channels }
    }

    pub fn record(&mut self, simulation: &mut Simulation) -> Result<()> {
        let readings = simulation.probes()?;
        let numbers = readings.iter().flat_map(|reading| match reading {
            Reading::Scalar(number) => std::slice::from_ref(number),
            Reading::Vector(vector) => vector.as_slice(),
        });
        self.times.push(simulation.time());
        for (channel, &number) in self.channels.iter_mut().zip(numbers) {
            channel.values.push(number);
        }
        Ok(())
    }

    pub fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let names: Vec<_> = self.channels.iter().map(|channel| text_cell(&channel.name)).collect();
        writeln!(out, "time,{}", names.join(","))?;
        for (row, time) in self.times.iter().enumerate() {
            write!(out, "{time}")?;
            for channel in &self.channels {
                // The device measures in single precision.
                write!(out, ",{}", channel.values[row] as f32)?;
            }
            writeln!(out)?;
        }
        Ok(())
    }
}
