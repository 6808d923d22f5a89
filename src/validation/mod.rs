//! The solver against theory and against laboratories, on the user's own device.
//!
//! A case describes a tank and what to read from it. None of them touches the solver's settings.

mod case;
mod cases;
mod check;
mod figure;
mod fit;
mod laboratory;
mod laws;
mod series;
mod trial;
mod void;

pub use case::{Case, Outcome, Resolution};
pub use cases::CASES;
pub use check::{Check, Verdict};
pub use figure::{Gallery, millimetres};
pub use laboratory::Laboratory;
pub use laws::{Finding, Law, judge as judge_laws};
pub use trial::{Solver, Trial};
