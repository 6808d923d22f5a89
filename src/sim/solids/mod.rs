//! Solids and drains: their distance fields, prescribed motion, bodies and contacts.

mod bodies;
mod contacts;
mod envelope;
mod joints;
mod motion;
mod rapier;
mod set;
mod table;
mod unresolved;

pub use contacts::colliders;
pub use motion::{Placement, SolidState};
pub use set::{Obstacles, SavedSolids, Solids};
pub use unresolved::{Impulse, Surroundings, Unresolved};
