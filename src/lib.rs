//! OpenCL–OpenGL sharing for Rust programs, and the liquid simulator that is built on it.

pub mod compute;

#[cfg(feature = "app")]
mod cli;
#[cfg(feature = "app")]
mod output;
#[cfg(feature = "app")]
mod scene;

/// The program's entry point, for its binary alone.
#[cfg(feature = "app")]
#[doc(hidden)]
pub use cli::main;
