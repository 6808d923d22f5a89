//! FLIP: particles carry the liquid, and a sparse grid solves for its pressure.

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
