//! Solids and drains: their distance fields, prescribed motion, bodies and contacts.
//!
//! `set` advances them through a step, and `table` describes them to the kernels. `bodies` has the
//! rigid-body dynamics, `contacts` the collisions, and `unresolved` the drag law of small bodies.
//! `deforming` follows meshes that change their shape.

mod bodies;
mod contacts;
mod deforming;
mod envelope;
mod field_contacts;
mod images;
mod joints;
mod motion;
mod outer_water;
mod rapier;
mod saved;
mod set;
mod table;
mod unresolved;

pub use contacts::colliders;
pub use motion::{Placement, SolidState};
pub use saved::SavedSolids;
pub use set::{Obstacles, Solids};
pub use unresolved::{Impulse, Surroundings, Unresolved};
