//! The traced picture. Its kernels, in `kernels/trace`, run on the GL thread's queue and write into
//! GL's own texture and vertex buffer.

mod film;
mod layout;
mod lighting;
mod panorama;
mod program;
mod scenery;
mod setting;
mod sky;
#[cfg(test)]
mod tests;
mod tracer;
mod world;

pub use program::TracerProgram;
pub use tracer::{Exposure, Job, Tracer};
