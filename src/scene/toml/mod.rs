//! The scene file's format: reading it, changing one key of it, and writing a scene back into it.

mod checks;
mod mistake;
mod read;
mod section;
mod setting;
mod values;

pub use read::read;
pub use setting::Setting;

/// The newest version of the format. Every earlier one stays readable.
const VERSION: i64 = 1;
