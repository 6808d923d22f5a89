//! What the probes have read at each step.

use millrace::scene::Channel;
use millrace::sim::Readings;

/// Rows that have the same columns. An edit of the probes begins a new one.
#[derive(Clone)]
pub struct Stretch {
    pub channels: Vec<Channel>,
    pub times: Vec<f64>,
    /// Row by row, in single precision as in the program's table.
    pub values: Vec<f32>,
}

#[derive(Default)]
pub struct ProbeLog(pub Vec<Stretch>);

impl Stretch {
    pub fn of(Readings { time, channels, values, .. }: Readings) -> Self {
        let values = values.into_iter().map(|value| value as f32).collect();
        Self { channels, times: vec![time], values }
    }
}

impl ProbeLog {
    pub fn add(&mut self, row: Stretch) {
        match self.0.last_mut() {
            Some(last) if last.channels == row.channels => {
                last.times.extend(row.times);
                last.values.extend(row.values);
            }
            _ => self.0.push(row),
        }
    }

    pub fn last_row(&self) -> Option<Stretch> {
        let Stretch { channels, times, values } = self.0.last()?;
        let values = values[values.len() - channels.len()..].into();
        Some(Stretch { channels: channels.clone(), times: vec![*times.last()?], values })
    }
}
