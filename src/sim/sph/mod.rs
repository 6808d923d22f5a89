//! Smoothed particle hydrodynamics: DFSPH and WCSPH.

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
