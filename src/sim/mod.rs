//! The solvers and what they share. Nothing here knows GL.
//!
//! On the device a length is in spacings and a mass in particles of water; [`units`] converts.
//! Everything that this module takes or returns is in SI units, unless it says otherwise.

mod accuracy;
mod audit;
mod change;
mod clock;
mod configuration;
mod dye;
mod environment;
mod flip;
mod forces;
mod gaps;
mod geometry;
mod layout;
mod ledger;
mod materials;
mod methods;
mod oversize;
mod particles;
mod probes;
mod resolution;
mod sections;
mod simulation;
pub mod sizing;
mod snapshot;
mod solids;
mod solver;
mod sources;
mod sph;
mod squeeze;
mod staging;
mod state;
mod stats;
mod tank;
mod units;
mod warnings;
mod waves;

pub use change::Change;
pub use configuration::Code;
pub use forces::Hand;
pub use ledger::{Amount, Ledger, Party};
pub use particles::Particle;
pub use probes::Reading;
pub use resolution::TooSmall;
pub use sections::Sections;
pub use simulation::{Mark, Simulation};
pub use snapshot::{Snapshot, TrappedAir};
pub use sources::capacity_for;
pub use state::State;
pub use stats::{Stats, Unstable, Unsupported};

/// The parts of a [`State`], for migrating one that an earlier version saved.
pub mod saved {
    pub use super::clock::Clock;
    pub use super::particles::ParticleState;
    pub use super::solids::{SavedSolids, SolidState};
    pub use super::sources::SavedSources;
    pub use super::sph::SavedSph;
    pub use super::state::Progress;
}

#[cfg(test)]
pub(crate) mod tests;
