//! One row of probe readings, and its form as a line of CSV.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::sim::{Readings, Simulation};

/// The value of each channel at one time.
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

    /// Formats the row as a line of CSV, including the line ending.
    pub fn to_csv(&self) -> String {
        let cell = |value: &f32| if value.is_finite() { format!(",{value}") } else { ",".into() };
        format!("{}{}\n", self.time, String::from_iter(self.values.iter().map(cell)))
    }

    /// Parses a line. Returns `None` unless [`to_csv`](Self::to_csv) would write exactly that line.
    pub fn from_csv(row: &str) -> Option<Self> {
        let mut cells = row.strip_suffix('\n')?.split(',');
        let time = cells.next()?.parse().ok()?;
        let values = cells.map(|cell| cell.parse().unwrap_or(f32::NAN)).collect();
        Some(Self { time, values }).filter(|readings| readings.to_csv() == row)
    }
}
