//! Where the air is at one moment, and what each pocket holds. It is all of the air that is saved.

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::layout::{ATMOSPHERE, Air, FIRST_POCKET, MOST_POCKETS, PARTS, Pocket};
use crate::compute::{Buffer, Queue};
use crate::launch::{Int4, arguments};
use crate::sim::flip::tiles::Allocator;
use crate::sim::sections::check_range;

arguments! {
    /// `AIR`.
    AirMap { air: Air, parts: [u32], labels: [u32], pockets: [Pocket] }
    /// `FORMER_AIR`.
    FormerAir { former_parts: [u32], former_labels: [u32], former_pockets: [Pocket] }
}

pub const MOST_REGIONS: usize = FIRST_POCKET as usize + MOST_POCKETS;

pub fn tile_count(Int4([x, y, z, _]): Int4) -> usize {
    (x * y * z) as usize
}

/// As `node_of` in the kernels, for a tile's first part.
pub fn first_node(tile: usize) -> usize {
    (tile + 1) * PARTS
}

#[derive(Serialize, Deserialize)]
pub struct SavedMap {
    tiles: [i32; 4],
    /// Each part's node, mask and region.
    parts: Vec<(u32, [u32; 2], u32)>,
    /// Each region's pressure, volume and drift, and whether it is void.
    regions: Vec<([f32; 3], bool)>,
}

impl SavedMap {
    /// It comes from a file, and the kernels trust it.
    pub fn check(&self) -> Result<()> {
        let is_known = |region: u32| region == ATMOSPHERE || (region as usize) < self.regions.len();
        ensure!(
            self.regions.len() <= MOST_REGIONS && self.parts.iter().all(|part| is_known(part.2)),
            "the saved air is damaged"
        );
        check_range(self.regions.iter().flat_map(|it| it.0.map(f64::from)))
    }
}

pub struct Map {
    pub finest: Int4,
    /// As in `Air`.
    pub regions: u32,
    parts: Buffer<u32>,
    labels: Buffer<u32>,
    pockets: Buffer<Pocket>,
}

impl Map {
    pub fn new(allocator: &mut Allocator, finest: Int4) -> Result<Self> {
        let nodes = first_node(tile_count(finest));
        Ok(Self {
            finest,
            regions: 0,
            parts: allocator.exactly(2 * nodes)?,
            labels: allocator.exactly(nodes)?,
            pockets: allocator.exactly(MOST_REGIONS)?,
        })
    }

    pub fn arguments(&self, air: Air) -> AirMap<'_> {
        let Self { finest, regions, ref parts, ref labels, ref pockets } = *self;
        AirMap { air: Air { finest, regions, ..air }, parts, labels, pockets }
    }

    pub fn as_former(&self) -> FormerAir<'_> {
        FormerAir {
            former_parts: &self.parts,
            former_labels: &self.labels,
            former_pockets: &self.pockets,
        }
    }

    /// That of the pocket in a cell, in bars above the atmosphere's. Zero if there is none.
    pub fn pressure_in(&self, queue: &Queue, cell: [usize; 3]) -> Result<f64> {
        if self.regions <= FIRST_POCKET {
            return Ok(0.0);
        }
        let ([width, height, ..], [x, y, z]) = (self.finest.0.map(|it| it as usize), cell);
        let first = first_node((z / 4 * height + y / 4) * width + x / 4);
        let bit = x % 4 + 4 * (y % 4) + 16 * (z % 4);
        let masks = queue.read(&self.parts, 2 * first, 2 * PARTS)?;
        let Some(part) = masks.chunks(2).position(|words| words[bit / 32] >> (bit % 32) & 1 == 1)
        else {
            return Ok(0.0);
        };
        Ok(match queue.read(&self.labels, first + part, 1)?[0] {
            ATMOSPHERE => 0.0,
            region => queue.read(&self.pockets, region as usize, 1)?[0].pressure.into(),
        })
    }

    pub fn save(&self, queue: &Queue) -> Result<SavedMap> {
        let masks = queue.read(&self.parts, 0, self.parts.len())?;
        let labels = queue.read(&self.labels, 0, self.labels.len())?;
        let parts = (0..).zip(masks.as_chunks().0).zip(labels);
        let parts = parts.map(|((node, mask), label)| (node, *mask, label));
        let pockets = queue.read(&self.pockets, 0, self.regions as usize)?;
        Ok(SavedMap {
            tiles: self.finest.0,
            parts: parts.filter(|(_, mask, _)| *mask != [0; 2]).collect(),
            regions: pockets
                .iter()
                .map(|it| ([it.pressure, it.volume, it.drift], it.is_void != 0))
                .collect(),
        })
    }

    /// Returns whether it is of a tank of this size.
    pub fn load(&mut self, queue: &Queue, saved: &SavedMap) -> Result<bool> {
        let nodes = self.labels.len();
        if saved.tiles != self.finest.0 || saved.parts.iter().any(|it| it.0 as usize >= nodes) {
            return Ok(false);
        }
        let (mut masks, mut labels) = (vec![[0; 2]; nodes], vec![0; nodes]);
        for &(node, mask, label) in &saved.parts {
            (masks[node as usize], labels[node as usize]) = (mask, label);
        }
        let pocket = |&([pressure, volume, drift], is_void): &([f32; 3], bool)| Pocket {
            pressure,
            volume,
            drift,
            is_void: is_void.into(),
            ..Pocket::default()
        };
        queue.write(&self.parts, 0, masks.as_flattened())?;
        queue.write(&self.labels, 0, &labels)?;
        queue.write(&self.pockets, 0, &Vec::from_iter(saved.regions.iter().map(pocket)))?;
        self.regions = saved.regions.len() as u32;
        Ok(true)
    }
}
