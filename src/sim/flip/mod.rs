//! FLIP: particles carry the liquid, and a sparse grid solves for its pressure.
//!
//! `solver` has the order of a step. `tiles` allocates the sparse grid, `boundary` cuts its cells,
//! `surface` does the particle-to-grid transfer and builds the level set, and `pressure` and
//! `multigrid` project the velocity. `particles` has the grid-to-particle transfer, and `time_step`
//! the CFL number.

mod air;
mod boundary;
mod former_cuts;
mod grid;
mod layout;
mod multigrid;
mod particles;
mod pressure;
mod solver;
mod surface;
mod tile_box;
mod tiles;
mod time_step;
mod unresolved;
mod viscosity;
mod vorticity;

pub use solver::Flip;

#[cfg(test)]
mod tests;
