//! What a user describes: plain data, parameters, checks and file formats. Nothing here needs a GPU.

mod built_in;
mod declarations;
mod file;
pub mod input;
mod look;
mod mass;
mod mesh;
mod model;
mod parameter;
mod probe;
mod shape;
mod solid;
mod source;
mod sph_limits;
mod splishsplash;
#[cfg(test)]
pub mod tests;
mod toml;

pub use built_in::*;
pub use file::{BadSetting, SceneFile};
pub use look::*;
pub use mass::MassProperties;
pub use mesh::{BRICK, Detail, DistanceField, Mesh, Model, Models};
pub use model::*;
pub use parameter::{Described, Kind, Parameter, SHORTEST_DIRECTION, SIDES, Value};
pub use probe::*;
pub use shape::*;
pub use solid::*;
pub use source::*;
pub use toml::Setting;

pub type Vec3 = nalgebra::Vector3<f64>;
