//! Compares the solvers with theory and with laboratory measurements, on the user's own device.
//!
//! A case builds a scene and says what to read from it. It never changes the solver's settings, and
//! it uses only the public items of `scene` and `sim`, as another crate would.

mod case;
mod cases;
mod check;
mod figure;
mod fit;
mod laboratory;
mod laws;
mod series;
mod setup;
mod trial;
mod void;

pub use case::{Case, Outcome, Resolution};
pub use cases::CASES;
pub use check::{Check, Verdict};
pub use figure::{Plots, method_name, millimetres};
pub use laboratory::Laboratory;
pub use laws::{Finding, Law, check_laws};
pub use trial::Trial;
