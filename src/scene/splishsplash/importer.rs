//! The scene as far as it has been imported. Each file beside this one adds a part.

use std::path::Path;

use crate::scene::{Files, Scene};

pub struct Importer<'a> {
    /// In the file's own frame, until the tank is found.
    pub scene: Scene,
    pub spacing: f64,
    pub is_2d: bool,
    pub folder: &'a Path,
    pub files: &'a mut Files,
    pub notes: Vec<String>,
}

impl Importer<'_> {
    pub fn approximated(&mut self, what: impl AsRef<str>) {
        let note = format!("Approximated: {}.", what.as_ref());
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    /// The value within our limits. `what` is listed if that changes it.
    pub fn clamped(&mut self, what: &str, value: f64, low: f64, high: f64) -> f64 {
        let taken = value.clamp(low, high);
        if taken != value {
            self.approximated(format!(
                "{what} comes to {}, and is clamped to {taken}",
                value as f32
            ));
        }
        taken
    }
}
