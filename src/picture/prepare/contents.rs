//! What a picture is drawn from, on the device.

use anyhow::Result;

use super::diffuse::Diffuse;
use super::visible::Visible;
use super::volume::Volume;
use crate::compute::Context;
use crate::sim::Snapshot;

/// The solver's thread fills one while the GL thread draws from another.
pub struct Contents {
    pub snapshot: Snapshot,
    pub volume: Volume,
    pub visible: Visible,
    pub diffuse: Option<Diffuse>,
}

impl Contents {
    pub fn new(context: &Context) -> Result<Self> {
        Ok(Self {
            snapshot: Snapshot::new(context)?,
            volume: Volume::empty(context)?,
            visible: Visible::new(context)?,
            diffuse: None,
        })
    }
}
