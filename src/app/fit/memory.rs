//! The counts that each device has played in real time, by scene, from one launch to the next.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;

use crate::files::atomic::write_atomically;

type Counts = BTreeMap<String, BTreeMap<String, f64>>;

pub struct Memory {
    pub path: PathBuf,
    pub device: String,
}

impl Memory {
    /// What can't be read is measured again.
    fn all(&self) -> Counts {
        let bytes = std::fs::read(&self.path).unwrap_or_default();
        serde_json::from_slice(&bytes).unwrap_or_default()
    }

    pub fn of(&self, scene: &str) -> Option<f64> {
        self.all().get(&self.device)?.get(scene).copied()
    }

    /// The lower median of all the device's scenes.
    pub fn usual(&self) -> Option<f64> {
        let mut counts = Vec::from_iter(self.all().remove(&self.device)?.into_values());
        counts.sort_by(f64::total_cmp);
        counts.get(counts.len().saturating_sub(1) / 2).copied()
    }

    pub fn keep(&self, scene: &str, count: f64) -> Result<()> {
        let mut all = self.all();
        all.entry(self.device.clone()).or_default().insert(scene.into(), count.round());
        write_atomically(&self.path, |out| Ok(serde_json::to_writer_pretty(out, &all)?))
    }
}
