//! What a user describes: plain data, parameters, checks and file formats. Nothing here needs a GPU.

mod built_in;
pub mod cell;
mod declarations;
mod file;
mod files;
mod flume;
pub mod input;
mod keyframer;
mod limits;
mod look;
mod mass;
pub mod measurements;
mod mesh;
mod model;
mod object;
mod owner;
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
mod track;

pub use built_in::*;
pub use file::{BadSetting, SceneFile};
pub use files::{Files, Location, Table};
pub use flume::*;
pub use keyframer::{Keyframer, Keying};
pub use look::*;
pub use mass::MassProperties;
pub use mesh::{BRICK, Detail, DistanceField, Mesh, Model};
pub use model::*;
pub use object::*;
pub use owner::Tunable;
pub use parameter::{Described, Kind, Parameter, SHORTEST_DIRECTION, SIDES, Value};
pub use probe::*;
pub use shape::*;
pub use solid::*;
pub use source::*;
pub use toml::Setting;
pub use track::*;

pub type Vec3 = nalgebra::Vector3<f64>;
