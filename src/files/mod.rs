//! Reading and writing users' files, whatever they hold.

pub mod atomic;
pub mod cache;
pub mod input;
