//! A JSON object that records which of its keys were read, so that the others can be reported as
//! ignored.

use std::cell::RefCell;
use std::collections::BTreeSet;

use anyhow::{Result, anyhow};
use serde_json::{Map, Value};

use crate::files::input::excerpt;
use crate::scene::Vec3;

pub struct Object<'a> {
    pub path: String,
    /// This is `None` if the file leaves the object out.
    keys: Option<&'a Map<String, Value>>,
    asked: RefCell<BTreeSet<String>>,
}

impl<'a> Object<'a> {
    pub fn new(path: String, keys: Option<&'a Map<String, Value>>) -> Self {
        Self { path, keys, asked: RefCell::default() }
    }

    pub fn path_of(&self, key: &str) -> String {
        format!("{}.{}", self.path, excerpt(key)).trim_start_matches('.').into()
    }

    pub fn entries(&self) -> impl Iterator<Item = (&'a String, &'a Value)> + use<'a> {
        self.keys.into_iter().flatten()
    }

    /// Keeps a key that was checked elsewhere from being listed as ignored.
    pub fn acknowledge(&self, key: &str) {
        self.asked.borrow_mut().insert(key.into());
    }

    fn read<T>(
        &self,
        key: &str,
        wanted: &str,
        convert: impl FnOnce(&'a Value) -> Option<T>,
    ) -> Result<Option<T>> {
        self.acknowledge(key);
        let value = self.keys.and_then(|keys| keys.get(key)).filter(|value| !is_empty(value));
        let Some(value) = value else { return Ok(None) };
        convert(value).map(Some).ok_or_else(|| {
            anyhow!("`{}` must be {wanted}, not {}", self.path_of(key), excerpt(&value.to_string()))
        })
    }

    pub fn number(&self, key: &str) -> Result<Option<f64>> {
        self.read(key, "a number", Value::as_f64)
    }

    /// Accepts a number too, since many files write 1 for true.
    pub fn flag(&self, key: &str) -> Result<bool> {
        let truth = |value: &Value| value.as_bool().or(value.as_f64().map(|number| number != 0.0));
        Ok(self.read(key, "true or false", truth)?.unwrap_or(false))
    }

    pub fn text(&self, key: &str) -> Result<Option<&'a str>> {
        self.read(key, "text", Value::as_str)
    }

    /// A single number is used for all three components. A colour's fourth component is dropped.
    pub fn vector(&self, key: &str) -> Result<Option<Vec3>> {
        self.read(key, "three numbers", |value| match value.as_array().map(Vec::as_slice) {
            Some([x, y, z] | [x, y, z, _]) => {
                Some(Vec3::new(x.as_f64()?, y.as_f64()?, z.as_f64()?))
            }
            _ => value.as_f64().map(Vec3::repeat),
        })
    }

    pub fn object(&self, key: &str) -> Result<Self> {
        Ok(Self::new(self.path_of(key), self.read(key, "an object", Value::as_object)?))
    }

    pub fn list(&self, key: &str, most: usize) -> Result<Vec<Self>> {
        let list = self.read(key, "a list of objects", |value| {
            value.as_array()?.iter().map(Value::as_object).collect::<Option<Vec<_>>>()
        })?;
        let list = list.unwrap_or_default();
        anyhow::ensure!(
            list.len() <= most,
            "{} {key} are more than the limit of {most}",
            list.len()
        );
        let entry = |(index, keys)| Self::new(format!("{key}[{index}]"), Some(keys));
        Ok(list.into_iter().enumerate().map(entry).collect())
    }

    /// A note that lists the keys which were never read.
    pub fn ignored(&self) -> Option<String> {
        let asked = self.asked.borrow();
        let unasked =
            self.entries().filter(|(key, value)| !asked.contains(*key) && !is_empty(value));
        let keys: Vec<_> = unasked.map(|(key, _)| excerpt(key)).collect();
        let place = if self.path.is_empty() { "the top level" } else { &self.path };
        (!keys.is_empty()).then(|| format!("Ignored in {place}: {}.", keys.join(", ")))
    }
}

pub fn is_empty(value: &Value) -> bool {
    value.is_null() || value.as_array().is_some_and(Vec::is_empty) || value.as_str() == Some("")
}
