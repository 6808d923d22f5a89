//! The link between Rust and the files in `kernels/`: shared structs, named arguments, builds and
//! timing. Nothing here is specific to fluids.

mod arguments;
mod files;
mod isolation;
mod launcher;
mod prefix_sum;
mod program;
#[cfg(test)]
pub mod tests;
mod types;

pub use arguments::{Launch, Parameter, Signature, Stage};
pub use launcher::Launcher;
pub use prefix_sum::{PREFIX_SUM, PrefixSum};
pub use program::{Kernels, Module, Recipe, joined};
pub use types::{DeviceType, Float2, Float4, Int4};

pub(crate) use arguments::{arguments, kernels, parameter};
pub(crate) use types::shared;
