//! What both renderers need from a snapshot. It is made on the solver's thread, and stays on the device.
//!
//! That is a [`volume`] of colour and flow, a list of the [`visible`] particles, the [`diffuse`]
//! particles, and the [`ranges`] of the colours and arrows.

mod buckets;
mod buffers;
mod contents;
mod diffuse;
pub mod layout;
mod ranges;
mod visible;
mod volume;

pub use buckets::Neighbours;
pub use buffers::{fit, reserve};
pub use contents::Contents;
pub use diffuse::{DIFFUSE, Diffuse, DiffuseParticles, Whitewater};
pub use ranges::{RANGES, RangeFitter};
pub use visible::VISIBLE;
pub use volume::{VOLUME, Volume, VolumeFiller};
