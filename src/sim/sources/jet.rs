//! What a nozzle and an inlet have in common: layers of particles, side by side.

use std::ops::Range;

use crate::compute::Buffer;
use crate::launch::{Float4, arguments};
use crate::sim::layout::{Layer, Nozzle};

arguments! {
    /// The offsets of a layer's particles from its nozzle's centre, and a count of those with no room.
    Sites { sites: [Float4], refused: [u32] }
}

/// An opening as it is during one step.
#[derive(Clone, Copy)]
pub struct Jet<'a> {
    pub nozzle: Nozzle,
    pub sites: &'a Buffer<Float4>,
    /// How many of the sites are in use.
    pub count: usize,
}

/// Hands out slots and ids to the layers of one step.
pub struct SlotAllocator {
    pub free: Range<usize>,
    pub next_id: u32,
    /// Whether a layer found no slots.
    pub are_waiting: bool,
}

impl SlotAllocator {
    /// Makes the layers that are due. `travel` is the fluid not yet emitted, in any unit in which a
    /// layer is `pitch` and a second adds `rate`.
    pub fn layers(
        &mut self,
        jet: Jet,
        travel: &mut f64,
        [pitch, rate]: [f64; 2],
        dt: f64,
    ) -> Vec<Layer> {
        let mut layers = Vec::new();
        // A layer's middle leaves the nozzle when half of its volume has.
        while *travel > pitch / 2.0 {
            let Some(layer) = self.layer(jet.nozzle, jet.count) else {
                *travel = pitch / 2.0;
                break;
            };
            layers.push(Layer {
                lead: (((*travel - pitch / 2.0) / rate).min(dt) - dt) as f32,
                ..layer
            });
            *travel -= pitch;
        }
        layers
    }

    /// Makes the single particles that are due, in layers that take the jet's sites in turn from `next_site` on.
    /// `owed` counts the particles not yet emitted.
    pub fn drops(&mut self, jet: Jet, owed: &mut f64, next_site: &mut usize) -> Vec<Layer> {
        let mut layers = Vec::new();
        while *owed > 0.5 {
            *next_site %= jet.count;
            let count =
                (owed.round() as usize).min(jet.count - *next_site).min(self.free.len().max(1));
            let Some(layer) = self.layer(jet.nozzle, count) else {
                *owed = 0.5;
                break;
            };
            layers.push(Layer { first_site: *next_site as u32, ..layer });
            (*owed, *next_site) = (*owed - count as f64, *next_site + count);
        }
        layers
    }

    /// Makes `count` particles with a site each, which enter evenly during `dt`. The fastest goes `travel` spacings
    /// in that time, and there is a layer for each of those.
    pub fn stream(&mut self, nozzle: Nozzle, count: usize, travel: f64, dt: f64) -> Vec<Layer> {
        let layers = (travel.ceil() as usize).clamp(1, count.max(1));
        let layer = |index: usize| {
            let [first, end] = [index, index + 1].map(|it| it * count / layers);
            let lead = -(index as f64 + 0.5) / layers as f64 * dt;
            let layer = self.layer(nozzle, end - first)?;
            Some(Layer { lead: lead as f32, first_site: first as u32, ..layer })
        };
        (0..layers).filter_map(layer).collect()
    }

    /// `None` if there are too few slots.
    fn layer(&mut self, nozzle: Nozzle, count: usize) -> Option<Layer> {
        if count > self.free.len() {
            self.are_waiting = true;
            return None;
        }
        let layer = Layer {
            nozzle,
            pitch: nozzle.velocity.xyz().try_normalize(0.0).unwrap_or_default().into(),
            count: count as u32,
            first_slot: self.free.start as u32,
            first_id: self.next_id,
            ..Layer::default()
        };
        self.free.start += count;
        self.next_id += count as u32;
        Some(layer)
    }
}
