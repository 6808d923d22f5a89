//! Editing a scene: the document, undo, the selection, the tools, saving and reloading.

mod document;
mod pointer;
mod reloading;
mod saving;
mod state;
mod tools;
mod watch;

pub use document::Document;
pub use pointer::Pointer;
pub use reloading::{Reloader, Sources};
pub use saving::{QuickSave, rescue, save};
pub use state::{Editor, new_part_placement};
pub use tools::Tool;
