//! The ledger: what gravity, each source, each solid and each wall gave to the liquid or took from it.
//!
//! Each line is measured where it is made, and the liquid's change is measured apart. So what is left
//! over is the solver's own error. Only FLIP keeps one, and only when it is asked to.

mod book;
mod table;

pub use book::{Amount, Cause, Ledger, Party};
pub use table::{LedgerTable, declarations};
