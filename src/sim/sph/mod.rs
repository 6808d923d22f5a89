//! Smoothed particle hydrodynamics: DFSPH and WCSPH.
//!
//! `solver` has the order of a step. `neighbours` builds the neighbour lists, `forces` sums the
//! density and applies the forces, `dfsph` runs the density solve, and `time_step` has the CFL
//! number.

mod dfsph;
mod forces;
mod layout;
mod neighbours;
mod solver;
mod time_step;
mod viscosity;

pub use solver::{SavedSph, Sph};

#[cfg(test)]
mod tests;
