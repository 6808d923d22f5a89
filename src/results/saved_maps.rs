//! A run's flood maps as a checkpoint carries them.

use serde::{Deserialize, Serialize};

use crate::sim::{FloodMaps, Peaks};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedMaps {
    pub run: Run,
    pub size: [usize; 2],
    /// Four floats for each column. Lengths are in cells, where single precision loses nothing.
    #[serde(with = "serde_bytes")]
    pub peaks: Vec<u8>,
}

impl SavedMaps {
    pub fn new(run: Run, maps: &FloodMaps) -> Self {
        let cell = maps.cell;
        let in_cells = |it: Peaks| [it.depth / cell, it.level / cell, it.speed / cell, it.arrival];
        let numbers = maps.peaks.iter().flat_map(|peaks| peaks.map(in_cells).unwrap_or_default());
        Self {
            run,
            size: maps.size,
            peaks: numbers.flat_map(|it| (it as f32).to_le_bytes()).collect(),
        }
    }

    pub fn copy_to(&self, maps: &mut FloodMaps) {
        for (peaks, bytes) in maps.peaks.iter_mut().zip(self.peaks.as_chunks::<16>().0) {
            let number = |at: usize| f64::from(f32::from_le_bytes(bytes.as_chunks().0[at]));
            let [depth, level, speed] = [0, 1, 2].map(|at| number(at) * maps.cell);
            *peaks = (depth > 0.0).then_some(Peaks { depth, level, speed, arrival: number(3) });
        }
    }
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
