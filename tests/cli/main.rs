//! The program as a user or a script calls it, on a real OpenCL device and with no display.

mod bench;
mod blender;
mod cache;
mod calls;
mod checkpoints;
mod exports;
mod failures;
mod grids;
mod limits;
mod maps;
mod probes;
mod rasters;
mod replacing;
mod resuming;
#[cfg(unix)]
mod running;
mod runs;
mod stages;
mod support;
mod tracks;
mod validate;
