//! What the sources carry from one step to the next, and so what a checkpoint holds of them.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::tide::Tide;
use crate::scene::{SIDES, World};
use crate::sim::error::{Result, ensure_sound};
use crate::sim::sections::check_range;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SavedSources {
    /// How many particles the scene began with.
    pub first_count: u64,
    pub next_id: u32,
    /// For each emitter, the fluid that is due but not yet emitted, as a length of its jet in
    /// spacings.
    pub nozzle_travel: Vec<f64>,
    /// For each emitter that drips, the site of its next drop.
    #[serde(default)]
    pub next_sites: Vec<usize>,
    /// The particles of rain that are due but not yet emitted.
    #[serde(default)]
    pub rain_owed: f64,
    /// For each of the tank's sides, the number of particles that are due there but not yet
    /// emitted.
    #[serde(default)]
    pub owed: [f64; 6],
    /// For each side, the outward current that the integral term of its level's controller adds, in spacings a
    /// second.
    #[serde(default)]
    pub trims: [f64; 6],
    #[serde(default)]
    pub tides: [Tide; 6],
    /// The sources that have stopped because the space that they feed is full.
    #[serde(default)]
    pub stalled: Vec<Source>,
    /// For how many steps in a row one of those has been relieved.
    #[serde(default)]
    pub relief_steps: u32,
}

impl SavedSources {
    pub fn first(world: &World, count: usize) -> Self {
        let nozzle_travel = vec![0.0; world.emitters.len()];
        Self { first_count: count as u64, next_id: count as u32, nozzle_travel, ..Self::default() }
    }

    pub fn check(&self, world: &World) -> Result<()> {
        ensure_sound!(
            self.nozzle_travel.len() == world.emitters.len(),
            "the saved state has other emitters than the scene"
        );
        check_range(
            self.nozzle_travel
                .iter()
                .chain(&self.owed)
                .chain(&self.trims)
                .copied()
                .chain([self.rain_owed])
                .chain(self.tides.iter().flat_map(|tide| tide.slow).flatten())
                .chain(self.tides.iter().map(|tide| tide.lost.signum())),
        )
    }
}

/// A nozzle, an inlet or an open side of the tank, by its index, or the rain.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Source {
    Nozzle(usize),
    Inlet(usize),
    Rain,
    Side(usize),
}

impl fmt::Display for Source {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Nozzle(index) => write!(formatter, "emitter.{index}"),
            Self::Inlet(index) => write!(formatter, "inlet.{index}"),
            Self::Rain => write!(formatter, "rain"),
            Self::Side(side) => write!(formatter, "tank.{}", SIDES[*side]),
        }
    }
}
