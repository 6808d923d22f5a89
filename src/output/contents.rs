//! What a checkpoint holds beside the simulation's state.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::scene::{Animation, Georeference, Model, Paint, Picks};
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
    /// How far the last step went past the simulation's present time, in seconds.
    pub lead: f64,
    /// What the program that saved it keeps there, as CBOR.
    pub note: Option<Vec<u8>>,
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct StoredModel {
    pub name: String,
    #[serde(default)]
    pub origin: [f64; 3],
    pub vertices: Vec<[f32; 3]>,
    pub triangles: Vec<[u32; 3]>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub georeference: Option<Georeference>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub picks: Option<Picks>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub paint: Option<Arc<Paint>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub animation: Option<Arc<Animation>>,
}

impl StoredModel {
    pub fn of(model: &Model) -> Self {
        Self {
            name: model.name.clone(),
            origin: model.origin.into(),
            vertices: model.vertices.clone(),
            triangles: model.triangles.clone(),
            georeference: model.georeference.clone(),
            picks: Some(model.picks.clone()).filter(|it| *it != Picks::default()),
            paint: model.paint.clone(),
            animation: model.animation.clone(),
        }
    }

    pub fn into_model(self) -> Result<Model> {
        self.paint.iter().try_for_each(|it| it.check(self.triangles.len()))?;
        self.animation.iter().try_for_each(|it| it.check(self.vertices.len()))?;
        let mut model = Model::new(&self.name, self.origin.into(), self.vertices, self.triangles)?;
        (model.georeference, model.picks) = (self.georeference, self.picks.unwrap_or_default());
        (model.paint, model.animation) = (self.paint, self.animation);
        Ok(model)
    }
}

impl Contents {
    pub fn put(&self, sections: &mut Sections) {
        sections.put("scene", &self.scene);
        sections.put("materials", &self.materials);
        sections.put("models", &self.models);
        sections.put("tables", &self.tables);
        sections.put("force", &self.force);
        if self.lead > 0.0 {
            sections.put("lead", &self.lead);
        }
        self.note.iter().for_each(|note| sections.put_bytes("outputs", note.clone()));
    }

    pub fn get(sections: &Sections) -> Result<Self> {
        Ok(Self {
            scene: sections.get("scene")?,
            materials: sections.get("materials")?,
            models: sections.get("models")?,
            tables: sections.optional("tables")?.unwrap_or_default(),
            force: sections.get("force")?,
            lead: sections.optional("lead")?.unwrap_or_default(),
            note: sections.bytes("outputs").map(Vec::from),
        })
    }
}
