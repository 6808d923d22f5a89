//! The solver against theory and against laboratories, on the user's own device.
//!
//! A case describes a tank and what to read from it. None of them touches the solver's settings.

mod cases;
mod check;
mod figure;
mod laboratory;
mod series;
mod trial;

pub use cases::{CASES, Case, Outcome};
pub use check::{Check, Verdict};
pub use figure::Gallery;
pub use laboratory::Laboratory;
pub use trial::{Resolution, Solver, Trial};
