//! Solids and drains: their distance fields, prescribed motion, bodies and contacts.
//!
//! `set` advances them through a step, and `table` describes them to the kernels. `bodies` has the
//! rigid-body dynamics, `contacts` the collisions, and `unresolved` the drag law of small bodies.
//! `deforming` follows meshes that change their shape, from one `key_pose` to the next. `box_index` lets kernels
//! find the solids near a point, by their `bounds`.

mod bodies;
mod bounds;
mod box_index;
mod contacts;
mod deforming;
mod envelope;
mod field_contacts;
mod images;
mod joints;
mod key_pose;
mod motion;
mod outer_water;
mod saved;
mod set;
mod table;
mod unresolved;

pub use box_index::BoxIndex;
pub use contacts::colliders;
pub use motion::{Placement, SolidState};
pub use saved::SavedSolids;
pub use set::{Obstacles, Solids};
pub use unresolved::{Immersed, Impulse, Surroundings, Unresolved};
