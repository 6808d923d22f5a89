//! Running a scene: stepping it, changing it and reading it. Nothing here needs GL.
//!
//! ```no_run
//! use millrace::compute::{Context, Device};
//! use millrace::scene::Scene;
//! use millrace::sim::Simulation;
//!
//! let context = Context::new(&Device::choose(None)?)?;
//! let mut simulation = Simulation::new(&context, &Scene::load("dam-break")?)?;
//! simulation.advance(0.5)?;
//! simulation.edit(|scene| scene.world.gravity.y = -1.62)?;
//! simulation.advance(0.5)?;
//! let highest = simulation.particles()?.iter().map(|it| it.position[1]).fold(0.0, f32::max);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! All quantities are in SI units. Warnings go to the `tracing` crate, and nothing is printed.

// On the device, a length is in spacings and a mass in particles of water. `units` converts.

mod accuracy;
mod audit;
mod change;
mod clock;
mod configuration;
mod dye;
mod environment;
mod error;
mod flip;
mod flood_maps;
mod forces;
mod gaps;
mod geometry;
mod grid_values;
mod layout;
mod ledger;
mod mark;
mod materials;
mod memory_check;
mod methods;
mod particles;
mod plan;
mod probes;
mod rapier;
mod readings;
mod resolution;
mod scheme;
mod sections;
mod simulation;
mod snapshot;
mod solids;
mod solver;
mod sources;
mod spacing;
mod sph;
mod squeeze;
mod staging;
mod startup;
mod state;
mod stats;
mod stepper;
mod tank;
mod units;
mod warnings;
mod waves;

pub use accuracy::Inaccuracy;
pub use configuration::Code;
pub use error::{Error, Result};
pub use flood_maps::{FloodMaps, Peaks};
pub use grid_values::{CellValues, GridValues};
pub use ledger::{Amount, Cause, Ledger, Party};
pub use particles::Particle;
pub use probes::Reading;
pub use readings::Readings;
pub use resolution::TooSmall;
pub use simulation::Simulation;
pub(crate) use spacing::given_spacing;
pub use spacing::{real_time_count, spacing_for};
pub use stats::Stats;

pub(crate) use {
    change::{Change, change_saved},
    forces::Hand,
    mark::Mark,
    sections::Sections,
    snapshot::{Snapshot, TrappedAir},
    sources::capacity_for,
    state::State,
    tank::TankMotion,
};

/// The parts of a [`State`], for migrating one that an earlier version saved.
pub(crate) mod saved {
    pub use super::clock::Clock;
    pub use super::particles::ParticleState;
    pub use super::solids::{SavedSolids, SolidState};
    pub use super::sources::SavedSources;
    pub use super::sph::SavedSph;
    pub use super::state::Progress;
}

#[cfg(test)]
pub(crate) mod tests;
