//! The part of a file that a scene asks for.

use serde::{Deserialize, Serialize};

use super::georeference::Bounds;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cutout {
    /// Of a raster.
    pub crop: Option<Bounds>,
    /// Whether a raster has a wall wherever it has no data.
    pub is_walled: bool,
    pub picks: Picks,
}

/// What is taken from a glTF file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Picks {
    /// The node that is read, with those under it.
    pub node: Option<Pick>,
    pub animation: Option<Pick>,
    pub camera: Option<Pick>,
}

/// One entry of a list in the file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Pick {
    Name(String),
    Index(usize),
    /// The usual one, or none.
    Flag(bool),
}

impl Picks {
    pub const KEYS: [&str; 3] = ["node", "animation", "camera"];

    /// In the order of [`KEYS`](Self::KEYS).
    pub fn all(&self) -> [&Option<Pick>; 3] {
        [&self.node, &self.animation, &self.camera]
    }
}
