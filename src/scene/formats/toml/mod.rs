//! The scene file's format: reading it, changing one key of it, and writing a scene back into it.

mod edit;
mod get;
mod materials;
mod mistake;
mod on_map;
mod read;
#[cfg(test)]
mod reference;
mod section;
mod setting;
mod shapes;
mod track_table;
mod tracks;
mod update;
mod value_type;
mod values;
mod write;
mod write_shape;

pub use get::{get, written};
pub use read::read;
pub use setting::Setting;
pub use values::tidy;
pub use write::write;

/// The newest version of the format. Every earlier one stays readable.
const VERSION: i64 = 1;

/// The keys that hold lists of tables.
const LISTS: [&str; 12] = [
    "fluid", "solid", "rope", "emitter", "inlet", "outlet", "sea", "drain", "force", "probe",
    "lamp", "track",
];
