//! The ledger: what gravity, each source, each solid and each wall gave to the liquid or took from
//! it.
//!
//! Each line is measured where the exchange happens, and the liquid's change is measured
//! separately, so the difference is the solver's own error. Only FLIP keeps a ledger, and only when
//! it is asked to.

mod book;
mod table;

pub use book::{Amount, Cause, Ledger, Party};
pub use table::{LedgerTable, declarations};
