//! The particles: the table of their fields, and sorting, moving, saving and exporting them.

mod fields;
mod scratch;
mod set;
mod sort;
pub mod vertices;

pub use fields::{FieldArguments, ParticleState, declarations, extra_columns};
pub use scratch::{Element, Lent, ScratchSize};
pub use set::{ADVECT, Backup, Interpolation, Particle, Particles, Readout};
pub use sort::{Bins, SORT, Sort};
