//! An inlet: a side through which a river enters.
//!
//! The pressure solve sees it as a wall that liquid passes at a given speed. This file reads the
//! particles' positions to measure the level beside the wall, and sets that speed from it. Lengths
//! are in spacings.

use crate::sim::error::Result;

use super::jet::{Jet, Sites, SlotAllocator};
use super::section::{SLAB_START, Section, THIN_SLAB};
use crate::compute::{Buffer, Queue};
use crate::launch::{Float4, Launcher, kernels};
use crate::scene::{Inlet, Material, Side, Vec3, World};
use crate::sim::dye;
use crate::sim::layout::{Layer, Nozzle};
use crate::sim::materials::heat_of;

kernels! {
    INLETS in "probes/slab.cl";
    Advection count_in_slab { count: u32, position: [Float4], plane: Float4, thickness: f32, found: [u32] }
}

pub struct InletFlow {
    pub side: Side,
    section: Section,
    sites: Buffer<Float4>,
    /// Counts particles: those in the slab, and afterwards those that found no room.
    counter: Buffer<u32>,
    level: f64,
    /// The number of sites in use in the next step, and the speed through them.
    count: usize,
    pub speed: f64,
    nozzle: Nozzle,
}

/// The thickness of the slab over which an inlet's level is averaged. An inlet feeds up to that
/// level, and would sustain a standing wave against it, so the slab is longer than such a wave's
/// crest.
pub fn inlet_slab(world: &World, side: Side, spacing: f64) -> f64 {
    let size = world.tank.size / spacing;
    (0.15 * size.y).min(0.1 * size[side.axis()]).max(THIN_SLAB)
}

impl InletFlow {
    pub fn new(queue: &Queue, side: Side, section: Section) -> Result<Self> {
        let (sites, counter) = (queue.upload(&section.sites)?, queue.upload(&[0])?);
        let nozzle = Nozzle { centre: section.corner.into(), is_on_wall: 1, ..Nozzle::default() };
        Ok(Self { side, section, sites, counter, level: 0.0, count: 0, speed: 0.0, nozzle })
    }

    /// Whether solids cover all of its side.
    pub fn is_shut(&self) -> bool {
        self.section.sites.is_empty()
    }

    pub fn measure(
        &mut self,
        launcher: &Launcher,
        count: usize,
        position: &Buffer<Float4>,
    ) -> Result<()> {
        let (inwards, found) = (self.side.inwards(), &self.counter);
        let plane = Float4::new(inwards, -inwards.dot(&self.section.corner) - SLAB_START);
        let thickness = self.section.slab as f32;
        launcher.queue.clear(found)?;
        launcher
            .run(count, count_in_slab { count: count as u32, position, plane, thickness, found })?;
        self.level = self.section.level(launcher.queue.read(found, 0, 1)?[0].into());
        Ok(())
    }

    /// Sets an inlet's flow, which enters through the sites under water. Into a dry or a steep
    /// channel it enters at critical depth.
    pub fn set_inflow(
        &mut self,
        inlet: &Inlet,
        materials: &[Material],
        discharge: f64,
        gravity: f64,
    ) {
        let Section { site_area, sites, .. } = &self.section;
        let area =
            self.section.area(self.level.max(self.section.critical_level(discharge, gravity)));
        let count = ((area / site_area).round() as usize).max(1).min(sites.len());
        (self.nozzle.material, self.nozzle.dye) =
            (inlet.material as f32, dye::premultiplied(inlet.dye));
        self.nozzle.heat = heat_of(&materials[inlet.material], inlet.temperature, inlet.salinity);
        (self.count, self.speed) = (count, discharge / (count.max(1) as f64 * site_area));
        (self.nozzle.velocity, self.nozzle.flux) =
            ((self.speed * self.side.inwards()).into(), (self.speed * site_area) as f32);
    }

    /// The volume that passes in a second.
    pub fn discharge(&self) -> f64 {
        self.speed * self.count as f64 * self.section.site_area
    }

    /// Returns `None` if nothing passes.
    pub fn jet(&self) -> Option<Jet<'_>> {
        (self.discharge() > 0.0).then_some(Jet {
            nozzle: self.nozzle,
            sites: &self.sites,
            count: self.count,
        })
    }

    /// The point one spacing in front of its lowest site.
    pub fn mouth(&self) -> Vec3 {
        let lowest = self.section.sites.first().map_or(Vec3::zeros(), |site| site.xyz());
        self.section.corner + lowest + self.side.inwards()
    }

    pub fn sites(&self) -> Sites<'_> {
        Sites { sites: &self.sites, refused: &self.counter }
    }

    /// The layers that enter during the next `dt`. `owed` counts the particles that are due but not
    /// yet emitted.
    pub fn layers(&self, allocator: &mut SlotAllocator, owed: &mut f64, dt: f64) -> Vec<Layer> {
        *owed += self.discharge() * dt;
        self.jet().map_or_else(Vec::new, |jet| {
            allocator.layers(jet, owed, [self.count as f64, self.discharge()], dt)
        })
    }
}
