//! The solver: device buffers and the order of the kernels in `kernels/sim`. Nothing here knows GL.
//!
//! On the device a length is in spacings and a mass in particles of water; [`units`] converts.
//! Everything that this module takes or returns is in SI units, unless it says otherwise.

mod bodies;
mod buffers;
mod change;
mod emitters;
mod fill;
mod layout;
mod mark;
mod mass;
mod pressure;
mod probes;
mod programs;
mod setup;
mod simulation;
pub mod sizing;
mod snapshot;
mod solid_table;
mod solids;
mod state;
mod step;
mod tank;
mod time_step;
mod timing;
mod units;
mod viscosity;
mod world;

pub use change::Change;
pub use probes::Reading;
pub use programs::Code;
pub use simulation::{Simulation, Stats};
pub use snapshot::{Particle, Snapshot};
pub use solids::SolidState;
pub use state::{ParticleState, Progress, State};
pub use step::Unstable;

pub use world::Hand;

#[cfg(test)]
mod tests;
