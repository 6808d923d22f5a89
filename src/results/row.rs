//! What a scene's probes read, as one row.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::sim::{Readings, Simulation};

/// A value for each channel.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub time: f64,
    /// The device measures in single precision.
    pub values: Vec<f32>,
}

impl Row {
    pub fn take(simulation: &Simulation) -> Result<Self> {
        let Readings { time, values, .. } = simulation.probes()?;
        Ok(Self { time, values: values.into_iter().map(|value| value as f32).collect() })
    }

    /// A line of CSV, with its end.
    pub fn to_row(&self) -> String {
        let cell = |value: &f32| if value.is_finite() { format!(",{value}") } else { ",".into() };
        format!("{}{}\n", self.time, String::from_iter(self.values.iter().map(cell)))
    }

    /// `None` unless [`to_row`](Self::to_row) gives this very line.
    pub fn from_row(row: &str) -> Option<Self> {
        let mut cells = row.strip_suffix('\n')?.split(',');
        let time = cells.next()?.parse().ok()?;
        let values = cells.map(|cell| cell.parse().unwrap_or(f32::NAN)).collect();
        Some(Self { time, values }).filter(|readings| readings.to_row() == row)
    }
}
