//! From the solver's snapshot to OpenGL's buffers, without leaving the device.
//!
//! A [`Preparer`] works beside the solver: it fills the [`volume`], shapes the particles that can be
//! seen into [`splats`], and moves the [`diffuse`] particles. A [`Handover`] on the GL thread writes
//! the resulting [`Picture`] into GL. Their kernels are in `kernels/present`.

mod buffers;
mod diffuse;
mod handover;
mod layout;
mod preparer;
mod program;
mod splats;
#[cfg(test)]
pub mod tests;
mod volume;

pub use handover::{Handover, Picture};
pub use preparer::Preparer;
pub use program::PictureKernels;
