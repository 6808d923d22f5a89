//! What a checkpoint holds beside the simulation's state.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::bookmark::Bookmark;
use crate::sim::Sections;

#[derive(Debug, PartialEq)]
pub struct Contents {
    /// TOML.
    pub scene: String,
    /// The names that the particles' material indices stand for.
    pub materials: Vec<String>,
    pub models: Vec<StoredModel>,
    /// The text of each table that a track follows, by its name.
    pub tables: BTreeMap<String, String>,
    /// The CRC-32 of the force file, if there was one.
    pub force: Option<u32>,
    pub bookmark: Bookmark,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct StoredModel {
    pub name: String,
    #[serde(default)]
    pub origin: [f64; 3],
    pub vertices: Vec<[f32; 3]>,
    pub triangles: Vec<[u32; 3]>,
}

impl Contents {
    pub fn put(&self, sections: &mut Sections) {
        sections.put("scene", &self.scene);
        sections.put("materials", &self.materials);
        sections.put("models", &self.models);
        sections.put("tables", &self.tables);
        sections.put("force", &self.force);
        sections.put("outputs", &self.bookmark);
    }

    pub fn get(sections: &Sections) -> Result<Self> {
        Ok(Self {
            scene: sections.get("scene")?,
            materials: sections.get("materials")?,
            models: sections.get("models")?,
            tables: sections.optional("tables")?.unwrap_or_default(),
            force: sections.get("force")?,
            bookmark: sections.optional("outputs")?.unwrap_or_default(),
        })
    }
}
