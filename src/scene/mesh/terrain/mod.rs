//! Terrain: rasters and pictures of heights, and the block of ground under a sheet.

mod crs;
pub mod esri;
pub mod geotiff;
pub mod ground;
mod heights;
pub mod png;
mod raster;
pub mod xyz;

pub use heights::Heights;
