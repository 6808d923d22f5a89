//! What both renderers need from a snapshot. It is made on the solver's thread, and stays on the device.
//!
//! That is a [`volume`] of flow, the [`mixture`] and [`ink`] in it, its [`coats`] and its [`edges`], a list of the [`visible`] particles, the [`diffuse`]
//! particles, and the [`ranges`] of the colours and arrows. Only a flood [`map`] goes by way of the host.

mod buckets;
mod buffers;
mod coats;
mod contents;
mod diffuse;
mod edges;
mod ink;
pub mod layout;
mod map;
mod mixture;
mod ranges;
mod visible;
mod volume;

pub use buckets::Neighbours;
pub use buffers::{fit, reserve};
pub use coats::{COATS, has_coats};
pub use contents::Contents;
pub use diffuse::{DIFFUSE, Diffuse, DiffuseParticles, Whitewater};
pub use edges::{EDGES, measure_edges};
pub use ink::INK;
pub use map::map_tiles;
pub use mixture::MIXTURE;
pub use ranges::{RANGES, RangeFitter};
pub use visible::VISIBLE;
pub use volume::{VOLUME, Volume, VolumeFiller};
