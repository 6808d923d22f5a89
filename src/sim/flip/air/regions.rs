//! Splits the air into connected regions, and numbers those that are large enough to be pockets.
//!
//! Reads the level set, the faces' open fractions and the closures. Writes the map of the air, by
//! union-find, and the list of tiles that hold enclosed air.

use crate::sim::error::Result;

use super::closures::{Closed, MASK_WORDS};
use super::layout::{Air, FIRST_POCKET, MOST_POCKETS};
use super::map::{AirMap, FormerAir, Map, first_node};
use crate::compute::Buffer;
use crate::launch::{Float4, arguments, kernels};
use crate::sim::flip::allocator::Allocator;
use crate::sim::flip::surface::Liquid;
use crate::sim::flip::tiles::{Cells, Pass};

arguments! {
    /// The kernels' `ENCLOSED`: the tiles with any air that is not the atmosphere.
    Enclosed { count: u32, enclosed: [u32], slots: [u32], openings: [u32] }
}

kernels! {
    REGIONS in "air/regions.cl";
    Surface find_parts {
        grid: (Cells), apertures: [Float4], liquid: (Liquid), map: (AirMap), slots: [u32], closed: (Closed),
        openings: [u32], parents: [u32], sizes: [u32], trapped: [Float4], census: [u32],
    }
    Surface join_parts { map: (AirMap), openings: [u32], parents: [u32] }
    Surface measure_regions {
        grid: (Cells), apertures: [Float4], liquid: (Liquid), map: (AirMap), former: (FormerAir), least: u32, slots: [u32], parents: [u32],
        sizes: [u32], enclosed: [u32], roots: [u32], census: [u32],
    }
    Surface label_parts { map: (AirMap), count: u32, enclosed: [u32], roots: [u32], sizes: [u32] }
}

/// The size that a pocket needs to form, in cells. It then lasts until it is a quarter of this.
const MIN_POCKET_CELLS: u32 = 4;
/// While there are too many pockets, the smallest size doubles, at most this often.
const MAX_DOUBLINGS: u32 = 12;

pub struct Regions {
    openings: Buffer<u32>,
    parents: Buffer<u32>,
    sizes: Buffer<u32>,
    enclosed: Buffer<u32>,
    roots: Buffer<u32>,
    census: Buffer<u32>,
    /// For each tile, the centroid and the volume of the air that has become too small for a
    /// pocket.
    pub trapped: Buffer<Float4>,
}

impl Regions {
    pub fn new(allocator: &mut Allocator, tiles: usize) -> Result<Self> {
        Ok(Self {
            openings: allocator.exactly(MASK_WORDS * tiles)?,
            parents: allocator.exactly(first_node(tiles))?,
            sizes: allocator.exactly(first_node(tiles))?,
            enclosed: allocator.exactly(tiles)?,
            roots: allocator.exactly(MOST_POCKETS)?,
            census: allocator.exactly(2)?,
            trapped: allocator.exactly(tiles)?,
        })
    }

    /// Labels the regions in the map `into`, and returns the tiles that hold enclosed air.
    pub fn find<'a>(
        &'a self,
        pass: &Pass<'a>,
        (apertures, closed): (&Buffer<Float4>, Closed),
        liquid: Liquid,
        (air, former): (Air, FormerAir),
        into: &mut Map,
    ) -> Result<Enclosed<'a>> {
        let Self { openings, parents, sizes, enclosed, roots, census, trapped } = self;
        let (Pass { grid, slots, .. }, launcher) = (*pass, pass.step.launcher);
        let (map, tiles) = (into.arguments(air), into.tiles.count());
        let [mut count, mut pockets] = [0; 2];
        for least in (0..=MAX_DOUBLINGS).map(|doublings| MIN_POCKET_CELLS << doublings) {
            let splitting = find_parts {
                grid,
                apertures,
                liquid,
                map,
                slots,
                closed,
                openings,
                parents,
                sizes,
                trapped,
                census,
            };
            launcher.run(tiles, splitting)?;
            launcher.run(3 * tiles, join_parts { map, openings, parents })?;
            let measuring = measure_regions {
                grid,
                apertures,
                liquid,
                map,
                former,
                least,
                slots,
                parents,
                sizes,
                enclosed,
                roots,
                census,
            };
            launcher.run(tiles, measuring)?;
            let found = launcher.queue.read(census, 0, 2)?;
            (count, pockets) = (found[0], found[1]);
            if pockets as usize <= MOST_POCKETS {
                break;
            }
        }
        into.regions = if count == 0 { 0 } else { FIRST_POCKET + pockets.min(MOST_POCKETS as u32) };
        if count > 0 {
            let map = into.arguments(air);
            launcher.run(count as usize, label_parts { map, count, enclosed, roots, sizes })?;
        }
        Ok(Enclosed { count, enclosed, slots, openings })
    }
}
