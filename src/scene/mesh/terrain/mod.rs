//! Terrain: grids of heights, and the block of ground under a sheet.

pub mod esri;
pub mod ground;
mod heights;
pub mod png;

pub use heights::Heights;
