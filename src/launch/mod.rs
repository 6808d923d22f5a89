//! The link between Rust and the files in `kernels/`: shared structs, named arguments, builds and
//! timing. Nothing here is specific to fluids.
//!
//! A [`Recipe`] says what to build. It is divided into `part`s, which this process and its `workers`
//! build side by side, and whose binaries are cached. The result is a set of [`Kernels`].

mod arguments;
mod files;
mod isolation;
mod job;
mod kernel_set;
mod launcher;
mod part;
mod prefix_sum;
mod progress;
mod recipe;
#[cfg(test)]
pub mod tests;
mod types;
mod workers;

pub use arguments::{Kind, Launch, Parameter, Signature, Stage};
pub use files::Includer;
pub use job::serve;
pub use kernel_set::{Kernels, joined};
pub use launcher::Launcher;
pub use prefix_sum::{PREFIX_SUM, PrefixSum};
pub use progress::BuildProgress;
pub use recipe::{Module, Recipe};
pub use types::{DeviceType, Float2, Float4, Int4};
pub use workers::{WorkerOptions, Workers};

pub(crate) use arguments::{arguments, kernels, parameter};
pub(crate) use types::shared;
