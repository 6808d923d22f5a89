//! Describes a frame for other renderers, from the same world that ours draw.
//!
//! `data` is the description. It refers to shapes and images by the names that their files are given.

mod atlas;
mod baker;
pub mod data;
mod describer;
mod lighting;
mod model;
mod props;

pub use baker::{BAKING, declarations};
pub use describer::Describer;
pub use model::{Model, squares};
pub use props::{Asset, Store};
