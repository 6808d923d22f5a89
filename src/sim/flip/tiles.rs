//! Allocates the sparse grid's tiles on every level of the multigrid, and sorts the particles by
//! cell.
//!
//! Reads the particles' positions and the solids. Writes each tile's *slot*, which is its index in
//! the grid's buffers, and its links to the neighbouring tiles.

use std::ops::Range;

use crate::sim::error::Result;
use nalgebra::Vector3;

use super::allocator::{Allocator, Capacity, with_headroom};
use super::layout::{
    CUT_ENTRY, ESCAPED_ENTRIES, EXTENT_ENTRIES, GONE_ENTRY, LEVEL_ENTRIES, LINKS, MARKED_RUN, TILE,
};
use super::tile_box::TileBox;
use super::tile_window::TileWindow;
use crate::compute::{Buffer, Queue};
use crate::launch::{Float4, Int4, Launch, PrefixSum, arguments, kernels};
use crate::sim::layout::World;
use crate::sim::particles::{Bins, Particles, Sort};
use crate::sim::solids::Obstacles;
use crate::sim::solver::Step;

arguments! {
    /// The kernels' `GRID`: the finest level.
    Cells { world: World, cells: u32, corners: [Int4], links: [u32] }
}

kernels! {
    TILES in "flip/tiles.cl";
    Sort mark_tiles {
        world: World, count: u32, first: Int4, finest: Int4, low: Int4, high: Int4, low_margin: i32,
        position: [Float4], reached: [u32], census: [u32],
    }
    Sort choose_tiles {
        period: Float4, level_count: u32, first: Int4, levels: [Int4], reached: [u32], is_used: [u32], census: [u32],
    }
    Sort link_tiles {
        period: Float4, level_count: u32, capacity: u32, first: Int4, tank: Int4, levels: [Int4], used_before: [u32],
        reached: [u32], is_used: [u32], slots: [u32], corners: [Int4], links: [u32], census: [u32],
    }
    Sort count_in_cells { world: World, bins: (Bins), finest: Int4, slots: [u32], position: [Float4] }
}

kernels! {
    CUT_TILES in "flip/cut_tiles.cl";
    Sort find_cut_tiles {
        world: World, obstacles: (Obstacles), capacity: u32, corners: [Int4], links: [u32], census: [u32],
    }
}

/// The dense tables, which have room for every tile in the tank.
struct TileMaps {
    /// The coordinates of the last cell.
    last_cell: [i32; 3],
    window: TileWindow,
    /// The window's [levels](TileWindow::levels).
    levels: Vec<Int4>,
    device_levels: Buffer<Int4>,
    reached: Buffer<u32>,
    is_used: Buffer<u32>,
    used_before: Buffer<u32>,
    slots: Buffer<u32>,
    census: Buffer<u32>,
    bytes: u64,
}

/// What a search of the window has found.
struct Census {
    /// Each level's first slot, and the end of the last.
    level_slots: Vec<u32>,
    cut_slots: usize,
    used: TileBox,
    gone: usize,
    /// The tiles of the particles that lie outside the window. If there are any, the rest is not to be trusted.
    escaped: TileBox,
}

fn int4(vector: Vector3<i32>) -> Int4 {
    Int4([vector.x, vector.y, vector.z, 0])
}

impl TileMaps {
    fn new(queue: &Queue, last_cell: [i32; 3], period: Vector3<f64>) -> Result<Self> {
        let tank =
            TileBox { first: Vector3::zeros(), end: last_cell.map(|cell| cell / 4 + 1).into() };
        // The coarsest level is one cell.
        let halvings =
            last_cell.into_iter().max().and_then(i32::checked_ilog2).map_or(0, |log| log + 1);
        let (window, level_count) =
            (TileWindow::least(tank, period.map(|it| it > 0.0)), halvings as usize + 1);
        let levels = window.levels(level_count);
        let all = PrefixSum::padded(
            window.including(tank).levels(level_count)[level_count].0[3] as usize + 1,
        );
        let mut allocator = Allocator::new(queue, Capacity::MIN);
        Ok(Self {
            last_cell,
            window,
            device_levels: queue.upload(&levels)?,
            reached: allocator.exactly(tank.count() + 1)?,
            is_used: allocator.exactly(all)?,
            used_before: allocator.exactly(all)?,
            slots: allocator.exactly(tank.count())?,
            census: allocator.exactly(LEVEL_ENTRIES + levels.len())?,
            levels,
            bytes: allocator.bytes,
        })
    }

    fn level_count(&self) -> usize {
        self.levels.len() - 1
    }

    /// The number of tiles in the window, on all levels.
    fn all_tiles(&self) -> usize {
        self.levels[self.level_count()].0[3] as usize
    }

    /// The finest level of the whole tank.
    fn finest(&self) -> Int4 {
        int4(self.window.tank.end)
    }

    fn move_to(&mut self, queue: &Queue, window: TileWindow) -> Result<()> {
        if window != self.window {
            (self.window, self.levels) = (window, window.levels(self.level_count()));
            queue.write(&self.device_levels, 0, &self.levels)?;
        }
        Ok(())
    }

    /// Finds the tiles in the window that the particles need, on every level, and counts them.
    fn choose(
        &self,
        step: Step,
        particles: &Particles,
        low_margin: i32,
        prefix_sum: &mut PrefixSum,
    ) -> Result<()> {
        let (Step { launcher, world, .. }, Self { reached, is_used, census, .. }) = (step, self);
        let (first, interior) = (int4(self.window.tiles.first), self.window.interior());
        let marking = mark_tiles {
            world,
            count: particles.count as u32,
            first,
            finest: self.levels[0],
            low: int4(interior.first),
            high: int4(interior.end),
            low_margin,
            position: &particles.fields.position,
            reached,
            census,
        };
        launcher.run(particles.count.div_ceil(MARKED_RUN), marking)?;
        let (period, level_count, levels) =
            (world.period, self.level_count() as u32, &self.device_levels);
        let choosing =
            choose_tiles { period, level_count, first, levels, reached, is_used, census };
        launcher.run(self.window.tiles.count(), choosing)?;
        Ok(prefix_sum.run(launcher, self.all_tiles() + 1, is_used, &self.used_before)?)
    }

    /// Gives the chosen tiles their slots and links, as far as the pool has room.
    fn link(
        &self,
        step: Step,
        SlotPool { corners, links, capacity, .. }: &SlotPool,
    ) -> Result<Census> {
        let Step { launcher, world, environment, .. } = step;
        let (Self { reached, is_used, used_before, slots, census, .. }, level_count) =
            (self, self.level_count());
        let linking = link_tiles {
            period: world.period,
            level_count: level_count as u32,
            capacity: corners.len() as u32,
            first: int4(self.window.tiles.first),
            tank: self.finest(),
            levels: &self.device_levels,
            used_before,
            reached,
            is_used,
            slots,
            corners,
            links,
            census,
        };
        launcher.run(self.all_tiles() + 1, linking)?;
        if environment.features.solids {
            let (obstacles, capacity) = (environment.solids.arguments(), capacity.finest);
            let finding = find_cut_tiles {
                world,
                obstacles,
                capacity: capacity as u32,
                corners,
                links,
                census,
            };
            launcher.run(capacity, finding)?;
        }
        let counts = launcher.queue.read(census, 0, census.len())?;
        let (window, extents, escaped) =
            (self.window.tiles, &counts[EXTENT_ENTRIES..], &counts[ESCAPED_ENTRIES..]);
        let extent = |axis: usize, high: usize| match world.period.0[axis] > 0.0 {
            true => window.extent()[axis],
            false => extents[2 * axis + high] as i32,
        };
        let used = TileBox {
            first: Vector3::from_fn(|axis, _| window.end[axis] - extent(axis, 0)),
            end: Vector3::from_fn(|axis, _| window.first[axis] + extent(axis, 1)),
        };
        let escaped = TileBox {
            first: Vector3::from_fn(|axis, _| (!escaped[2 * axis]).min(i32::MAX as u32) as i32),
            end: Vector3::from_fn(|axis, _| escaped[2 * axis + 1] as i32),
        };
        Ok(Census {
            level_slots: counts[LEVEL_ENTRIES..].to_vec(),
            cut_slots: 1 + counts[CUT_ENTRY] as usize,
            used,
            gone: counts[GONE_ENTRY] as usize,
            escaped,
        })
    }
}

/// The sparse tables, which have an entry for each slot.
struct SlotPool {
    capacity: Capacity,
    corners: Buffer<Int4>,
    links: Buffer<u32>,
    sort: Sort,
    bytes: u64,
}

impl SlotPool {
    fn new(queue: &Queue, capacity: Capacity) -> Result<Self> {
        let (mut allocator, cells) = (Allocator::new(queue, capacity), capacity.finest * TILE);
        Ok(Self {
            capacity,
            corners: allocator.per_slot_of_any_level(1)?,
            links: allocator.per_slot_of_any_level(LINKS)?,
            sort: Sort::new(queue, cells)?,
            bytes: allocator.bytes + Sort::buffer_bytes(cells).iter().sum::<u64>(),
        })
    }
}

pub struct Tiles {
    maps: TileMaps,
    pool: SlotPool,
    prefix_sum: PrefixSum,
    /// Each level's first slot, and the end of the last.
    level_slots: Vec<u32>,
    cut_slots: usize,
    used: TileBox,
}

impl Tiles {
    pub fn new(queue: &Queue) -> Result<Self> {
        let (maps, pool) =
            (TileMaps::new(queue, [2; 3], Vector3::zeros())?, SlotPool::new(queue, Capacity::MIN)?);
        Ok(Self {
            level_slots: vec![1; maps.levels.len()],
            cut_slots: 1,
            used: TileBox::default(),
            maps,
            pool,
            prefix_sum: PrefixSum::default(),
        })
    }

    /// Allocates the tiles around the particles, sorts the particles and updates their count.
    /// `low_margin` is how many cells below a particle's own must exist.
    pub fn cover(&mut self, step: Step, particles: &mut Particles, low_margin: i32) -> Result<()> {
        let (Step { launcher, world, .. }, count) = (step, particles.count);
        let queue = &launcher.queue;
        // The cell past the tank's last one owns its high faces, and a margin may reach one further.
        let (cells, period) = (world.cells.0, world.period);
        let last_cell = [0, 1, 2].map(|at| cells[at] + if period.0[at] > 0.0 { -1 } else { 1 });
        if (self.maps.last_cell, self.maps.window.is_periodic)
            != (last_cell, period.xyz().map(|it| it > 0.0))
        {
            self.maps = TileMaps::new(queue, last_cell, period.xyz())?;
        }
        let mut census = self.search(step, particles, low_margin)?;
        if census.escaped.count() > 0 {
            // A source has begun elsewhere, or the particles have been replaced.
            self.maps.move_to(queue, self.maps.window.including(census.escaped))?;
            queue.clear(&self.maps.census)?;
            census = self.search(step, particles, low_margin)?;
        }
        let Census { level_slots, cut_slots, used, gone, .. } = census;
        (self.level_slots, self.cut_slots, self.used) = (level_slots, cut_slots, used);
        self.maps.move_to(queue, self.maps.window.following(used))?;

        let (finest, slots) = (self.maps.finest(), &self.maps.slots);
        self.pool.sort.run(
            launcher,
            particles,
            self.level_slots[1] as usize * TILE,
            |bins, position| {
                Ok(launcher.run(count, count_in_cells { world, bins, finest, slots, position })?)
            },
        )?;
        particles.count -= gone;
        Ok(())
    }

    /// Covers the particles in the window, and grows the pool if it has to.
    fn search(&mut self, step: Step, particles: &Particles, low_margin: i32) -> Result<Census> {
        self.maps.choose(step, particles, low_margin, &mut self.prefix_sum)?;
        let census = self.maps.link(step, &self.pool)?;
        let needed = [1, self.maps.level_count()].map(|end| census.level_slots[end] as usize);
        if needed[0] <= self.capacity().finest && needed[1] <= self.capacity().all_levels {
            return Ok(census);
        }
        let [finest, all_levels] = needed.map(with_headroom);
        self.pool = SlotPool::new(&step.launcher.queue, Capacity { finest, all_levels })?;
        // The first linking has cleared the count of those that are gone.
        Ok(Census { gone: census.gone, ..self.maps.link(step, &self.pool)? })
    }

    pub fn capacity(&self) -> Capacity {
        self.pool.capacity
    }

    pub fn device_bytes(&self) -> u64 {
        self.maps.bytes + self.pool.bytes
    }

    pub fn pass<'a>(&'a self, step: Step<'a>) -> Pass<'a> {
        let SlotPool { corners, links, sort, .. } = &self.pool;
        Pass {
            step,
            grid: Cells {
                world: step.world,
                cells: self.level_slots[1] * TILE as u32,
                corners,
                links,
            },
            cell_start: &sort.cell_start,
            finest: self.maps.finest(),
            slots: &self.maps.slots,
            cut_slots: self.cut_slots,
            used: self.used,
            level_slots: &self.level_slots,
            census: &self.maps.census,
        }
    }
}

/// The grid of one step, with the arguments that kernels over its cells share.
#[derive(Clone, Copy)]
pub struct Pass<'a> {
    pub step: Step<'a>,
    pub grid: Cells<'a>,
    pub cell_start: &'a Buffer<u32>,
    /// The finest level, and the slot of each of its tiles.
    pub finest: Int4,
    pub slots: &'a Buffer<u32>,
    /// The number of tiles near a solid, plus one for slot 0.
    pub cut_slots: usize,
    /// The bounding box of the finest level's allocated tiles. It spans a periodic axis.
    pub used: TileBox,
    level_slots: &'a [u32],
    /// It has each level's first slot, for the kernels.
    pub census: &'a Buffer<u32>,
}

impl Pass<'_> {
    pub fn level_count(&self) -> usize {
        self.level_slots.len() - 1
    }

    pub fn cells_of(&self, level: usize) -> Range<u32> {
        self.level_slots[level] * TILE as u32..self.level_slots[level + 1] * TILE as u32
    }

    /// Stretches a box over the whole of each periodic axis.
    pub fn all_the_way_round(&self, mut tiles: TileBox) -> TileBox {
        for (axis, _) in self.step.environment.scene.world.tank.periods().axes() {
            (tiles.first[axis], tiles.end[axis]) = (0, self.finest.0[axis]);
        }
        tiles
    }

    /// Runs a kernel for each cell of the finest level.
    pub fn run(&self, launch: impl Launch) -> Result<()> {
        Ok(self.step.launcher.run(self.cells_of(0).len(), launch)?)
    }
}
