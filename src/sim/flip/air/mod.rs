//! The air. It has no grid: each enclosed pocket is one more unknown of the pressure solve.
//!
//! Reads which cells are dry. Writes their connected regions, and the pockets' terms of the
//! pressure equation. A hole that is not a pocket is marked as liquid.

mod closures;
mod layout;
mod map;
mod pockets;
mod regions;
mod solve;
mod tracker;

pub use closures::CLOSURES;
pub use layout::{Tally, declarations};
pub use map::AirMap;
pub use pockets::{POCKETS, WetGrid};
pub use regions::REGIONS;
pub use solve::{Contacts, PocketSolve, SOLVE};
pub use tracker::{PocketCoupling, Tracker};
