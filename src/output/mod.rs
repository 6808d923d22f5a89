//! What leaves the program: exports, checkpoints, pictures and reports.

mod atomic;
mod report;

pub use atomic::write_atomically;
pub use report::Report;
