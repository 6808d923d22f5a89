//! `--report`: what was done and how fast, as one JSON object.

use serde_json::{Map, Value};

pub struct Report(Map<String, Value>);

impl Report {
    /// Adds a key, or replaces it.
    pub fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.0.insert(key.into(), value.into());
        self
    }

    pub fn to_json(&self) -> String {
        format!("{:#}\n", Value::Object(self.0.clone()))
    }
}
