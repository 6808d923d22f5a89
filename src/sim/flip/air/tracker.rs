//! Follows the air from step to step.
//!
//! Owns this step's map and the last one's, and runs the air's passes in order. It saves the last
//! map as the section `solver.flip.air`.

use crate::sim::error::Result;
use nalgebra::Vector3;

use super::closures::{Closures, tiles_around};
use super::layout::{Air, FIRST_POCKET, Tally};
use super::map::{AirMap, Map, SavedMap};
use super::pockets::{Pockets, WetGrid, open_all_mouths};
use super::regions::Regions;
use crate::compute::{Buffer, Queue};
use crate::launch::Float4;
use crate::scene::Vec3;
use crate::sim::flip::allocator::{Allocator, Capacity};
use crate::sim::flip::layout::CELL;
use crate::sim::flip::tile_box::TileBox;
use crate::sim::flip::tiles::Pass;
use crate::sim::layout::Sum;
use crate::sim::sections::Sections;
use crate::sim::solver::Step;

const SECTION: &str = "solver.flip.air";
/// One bar, in Pa.
const BAR: f64 = 1e5;

/// The pockets' buffers that the pressure solve reads.
#[derive(Clone, Copy)]
pub struct PocketCoupling<'a> {
    pub map: AirMap<'a>,
    pub tallies: &'a Buffer<Tally>,
    pub areas: &'a Buffer<Sum>,
}

impl PocketCoupling<'_> {
    pub fn pockets(&self) -> usize {
        self.map.air.regions.saturating_sub(FIRST_POCKET) as usize
    }
}

/// Determines the buffers' sizes: the tiles that are mapped, and the number of solids if their code
/// is compiled in.
type Size = (TileBox, Option<usize>);

/// Returns the box that this step's map must cover, and a larger one to allocate so that the map
/// seldom grows. Both reach from the floor to a margin around the liquid and the solids, so all air
/// outside them is open to the lid.
fn tiles_to_map(pass: &Pass) -> [TileBox; 2] {
    let (scene, tank) = (&pass.step.environment.scene, TileBox::of_level(pass.finest));
    if scene.world.tank.sealed {
        return [tank; 2];
    }
    let occupied = (0..scene.world.solids.len())
        .map(|index| tiles_around(pass, index))
        .fold(pass.used, TileBox::union);
    let occupied = if occupied.count() == 0 { TileBox::default() } else { occupied };
    [Vector3::repeat(1), (occupied.extent() / 4).add_scalar(2)].map(|margin| {
        let mut tiles = occupied.padded(margin).intersection(tank);
        tiles.first.y = 0;
        tiles
    })
}

pub struct Tracker {
    size: Size,
    bytes: u64,
    now: Map,
    former: Map,
    has_former: bool,
    /// A saved map that is waiting for its buffers to be allocated.
    loaded: Option<SavedMap>,
    closures: Closures,
    regions: Regions,
    pockets: Pockets,
}

impl Tracker {
    pub fn new(queue: &Queue) -> Result<Self> {
        Self::sized(queue, Size::default())
    }

    fn sized(queue: &Queue, size @ (tiles, solids): Size) -> Result<Self> {
        let allocator = &mut Allocator::new(queue, Capacity::MIN);
        Ok(Self {
            size,
            now: Map::new(allocator, tiles)?,
            former: Map::new(allocator, tiles)?,
            has_former: false,
            loaded: None,
            closures: Closures::new(allocator, tiles, solids)?,
            regions: Regions::new(allocator, tiles.count())?,
            pockets: Pockets::new(allocator)?,
            bytes: allocator.bytes,
        })
    }

    /// Grows the map if the step needs it. The map never shrinks, so a resumed run has the same
    /// one.
    pub fn reserve(&mut self, pass: &Pass) -> Result<()> {
        let (queue, environment) = (&pass.step.launcher.queue, pass.step.environment);
        let scene = &environment.scene;
        // In a vacuum only a drain makes a pocket.
        let is_on = environment.air_pressure() > 0.0 || !scene.world.drains.is_empty();
        let solids = environment.features.solids.then_some(scene.world.solids.len());
        let own = if self.has_former { self.size.0 } else { TileBox::default() };
        let mut tiles = self
            .loaded
            .as_ref()
            .map_or(own, SavedMap::tiles)
            .intersection(TileBox::of_level(pass.finest));
        let [needed, with_margin] = tiles_to_map(pass);
        if tiles.union(needed) != tiles {
            tiles = tiles.union(with_margin);
        }
        let size = if is_on { (tiles, solids) } else { Size::default() };
        if size != self.size {
            let loaded = self.loaded.take().map_or_else(|| self.saved(queue), |it| Ok(Some(it)))?;
            *self = Self { loaded, ..Self::sized(queue, size)? };
        }
        if let Some(saved) = self.loaded.take().filter(|_| is_on) {
            self.former.load(queue, &saved)?;
            self.has_former = true;
        }
        Ok(())
    }

    fn is_on(&self) -> bool {
        self.size.0.count() > 0
    }

    /// Finds the pockets, and marks the other holes as liquid. Nothing carries over to the next
    /// step until [`end_step`](Self::end_step).
    pub fn begin_step<'a>(&'a mut self, wet_grid: &WetGrid) -> Result<PocketCoupling<'a>> {
        let (WetGrid { pass, boundary, liquid, .. }, air) = (*wet_grid, self.air(&wet_grid.pass));
        if self.is_on() {
            open_all_mouths(wet_grid)?;
            let walls = (boundary.apertures, self.closures.update(&pass, air)?);
            let enclosed = self.regions.find(
                &pass,
                walls,
                liquid,
                (air, self.former.as_former()),
                &mut self.now,
            )?;
            if enclosed.count > 0 {
                let maps = (self.now.arguments(air), self.former.as_former());
                self.pockets.begin_step(wet_grid, maps, enclosed, &self.regions.trapped)?;
            }
        }
        let Pockets { tallies, areas, .. } = &self.pockets;
        Ok(PocketCoupling { map: self.now.arguments(air), tallies, areas })
    }

    /// Updates the pockets from the pressure solve, and keeps this step's map for the next.
    pub fn end_step(&mut self, pass: &Pass) -> Result<()> {
        Pockets::end_step(pass, self.now.arguments(self.air(pass)))?;
        std::mem::swap(&mut self.now, &mut self.former);
        self.has_former = self.is_on();
        Ok(())
    }

    fn air(&self, &Pass { step, finest, .. }: &Pass) -> Air {
        let [first, extent] = self.size.0.arguments();
        let (air, units) = (step.environment.scene.world.air, step.environment.units);
        Air {
            finest,
            period: step.world.period,
            first,
            extent,
            bar: (BAR / units.pressure()) as f32,
            pressure: (step.environment.air_pressure() / BAR) as f32,
            gamma: air.gamma as f32,
            has_former: self.has_former.into(),
            ..Air::default()
        }
    }

    pub fn pocket_count(&self) -> usize {
        if self.has_former { self.former.regions.saturating_sub(FIRST_POCKET) as usize } else { 0 }
    }

    /// The pressure of the pocket at a point, in Pa above the atmosphere's. The point is in
    /// spacings.
    pub fn pressure_at(&self, step: Step, point: Vec3) -> Result<f64> {
        if !self.has_former {
            return Ok(0.0);
        }
        let cell = Vector3::from_fn(|axis, _| {
            ((point[axis] / f64::from(CELL)) as i32).clamp(0, step.world.cells.0[axis] - 1)
        });
        Ok(BAR * self.former.pressure_in(&step.launcher.queue, cell)?)
    }

    pub fn trapped(&self) -> Option<&Buffer<Float4>> {
        self.is_on().then_some(&self.regions.trapped)
    }

    pub fn device_bytes(&self) -> u64 {
        self.bytes + (self.pockets.areas.len() * size_of::<Sum>()) as u64
    }

    fn saved(&self, queue: &Queue) -> Result<Option<SavedMap>> {
        self.has_former.then(|| self.former.save(queue)).transpose()
    }

    pub fn save(&self, queue: &Queue, into: &mut Sections) -> Result<()> {
        self.saved(queue)?.iter().for_each(|saved| into.put(SECTION, saved));
        Ok(())
    }

    /// If the saved state has no section for the air, every pocket starts at the atmosphere's
    /// pressure.
    pub fn load(&mut self, saved: &Sections) -> Result<()> {
        (self.loaded, self.has_former) = (saved.optional(SECTION)?, false);
        self.loaded.as_ref().map_or(Ok(()), SavedMap::check)
    }
}
