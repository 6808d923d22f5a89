//! What a scene's probes read at one time.

use crate::scene::Channel;

/// The readings of all of a scene's probes, at the end of a step.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Readings {
    /// The simulated time, in seconds.
    pub time: f64,
    /// The name and the unit of each value.
    pub channels: Vec<Channel>,
    /// One for each channel.
    pub values: Vec<f64>,
}

impl Readings {
    /// The value in the column of this name. A probe with several values has columns such as `boat_y`.
    pub fn get(&self, name: &str) -> Option<f64> {
        let index = self.channels.iter().position(|channel| channel.name == name)?;
        self.values.get(index).copied()
    }
}
