//! The file formats that a scene is read from and written to.

pub mod splishsplash;
pub mod toml;
