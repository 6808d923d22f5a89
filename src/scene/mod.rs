//! What is to be simulated, as plain data. Nothing here needs a GPU.
//!
//! A [`Scene`] is loaded from a file, parsed from text, or built in code. Its types follow the tables
//! of a scene file. Units are SI, angles are in degrees, and y is up. Every position is in the tank's
//! own frame, which has one corner of the tank at its origin.
//!
//! ```
//! use millrace::scene::{Fluid, Scene, Shape, Solid};
//!
//! let mut scene = Scene::new([1.0, 0.8, 0.6]);
//! scene.world.fluids.push(Fluid::new(Shape::cuboid([0.0, 0.0, 0.0], [1.0, 0.4, 0.6])));
//! let ball = Shape::sphere([0.5, 0.6, 0.3], 0.1);
//! scene.world.solids.push(Solid { density: Some(500.0), ..Solid::new(ball) });
//! scene.check()?;
//! # Ok::<(), millrace::scene::Error>(())
//! ```
//!
//! Later versions add fields to these structs. So end every struct literal as above, with `..` and
//! the type's constructor or its default.

mod built_in;
mod by_text;
pub(crate) mod check;
pub(crate) mod clamp;
mod cutout;
mod declarations;
mod error;
mod file;
mod file_by_key;
mod files;
mod flume;
mod formats;
mod georeference;
mod heat;
mod keyframer;
mod keys;
mod lamp;
mod look;
mod manning;
mod map_frame;
mod marks;
mod mass;
mod material;
mod mesh;
mod model;
mod moving;
mod object;
mod owner;
mod parameter;
mod periodic;
mod probe;
mod shape;
mod shot;
mod solid;
mod source;
pub(crate) mod sph_limits;
mod srgb;
#[cfg(test)]
pub(crate) mod tests;
mod track;
mod tracked;
mod warnings;
mod world;

pub use error::{Error, Result};
pub use file::SceneFile;
pub(crate) use flume::HeldLevel;
pub use flume::{Inlet, Outlet, Sea, Side, WaveKind, Waves, wavenumber};
pub use formats::toml::Setting;
pub use georeference::GeoKeys;
pub use look::Finish;
pub use manning::ManningMap;
pub use map_frame::MapFrame;
pub use material::{Material, ROOM_TEMPERATURE};
pub use model::{Method, Scene, Solver};
pub use probe::{Measure, Probe};
pub use shape::Shape;
pub use solid::{Hinge, Oscillation, Rope, Solid};
pub use source::{Emitter, Fill, Fluid, Opening, Rain, Region};
pub use world::{Air, Force, Tank, World};

pub use crate::tables::Channel;

#[cfg(test)]
pub(crate) use mesh::read_model;
pub(crate) use {
    built_in::*,
    cutout::{Cutout, Pick, Picks},
    files::{Files, Location, Table},
    georeference::{Bounds, Georeference},
    keyframer::{Keyframer, Keying, on_tick},
    keys::prefixes,
    lamp::*,
    look::*,
    marks::{MARKS, Mark},
    mass::MassProperties,
    mesh::{
        Animation, BRICK, CornerPaint, Detail, DistanceField, Mesh, Model, Paint, PlacedFrame,
        Playhead, Playing, SampledSurface, Sizing, UNPAINTED, bounds, bounds_of, built_in_meshes,
        open_model,
    },
    model::{Camera, Presentation},
    object::*,
    owner::Tunable,
    parameter::{Described, Kind, Parameter, SIDES, Value},
    periodic::{PERIODIC_AXES, Periods, Window},
    shape::{Geometry, MAX_CUTS, grid_points},
    shot::{PASSES, Shot, ShotFormat},
    srgb::{encoded, linear},
    track::*,
    tracked::TrackedValues,
    world::{MAX_ITEMS, MAX_MATERIALS, MAX_SOLIDS},
};

/// A point or a vector. An array of three numbers turns into one with `into()`.
pub type Vec3 = nalgebra::Vector3<f64>;
