//! Where particles come from and go: the scene's fluids, its nozzles, its inlets and its outlets.
//!
//! `fill` places the initial particles, and `census` estimates their number. `set` runs the
//! sources: `nozzles` has the emitters, and `ends` has the inlets and outlets.

mod census;
mod ends;
pub mod fill;
mod flood;
mod jet;
mod lattice;
mod nozzles;
mod packing;
mod quadrature;
mod room;
mod section;
mod set;
mod stall;

pub use census::{Census, DEFAULT_FILL, capacity_for};
pub use ends::ENDS;
pub use jet::Sites;
pub use section::critical_flow;
pub use set::{SavedSources, Source, Sources};
pub use stall::stall_pressure;
