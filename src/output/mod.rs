//! Saving a simulation, and resuming it.
//!
//! ```no_run
//! # use millrace::{compute::Context, sim::Simulation};
//! use millrace::output::Checkpoint;
//!
//! # fn run(context: &Context, simulation: &Simulation) -> Result<(), Box<dyn std::error::Error>> {
//! Checkpoint::of(simulation)?.save("run.checkpoint")?;
//! let resumed = Checkpoint::open("run.checkpoint")?.resume(context)?;
//! # Ok(()) }
//! ```

mod checkpoint;
mod contents;
mod error;
mod format;
mod packed;
#[cfg(test)]
mod tests;
mod version_1;

pub use checkpoint::{Checkpoint, Summary};
pub use error::{Error, Result};
pub use packed::{pack, unpack};
