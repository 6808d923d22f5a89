//! Rain. The host counts the particles that are due, and the solver finds where each lands.

use super::jet::{Jet, Sites, SlotAllocator};
use crate::compute::{Buffer, Queue};
use crate::launch::Float4;
use crate::scene::World;
use crate::sim::error::Result;
use crate::sim::layout::{Layer, Nozzle};
use crate::sim::materials::heat_of;
use crate::sim::units::Units;

/// The most particles that are placed at once. More take several turns.
const BATCH: usize = 4096;

pub struct Rainfall {
    /// In particles a second.
    pub rate: f64,
    nozzle: Nozzle,
    sites: Buffer<Float4>,
    refused: Buffer<u32>,
}

impl Rainfall {
    pub fn new(queue: &Queue) -> Result<Self> {
        let (sites, refused) = (Buffer::new(queue.context(), BATCH)?, queue.upload(&[0])?);
        Ok(Self { rate: 0.0, nozzle: Nozzle::default(), sites, refused })
    }

    pub fn regulate(&mut self, world: &World, units: Units) {
        let Some(rain) = world.rain else { return };
        self.rate = rain.discharge(world.tank.size) / units.length.powi(3);
        self.nozzle.material = rain.material as f32;
        self.nozzle.heat = heat_of(&world.materials[rain.material], None, None);
    }

    pub fn sites(&self) -> Sites<'_> {
        Sites { sites: &self.sites, refused: &self.refused }
    }

    /// What falls in the next `dt`. `owed` counts the particles that are due but not yet emitted.
    pub fn layers(&self, allocator: &mut SlotAllocator, owed: &mut f64, dt: f64) -> Vec<Layer> {
        *owed += self.rate * dt;
        allocator.drops(Jet { nozzle: self.nozzle, sites: &self.sites, count: BATCH }, owed, &mut 0)
    }
}
