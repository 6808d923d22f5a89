//! Where a run's outputs stood when its checkpoint was saved.

use serde::{Deserialize, Serialize};

use crate::output::export::ExportState;
use crate::output::readings::Readings;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bookmark {
    /// How far the last step went past the time that was asked for.
    overshoot_nanoseconds: u32,
    /// The last row that the probes' table has, and any that it lacks. They end at the checkpoint's time.
    pub rows: Vec<Readings>,
    pub export: Option<ExportState>,
}

impl Bookmark {
    /// `overshoot` is in seconds, and counts as none if it is negative.
    pub fn new(overshoot: f64, rows: Vec<Readings>, export: Option<ExportState>) -> Self {
        Self { overshoot_nanoseconds: (overshoot * 1e9).round() as u32, rows, export }
    }

    /// In seconds. A resumed run takes it off its own length, so that two halves make a whole.
    pub fn overshoot(&self) -> f64 {
        f64::from(self.overshoot_nanoseconds) / 1e9
    }
}
