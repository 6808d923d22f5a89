//! A run's flood maps as a checkpoint carries them.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedMaps {
    pub run: Run,
    pub size: [usize; 2],
    #[serde(with = "serde_bytes")]
    pub peaks: Vec<u8>,
}

/// What tells the maps of one run from those of another. Resuming keeps it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Run {
    pub id: u32,
    pub began: f64,
}

impl Run {
    pub fn description(self, title: &str, end: f64) -> String {
        format!("{title}, in run {:08x}, from {} s to {end} s", self.id, self.began)
    }

    /// Whether a map with this description holds nothing that the run didn't have by `time`.
    pub fn includes(self, description: &str, time: f64) -> bool {
        let end =
            description.split_once(&format!("run {:08x}, from {} s to ", self.id, self.began));
        end.and_then(|(_, end)| end.strip_suffix(" s")?.parse::<f64>().ok())
            .is_some_and(|end| end <= time)
    }
}
