//! The raster renderer, which draws in screen space with OpenGL 3.3.
//!
//! A few kernels fill shared buffers ([`handover`]), and the [`passes`] draw from those.

pub(super) mod backdrop;
pub mod handover;
mod models;
mod passes;
pub(super) mod preview;
mod quality;
mod renderer;
mod shaders;
pub(super) mod solids;
mod uniforms;

pub use preview::Preview;
pub use renderer::{Programs, Raster};
#[cfg(test)]
pub use shaders::Shaders;
