//! The raster renderer, which draws in screen space with OpenGL 3.3.
//!
//! A few kernels fill shared buffers ([`handover`]), and the [`passes`] draw from those.

mod glass;
pub mod handover;
mod models;
mod passes;
pub(super) mod preview;
mod quality;
mod renderer;
mod shaders;
mod uniforms;

pub use preview::Preview;
pub use renderer::Raster;
pub use shaders::Shaders;
