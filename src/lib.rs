//! A liquid simulator on OpenCL, and the OpenCL–OpenGL sharing that it is built on.
//!
//! The crate has four layers. Each is a feature, and includes those before it.
//!
//! | Feature | Adds | For |
//! |---|---|---|
//! | none | [`compute`], [`interop`] | OpenCL, and sharing buffers and textures with a GL context |
//! | `sim` | `scene`, `sim`, `output` | Describing, running and saving a simulation. It needs no GL context |
//! | `render` | `picture` | Drawing a simulation with a GL context of yours |
//! | `app`, the default | the `millrace` program | |
//!
//! The feature `egl` adds `egl`, a GL context that needs no window, to any layer.

#![warn(missing_docs)]
// A library call never prints or exits. The program's own modules allow what they need.
#![warn(clippy::print_stdout, clippy::print_stderr, clippy::exit)]
#![cfg_attr(test, allow(clippy::print_stdout, clippy::print_stderr))]
// A lower layer holds what only the ones above it use. The full build finds what none does.
#![cfg_attr(not(feature = "app"), allow(dead_code, unused_imports))]

pub mod compute;
pub mod interop;

#[cfg(feature = "sim")]
mod embedded;
#[cfg(feature = "sim")]
mod files;
#[cfg(feature = "sim")]
mod launch;
#[cfg(feature = "sim")]
pub mod output;
#[cfg(feature = "sim")]
pub mod scene;
#[cfg(feature = "sim")]
pub mod sim;
#[cfg(feature = "sim")]
mod tables;

#[cfg(feature = "render")]
pub mod picture;

#[cfg(feature = "egl")]
pub mod egl;
#[cfg(feature = "egl")]
mod gl_context;

#[cfg(feature = "app")]
mod app;
#[cfg(feature = "app")]
mod cli;
#[cfg(feature = "app")]
mod display;
#[cfg(feature = "app")]
mod interrupt;
#[cfg(feature = "app")]
mod results;
#[cfg(feature = "app")]
mod validation;

/// The program's entry point, for its binary alone.
#[cfg(feature = "app")]
#[doc(hidden)]
pub use cli::main;

/// The manual's programs are tested with the other documentation.
#[cfg(all(doctest, feature = "sim"))]
#[doc = include_str!("../docs/library.md")]
struct Manual;
