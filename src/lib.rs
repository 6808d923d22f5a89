//! OpenCL–OpenGL sharing for Rust programs, and the liquid simulator that is built on it.

pub mod compute;

#[cfg(feature = "app")]
mod scene;
