//! Finds where solids block the air in the tiles that have no grid.
//!
//! Reads the solids, and writes four bit masks for each tile. A stationary solid is examined only
//! once.

use crate::sim::error::Result;

use super::layout::Air;
use crate::compute::Buffer;
use crate::launch::{Float4, Int4, arguments, kernels};
use crate::scene::{MAX_SOLIDS, Vec3};
use crate::sim::flip::allocator::Allocator;
use crate::sim::flip::former_cuts::{PlacedSolid, placed_solids};
use crate::sim::flip::layout::{CELL, TILE};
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
        world: World, obstacles: (Obstacles), solid: u32, is_moving: u32, others: Int4, first: Int4, extent: Int4,
        air: Air, slots: [u32], closed: [u32],
    }
}

/// The words in a tile's four 64-bit masks.
pub const MASK_WORDS: usize = 8;

pub struct Closures {
    by_fixed: Buffer<u32>,
    by_moving: Buffer<u32>,
    /// The tank's size and the solids that `by_fixed` was built for. A moving solid is `None`.
    known: (Float4, Vec<Option<PlacedSolid>>),
}

impl Closures {
    pub fn new(allocator: &mut Allocator, tiles: TileBox, has_solids: bool) -> Result<Self> {
        let words = if has_solids { MASK_WORDS * tiles.count() } else { 0 };
        Ok(Self {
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
        let now = (pass.step.world.tank_size, fixed);
        let is_new = now != self.known;
        self.known = now;
        if is_new {
            queue.clear(&self.by_fixed)?;
        }
        if is_new || self.known.1.contains(&None) {
            queue.clear(&self.by_moving)?;
        }
        let bits = |is_in: fn(&Option<PlacedSolid>) -> bool| {
            let solids = self.known.1.iter().take(MAX_SOLIDS).enumerate();
            solids.map(|(index, it)| u64::from(is_in(it)) << index).sum()
        };
        for (index, fixed) in self.known.1.iter().enumerate() {
            match fixed {
                None => add_solid(pass, air, (index, true), bits(|_| true), &self.by_moving)?,
                Some(_) if is_new => {
                    add_solid(pass, air, (index, false), bits(Option::is_some), &self.by_fixed)?
                }
                Some(_) => {}
            }
        }
        Ok(Closed { by_fixed: &self.by_fixed, by_moving: &self.by_moving })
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

/// Adds one solid to the masks. `others` has a bit for each solid that it may form a corner with.
fn add_solid(
    pass: &Pass,
    air: Air,
    (index, is_moving): (usize, bool),
    others: u64,
    closed: &Buffer<u32>,
) -> Result<()> {
    let (Pass { step, slots, .. }, tiles) = (*pass, tiles_around(pass, index));
    let [first, extent] = tiles.arguments();
    let launch = close_cells {
        world: step.world,
        obstacles: step.environment.solids.arguments(),
        solid: index as u32,
        is_moving: is_moving.into(),
        others: Int4([others as i32, (others >> 32) as i32, 0, 0]),
        first,
        extent,
        air,
        slots,
        closed,
    };
    Ok(step.launcher.run(tiles.count() * TILE, launch)?)
}
