//! Finds where solids block the air in the tiles that have no grid.
//!
//! Reads the solids, and writes four bit masks for each tile. A stationary solid is examined only
//! once.

use crate::sim::error::Result;

use super::layout::Air;
use crate::compute::Buffer;
use crate::launch::{Float4, Int4, arguments, kernels};
use crate::scene::Vec3;
use crate::sim::flip::allocator::Allocator;
use crate::sim::flip::former_cuts::{PlacedSolid, placed_solids};
use crate::sim::flip::layout::{CELL, TILE};
use crate::sim::flip::solid_flags::SolidFlags;
use crate::sim::flip::tile_box::TileBox;
use crate::sim::flip::tiles::Pass;
use crate::sim::layout::World;
use crate::sim::solids::Obstacles;

arguments! {
    /// The kernels' `CLOSED`: the masks of the stationary solids, and those of the moving ones.
    Closed { by_fixed: [u32], by_moving: [u32] }
}

kernels! {
    CLOSURES in "air/closures.cl";
    Surface close_cells {
        world: World, obstacles: (Obstacles), is_fixed: [u32], are_moving: u32, first: Int4, extent: Int4,
        air: Air, slots: [u32], closed: [u32],
    }
}

/// The words in a tile's four 64-bit masks.
pub const MASK_WORDS: usize = 8;

/// A launch costs about as much as looking at this many tiles with no solid in them.
const TILES_FOR_A_LAUNCH: usize = 32;

pub struct Closures {
    is_fixed: SolidFlags,
    by_fixed: Buffer<u32>,
    by_moving: Buffer<u32>,
    /// The tank's size and walls, and the solids that `by_fixed` was built for. A moving solid is `None`.
    known: ([Float4; 3], Vec<Option<PlacedSolid>>),
}

impl Closures {
    pub fn new(allocator: &mut Allocator, tiles: TileBox, solids: Option<usize>) -> Result<Self> {
        let words = if solids.is_some() { MASK_WORDS * tiles.count() } else { 0 };
        Ok(Self {
            is_fixed: SolidFlags::new(allocator.exactly(solids.unwrap_or(0))?),
            by_fixed: allocator.exactly(words)?,
            by_moving: allocator.exactly(words)?,
            known: Default::default(),
        })
    }

    pub fn update(&mut self, pass: &Pass, air: Air) -> Result<Closed<'_>> {
        let (queue, environment) = (&pass.step.launcher.queue, pass.step.environment);
        // The waves' paddle, which moves, comes after the scene's own solids.
        let stays_put = |index| {
            index < environment.written.world.solids.len() && environment.written.stays_put(index)
        };
        let solids = placed_solids(pass).into_iter().enumerate();
        let fixed = solids.map(|(index, placed)| stays_put(index).then_some(placed)).collect();
        let World { tank_size, low_wall, high_wall, .. } = pass.step.world;
        let now = ([tank_size, low_wall, high_wall], fixed);
        let is_new = now != self.known;
        self.known = now;
        if is_new {
            queue.clear(&self.by_fixed)?;
        }
        if is_new || self.known.1.contains(&None) {
            queue.clear(&self.by_moving)?;
        }
        self.is_fixed.set(queue, self.known.1.iter().map(Option::is_some))?;
        if is_new {
            self.add_solids(pass, air, false)?;
        }
        self.add_solids(pass, air, true)?;
        Ok(Closed { by_fixed: &self.by_fixed, by_moving: &self.by_moving })
    }

    /// Adds the moving solids to their masks, or else the fixed ones.
    fn add_solids(&self, pass: &Pass, air: Air, are_moving: bool) -> Result<()> {
        let (Pass { step, slots, .. }, fixed) = (*pass, &self.known.1);
        let is_added = |&index: &usize| {
            fixed[index].is_none() == are_moving && step.environment.solids.is_on_grid(index)
        };
        let boxes = (0..fixed.len()).filter(is_added).map(|index| tiles_around(pass, index));
        for tiles in joined_if_cheaper(boxes.filter(|it| it.count() > 0).collect()) {
            let [first, extent] = tiles.arguments();
            let launch = close_cells {
                world: step.world,
                obstacles: step.environment.solids.arguments(),
                is_fixed: &self.is_fixed.buffer,
                are_moving: are_moving.into(),
                first,
                extent,
                air,
                slots,
                closed: if are_moving { &self.by_moving } else { &self.by_fixed },
            };
            step.launcher.run(tiles.count() * TILE, launch)?;
        }
        Ok(())
    }
}

/// The one box around all of these, if that costs less than a launch for each.
fn joined_if_cheaper(boxes: Vec<TileBox>) -> Vec<TileBox> {
    let apart: usize = boxes.iter().map(|it| it.count() + TILES_FOR_A_LAUNCH).sum();
    match boxes.iter().copied().reduce(TileBox::union) {
        Some(all) if all.count() < apart => vec![all],
        _ => boxes,
    }
}

/// The tank's tiles within a cell of a solid's bounds, and of its images.
pub fn tiles_around(pass: &Pass, index: usize) -> TileBox {
    let (environment, cell) = (pass.step.environment, f64::from(CELL));
    let geometry = &environment.scene.world.solids[index].shape.geometry;
    let (low, high) = geometry.bounds_at(environment.solids.states[index].pose);
    let tile_at = |corner: Vec3, margin: f64| {
        let point = (corner / environment.units.length).add_scalar(margin);
        point.map(|at| (at / (4.0 * cell)).floor().clamp(-2.0, 1e9) as i32)
    };
    let around = TileBox { first: tile_at(low, -cell), end: tile_at(high, cell).add_scalar(1) };
    pass.all_the_way_round(around).intersection(TileBox::of_level(pass.finest))
}
