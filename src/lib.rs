//! OpenCL–OpenGL sharing for Rust programs, and the liquid simulator that is built on it.

pub mod compute;
pub mod interop;

#[cfg(feature = "app")]
mod app;
#[cfg(feature = "app")]
mod cli;
#[cfg(feature = "app")]
mod display;
#[cfg(feature = "app")]
mod embedded;
#[cfg(feature = "app")]
mod interrupt;
#[cfg(feature = "app")]
mod launch;
#[cfg(feature = "app")]
mod output;
#[cfg(feature = "app")]
mod present;
#[cfg(feature = "app")]
mod render;
#[cfg(feature = "app")]
mod scene;
#[cfg(feature = "app")]
mod sim;
#[cfg(feature = "app")]
mod validation;

/// The program's entry point, for its binary alone.
#[cfg(feature = "app")]
#[doc(hidden)]
pub use cli::main;
