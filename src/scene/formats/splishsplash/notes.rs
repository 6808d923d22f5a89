//! What an import has approximated or ignored, for the user to read.

#[derive(Default)]
pub struct Notes(pub Vec<String>);

impl Notes {
    pub fn extend(&mut self, notes: impl IntoIterator<Item = String>) {
        self.0.extend(notes);
    }

    pub fn approximated(&mut self, what: impl AsRef<str>) {
        let note = format!("Approximated: {}.", what.as_ref());
        if !self.0.contains(&note) {
            self.0.push(note);
        }
    }

    /// Clamps a value, and adds a note about `what` if that changes it.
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
