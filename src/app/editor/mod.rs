//! Editing a scene: the document, undo, the selection, the tools and handles, saving and reloading.

mod autosave;
pub mod catalogue;
mod document;
mod handles;
mod keyframes;
mod outline;
mod picking;
mod placement;
mod pointer;
mod projection;
mod reloading;
mod saving;
mod shot_camera;
mod state;
#[cfg(test)]
mod tests;
mod tools;
mod transform;
mod watch;

pub use autosave::Autosave;
pub use document::Document;
pub use handles::{Grip, Handle, HandleDrag};
pub use keyframes::{KeyDrag, KeyId, ValueChange, parameter_of, remove_track};
pub use outline::Outline;
pub use pointer::{Click, Pointer};
pub use projection::Projection;
pub use reloading::{Reloader, Sources};
pub use saving::{QuickSave, rescue, save};
pub use shot_camera::ShotCamera;
pub use state::Editor;
pub use tools::{Tool, grid_step};
pub use transform::Transform;
