//! Where particles come from and go: the scene's fluids, its nozzles, its inlets, its outlets and its rain.
//!
//! `fill` places the initial particles, and `census` estimates their number. `set` runs the
//! sources: `nozzles` has the emitters, `ends` has the inlets and outlets, and `rain` has the rain.

mod census;
mod ends;
pub mod fill;
mod flood;
mod jet;
mod lattice;
mod nozzles;
mod packing;
mod quadrature;
mod rain;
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
