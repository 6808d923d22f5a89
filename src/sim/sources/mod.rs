//! Where particles come from and go: the scene's fluids, nozzles, inlets, outlets, seas and rain.
//!
//! `fill` places the initial particles, and `census` estimates their number. `set` runs the
//! sources: `nozzles`, `inlet`, `rain`, and `open_side` for seas and for outlets that hold a level.

mod basin;
mod census;
pub mod fill;
mod flood;
mod inlet;
mod jet;
mod lattice;
mod mesh_opening;
mod nozzles;
mod open_side;
mod packing;
mod quadrature;
mod rain;
mod room;
mod saved;
mod section;
mod set;
mod stall;
mod tide;

pub use census::{Census, DEFAULT_FILL, capacity_for};
pub use inlet::INLETS;
pub use jet::Sites;
pub use saved::{SavedSources, Source};
pub use section::critical_flow;
pub use set::Sources;
pub use stall::stall_pressure;
