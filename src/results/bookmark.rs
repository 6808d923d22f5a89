//! How far a run's outputs had got when its checkpoint was saved.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::export::ExportState;
use super::row::Row;
use super::saved_maps::SavedMaps;
use crate::output::Checkpoint;
use crate::scene::SceneFile;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bookmark {
    /// How far the last step went past the time that was asked for.
    overshoot_nanoseconds: u32,
    /// The last row written to the probe table, followed by any rows not yet written. They end at
    /// the checkpoint's time.
    pub rows: Vec<Row>,
    pub export: Option<ExportState>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub maps: Option<SavedMaps>,
}

impl Bookmark {
    pub fn of(checkpoint: &Checkpoint) -> Result<Self> {
        let mut bookmark: Self = checkpoint.note()?.unwrap_or_default();
        // The saved rows are dropped if the probes have changed, or if they don't match the
        // checkpoint's columns and time.
        let SceneFile { scene, before_settings, .. } = checkpoint.file();
        let columns = scene.world.channels().len();
        if before_settings.as_ref().is_some_and(|before| before.world.probes != scene.world.probes)
            || bookmark.rows.iter().any(|row| row.values.len() != columns)
            || bookmark.rows.last().is_some_and(|row| row.time != checkpoint.time())
        {
            bookmark.rows.clear();
        }
        Ok(bookmark)
    }

    /// `overshoot` is in seconds. A negative one is stored as 0.
    pub fn new(overshoot: f64, rows: Vec<Row>, export: Option<ExportState>) -> Self {
        Self { overshoot_nanoseconds: (overshoot * 1e9).round() as u32, rows, export, maps: None }
    }

    /// The overshoot in seconds. A resumed run subtracts it from its duration, so that it ends at
    /// the same step as an uninterrupted run.
    pub fn overshoot(&self) -> f64 {
        f64::from(self.overshoot_nanoseconds) / 1e9
    }
}
