//! From the solver's snapshot to OpenGL's objects, without leaving the device.
//!
//! A [`Preparer`] works beside the solver: it fills the [`volume`], lists the particles that can be
//! seen, and moves the [`diffuse`] particles. On the GL thread, the resulting [`Picture`] goes one of
//! two ways. A [`Tracer`] builds its [`surface`] and traces that into a texture. Or a [`Handover`]
//! shapes its [`splats`] in vertex buffers, for the screen-space passes.

mod arrows;
mod buffers;
mod contents;
mod diffuse;
mod fitting;
mod handover;
mod layout;
mod mesher;
mod picture;
mod preparer;
mod program;
mod splats;
mod surface;
#[cfg(test)]
pub mod tests;
mod trace;
mod volume;

pub use arrows::Arrows;
pub use diffuse::Whitewater;
pub use handover::Handover;
pub use mesher::{Meshed, Mesher};
pub use picture::Picture;
pub use preparer::Preparer;
pub use program::PictureKernels;
pub use trace::{Exposure, Job, Tracer, TracerProgram};
