//! Where particles come from: the scene's fluids and its nozzles.

mod census;
pub mod fill;
mod flood;
mod lattice;
mod nozzles;
mod packing;
mod room;

pub use census::{Census, DEFAULT_FILL, capacity_for};
pub use nozzles::{Nozzles, SavedSources, Sites};
