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
            if jet.count > self.free.len() {
                (self.are_waiting, *travel) = (true, pitch / 2.0);
                break;
            }
            layers.push(Layer {
                nozzle: jet.nozzle,
                pitch: jet.nozzle.velocity.xyz().try_normalize(0.0).unwrap_or_default().into(),
                lead: (((*travel - pitch / 2.0) / rate).min(dt) - dt) as f32,
                count: jet.count as u32,
                first_slot: self.free.start as u32,
                first_id: self.next_id,
            });
            self.free.start += jet.count;
            self.next_id += jet.count as u32;
            *travel -= pitch;
        }
        layers
    }
}
