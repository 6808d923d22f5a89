//! The map of the air: where it is at one moment, and what each pocket holds. No other state of the
//! air is saved.
//!
//! A *part* is a connected component of one tile's air, and has a 64-bit mask of its cells.

use crate::sim::error::{Result, ensure_sound};
use nalgebra::Vector3;
use serde::{Deserialize, Serialize};

use super::layout::{ATMOSPHERE, Air, FIRST_POCKET, MOST_POCKETS, PARTS, Pocket};
use crate::compute::{Buffer, Queue};
use crate::launch::arguments;
use crate::sim::flip::allocator::Allocator;
use crate::sim::flip::tile_box::TileBox;
use crate::sim::sections::check_range;

arguments! {
    /// The kernels' `AIR`: this step's map.
    AirMap { air: Air, parts: [u32], labels: [u32], pockets: [Pocket] }
    /// The kernels' `FORMER_AIR`: the last step's map.
    FormerAir { former_parts: [u32], former_labels: [u32], former_pockets: [Pocket] }
}

pub const MOST_REGIONS: usize = FIRST_POCKET as usize + MOST_POCKETS;

/// The union-find node of a tile's first part. It must match `node_of` in `air/map.cl`.
pub fn first_node(tile: usize) -> usize {
    (tile + 1) * PARTS
}

#[derive(Serialize, Deserialize)]
pub struct SavedMap {
    /// The first tile of the map's box, and the box's exclusive end.
    tiles: [[i32; 3]; 2],
    /// Each part's number in the box, its mask and its region.
    parts: Vec<(u32, [u32; 2], u32)>,
    /// Each region's pressure, volume and drift, and whether it is void.
    regions: Vec<([f32; 3], bool)>,
}

impl SavedMap {
    pub fn tiles(&self) -> TileBox {
        TileBox { first: self.tiles[0].into(), end: self.tiles[1].into() }
    }

    /// Validates a map that was read from a file, since the kernels don't check it.
    pub fn check(&self) -> Result<()> {
        let is_known = |region: u32| region == ATMOSPHERE || (region as usize) < self.regions.len();
        let is_mapped = |part: u32| (part as usize) < PARTS * self.tiles().count();
        ensure_sound!(
            self.tiles.as_flattened().iter().all(|side| (0..1 << 20).contains(side))
                && self.regions.len() <= MOST_REGIONS
                && self.parts.iter().all(|part| is_mapped(part.0) && is_known(part.2)),
            "the saved air is damaged"
        );
        check_range(self.regions.iter().flat_map(|it| it.0.map(f64::from)))
    }
}

pub struct Map {
    pub tiles: TileBox,
    /// The number of regions, or 0 if all air is the atmosphere.
    pub regions: u32,
    parts: Buffer<u32>,
    labels: Buffer<u32>,
    pockets: Buffer<Pocket>,
}

impl AirMap<'_> {
    /// The same map, for a pass that is to leave the pockets alone.
    pub fn without_pockets(self) -> Self {
        Self { air: Air { regions: 0, ..self.air }, ..self }
    }
}

impl Map {
    pub fn new(allocator: &mut Allocator, tiles: TileBox) -> Result<Self> {
        let nodes = first_node(tiles.count());
        Ok(Self {
            tiles,
            regions: 0,
            parts: allocator.exactly(2 * nodes)?,
            labels: allocator.exactly(nodes)?,
            pockets: allocator.exactly(MOST_REGIONS)?,
        })
    }

    pub fn arguments(&self, air: Air) -> AirMap<'_> {
        let Self { regions, ref parts, ref labels, ref pockets, .. } = *self;
        AirMap { air: Air { regions, ..air }, parts, labels, pockets }
    }

    pub fn as_former(&self) -> FormerAir<'_> {
        FormerAir {
            former_parts: &self.parts,
            former_labels: &self.labels,
            former_pockets: &self.pockets,
        }
    }

    /// The pressure of the pocket in a cell, in bars above the atmosphere's, or 0 if there is none.
    pub fn pressure_in(&self, queue: &Queue, cell: Vector3<i32>) -> Result<f64> {
        let Some(tile) = self.tiles.number_of(cell / 4).filter(|_| self.regions > FIRST_POCKET)
        else {
            return Ok(0.0);
        };
        let first = first_node(tile);
        let bit = cell.map(|at| at % 4).dot(&Vector3::new(1, 4, 16)) as usize;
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
        let parts = (0..).zip(&masks.as_chunks().0[PARTS..]).zip(&labels[PARTS..]);
        let parts = parts.map(|((node, mask), label)| (node, *mask, *label));
        let pockets = queue.read(&self.pockets, 0, self.regions as usize)?;
        Ok(SavedMap {
            tiles: [self.tiles.first, self.tiles.end].map(Into::into),
            parts: parts.filter(|(_, mask, _)| *mask != [0; 2]).collect(),
            regions: pockets
                .iter()
                .map(|it| ([it.pressure, it.volume, it.drift], it.is_void != 0))
                .collect(),
        })
    }

    /// Loads a saved map. Its tiles outside this map's box are dropped, and the tiles that it lacks
    /// become atmosphere.
    pub fn load(&mut self, queue: &Queue, saved: &SavedMap) -> Result<()> {
        let (mut masks, mut labels) = (vec![[0; 2]; self.labels.len()], vec![0; self.labels.len()]);
        for number in 0..self.tiles.count() {
            if saved.tiles().number_of(self.tiles.tile_of(number)).is_none() {
                masks[first_node(number)] = [u32::MAX; 2];
            }
        }
        for &(part, mask, label) in &saved.parts {
            let (tile, part) =
                (saved.tiles().tile_of(part as usize / PARTS), part as usize % PARTS);
            if let Some(node) = self.tiles.number_of(tile).map(|number| first_node(number) + part) {
                (masks[node], labels[node]) = (mask, label);
            }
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
        Ok(())
    }
}
