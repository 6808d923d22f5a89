//! Drawing a simulation.

mod present;
mod render;

pub(crate) use present::*;
pub(crate) use render::*;
