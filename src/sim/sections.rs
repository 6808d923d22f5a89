//! Saved state as named sections, each of which only its owner understands.

use std::collections::BTreeMap;

use crate::sim::error::{Error, Result, ensure_sound};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

/// A section is CBOR (RFC 8949), which names its fields, so that later versions can add some.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sections(BTreeMap<String, ByteBuf>);

impl Sections {
    pub fn put(&mut self, name: &str, value: &impl Serialize) {
        let mut bytes = Vec::new();
        ciborium::into_writer(value, &mut bytes).expect("plain data can be written to memory");
        self.put_bytes(name, bytes);
    }

    /// Stores raw bytes, for arrays that are too long to be worth encoding.
    pub fn put_bytes(&mut self, name: &str, bytes: Vec<u8>) {
        self.0.insert(name.into(), bytes.into());
    }

    pub fn bytes(&self, name: &str) -> Option<&[u8]> {
        self.0.get(name).map(|bytes| bytes.as_slice())
    }

    pub fn optional<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>> {
        let value = self.bytes(name).map(ciborium::from_reader).transpose();
        value.map_err(|cause| {
            Error::BadState(format!("it is damaged: its section `{name}` can't be read: {cause}"))
        })
    }

    pub fn get<T: DeserializeOwned>(&self, name: &str) -> Result<T> {
        self.optional(name)?
            .ok_or_else(|| Error::BadState(format!("it is damaged: it has no section `{name}`")))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Copies the sections whose names begin with `prefix`.
    pub fn under(&self, prefix: &str) -> Self {
        let sections = self.0.iter().filter(|(name, _)| name.starts_with(prefix));
        Self(sections.map(|(name, bytes)| (name.clone(), bytes.clone())).collect())
    }
}

/// Refuses NaN and huge numbers in a state that was read from a file, since the kernels don't check
/// them.
pub fn check_range(numbers: impl IntoIterator<Item = f64>) -> Result<()> {
    ensure_sound!(
        numbers.into_iter().all(|number| number.abs() < 1e12),
        "the saved state holds a number that is out of range"
    );
    Ok(())
}
