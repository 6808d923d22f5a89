//! A file that caches, for each device and scene, the particle count that runs in real time.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;

use crate::files::atomic::write_atomically;

type Counts = BTreeMap<String, BTreeMap<String, f64>>;

pub struct CountCache {
    pub path: PathBuf,
    pub device: String,
}

impl CountCache {
    /// An unreadable file counts as empty, so that its counts are measured again.
    fn all(&self) -> Counts {
        let bytes = std::fs::read(&self.path).unwrap_or_default();
        serde_json::from_slice(&bytes).unwrap_or_default()
    }

    pub fn get(&self, scene: &str) -> Option<f64> {
        self.all().get(&self.device)?.get(scene).copied()
    }

    /// The lower median of all the device's scenes.
    pub fn median(&self) -> Option<f64> {
        let mut counts = Vec::from_iter(self.all().remove(&self.device)?.into_values());
        counts.sort_by(f64::total_cmp);
        counts.get(counts.len().saturating_sub(1) / 2).copied()
    }

    pub fn store(&self, scene: &str, count: f64) -> Result<()> {
        let mut all = self.all();
        all.entry(self.device.clone()).or_default().insert(scene.into(), count.round());
        write_atomically(&self.path, |out| Ok(serde_json::to_writer_pretty(out, &all)?))
    }
}
