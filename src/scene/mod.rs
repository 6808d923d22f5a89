//! What a user describes: plain data, parameters, checks and file formats. Nothing here needs a GPU.

mod built_in;
mod declarations;
mod file;
pub mod input;
mod look;
mod mesh;
mod model;
mod parameter;
mod shape;
mod sph_limits;
mod splishsplash;
#[cfg(test)]
pub mod tests;
mod toml;

pub use built_in::*;
pub use file::{BadSetting, SceneFile};
pub use look::*;
pub use mesh::{Mesh, Model, Models};
pub use model::*;
pub use parameter::{Described, Kind, Parameter, SHORTEST_DIRECTION, SIDES, Value};
pub use shape::*;
pub use toml::Setting;

pub type Vec3 = nalgebra::Vector3<f64>;
