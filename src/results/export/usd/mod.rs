//! `--format usd`: a stage whose frames are value clips, so that a run of any length opens at once.
//!
//! The `stage` has the prims and their materials, and is small enough to be written again after each frame.
//! Each frame's `clip` has all that changes. The `cast` says which prims there are.

mod cast;
mod clip;
mod geometry;
mod stage;

pub use cast::Cast;
pub use clip::{clip, manifest};
pub use geometry::shape;
pub use stage::stage;
