//! The implicit solve for the stress in thick liquids, pastes and grains.
//!
//! `solve` has the iteration, `schedule` chooses its sweeps, and `memory` carries the stress from
//! one step to the next.

mod memory;
mod schedule;
mod solve;
mod system;

pub use memory::{MEMORY, StressMemory};
pub use schedule::is_thick;
pub use solve::{STRESS, StressSolve};
