//! Carries each pocket's air over from the last step, and finds the solids that it presses on.
//!
//! Reads this step's map of the air and the last one's. Writes each pocket's pressure, volume and
//! areas of contact, and fills the holes in the level set that are not pockets.

use crate::sim::error::Result;

use super::layout::{FIRST_POCKET, Tally};
use super::map::{AirMap, FormerAir, MOST_REGIONS};
use super::regions::Enclosed;
use crate::compute::Buffer;
use crate::launch::{Float2, Float4, Int4, arguments, kernels};
use crate::scene::MAX_ITEMS;
use crate::sim::flip::allocator::Allocator;
use crate::sim::flip::boundary::Boundary;
use crate::sim::flip::layout::{Flow, TILE};
use crate::sim::flip::surface::Liquid;
use crate::sim::flip::tiles::{Cells, Pass};
use crate::sim::layout::{Nozzle, Solid, Sum, World};
use crate::sim::solids::Obstacles;

arguments! {
    /// The kernels' `NOZZLE_SITES`: a nozzle that blows air.
    Blower { nozzle: Nozzle, count: u32, sites: [Float4] }
}

kernels! {
    POCKETS in "air/mouths.cl", "air/pockets.cl", "air/areas.cl";
    #[deferred]
    Surface mark_nozzle { world: World, liquid: (Liquid), finest: Int4, slots: [u32], blower: (Blower) }
    #[deferred]
    Surface open_mouths { grid: (Cells), obstacles: (Obstacles), liquid: (Liquid) }
    #[deferred]
    Surface blow { world: World, map: (AirMap), blower: (Blower), tallies: [Tally] }
    #[deferred]
    Surface survey_pockets {
        grid: (Cells), obstacles: (Obstacles), liquid: (Liquid), map: (AirMap), former: (FormerAir),
        enclosed: (Enclosed), apertures: [Float4], transferred: [Float4], tallies: [Tally], drained: [u32],
    }
    #[deferred]
    Surface count_vented { map: (AirMap), former: (FormerAir), tallies: [Tally] }
    #[deferred]
    Surface inherit_air {
        world: World, liquid: (Liquid), map: (AirMap), former: (FormerAir), enclosed: (Enclosed), transferred: [Float4],
        tallies: [Tally],
    }
    #[deferred]
    Surface open_pockets { world: World, flow: Flow, map: (AirMap), solids: [Solid], tallies: [Tally], drained: [u32] }
    #[deferred]
    Pressure close_pockets { world: World, map: (AirMap) }
    Surface fill_holes {
        grid: (Cells), liquid: (Liquid), map: (AirMap), former: (FormerAir), enclosed: (Enclosed),
        transferred: [Float4], pressures: [Float2], trapped: [Float4],
    }
    #[deferred]
    Surface measure_areas {
        grid: (Cells), boundary: (Boundary), map: (AirMap), enclosed: (Enclosed), fields: [f32], areas: [Sum],
    }
}

/// The grid after its level set has been built.
#[derive(Clone, Copy)]
pub struct WetGrid<'a> {
    pub pass: Pass<'a>,
    pub boundary: Boundary<'a>,
    pub liquid: Liquid<'a>,
    pub transferred: &'a Buffer<Float4>,
    /// The pressures that the particles carried to the grid.
    pub pressures: &'a Buffer<Float2>,
}

fn blowers<'a>(pass: &Pass<'a>) -> impl Iterator<Item = Blower<'a>> {
    let environment = pass.step.environment;
    let has_air = environment.air_pressure() > 0.0;
    let jets = environment.sources.blowing(environment.clock.time(), pass.step.dt);
    jets.filter(move |_| has_air).map(|jet| Blower {
        nozzle: jet.nozzle,
        count: jet.count as u32,
        sites: jet.sites,
    })
}

/// Makes the cells of drains and of air nozzles dry.
pub fn open_all_mouths(&WetGrid { pass, liquid, .. }: &WetGrid) -> Result<()> {
    let Pass { step, grid, finest, slots, .. } = pass;
    for blower in blowers(&pass) {
        let launch = mark_nozzle { world: step.world, liquid, finest, slots, blower };
        step.launcher.run(blower.count as usize, launch)?;
    }
    if step.world.drains > 0 || blowers(&pass).next().is_some() {
        pass.run(open_mouths { grid, obstacles: step.environment.solids.arguments(), liquid })?;
    }
    Ok(())
}

pub struct Pockets {
    pub tallies: Buffer<Tally>,
    /// It grows with the number of pockets.
    pub areas: Buffer<Sum>,
    /// The pocket that each drain is in.
    drained: Buffer<u32>,
}

impl Pockets {
    pub fn new(allocator: &mut Allocator) -> Result<Self> {
        Ok(Self {
            tallies: allocator.exactly(MOST_REGIONS)?,
            areas: allocator.exactly(0)?,
            drained: allocator.exactly(MAX_ITEMS)?,
        })
    }

    /// Sets up the pockets for the pressure solve, and fills the holes. Call it once the regions
    /// are found, if any is enclosed.
    pub fn begin_step(
        &mut self,
        &WetGrid { pass, boundary, liquid, transferred, pressures }: &WetGrid,
        (map, former): (AirMap, FormerAir),
        enclosed: Enclosed,
        trapped: &Buffer<Float4>,
    ) -> Result<()> {
        let (Self { tallies, areas, drained }, Pass { step, grid, .. }) = (self, pass);
        let (tallies, drained) = (&*tallies, &*drained);
        let (launcher, world) = (step.launcher, step.world);
        let obstacles @ Obstacles { solids, fields, .. } = step.environment.solids.arguments();
        let (tiles, count) = (enclosed.count as usize, (map.air.regions - FIRST_POCKET) as usize);
        if count > 0 {
            launcher.queue.clear(tallies)?;
            if world.drains > 0 {
                launcher.queue.clear(drained)?;
            }
            let survey = survey_pockets {
                grid,
                obstacles,
                liquid,
                map,
                former,
                enclosed,
                apertures: boundary.apertures,
                transferred,
                tallies,
                drained,
            };
            launcher.run(tiles * TILE, survey)?;
            launcher.run(trapped.len(), count_vented { map, former, tallies })?;
            let inherit =
                inherit_air { world, liquid, map, former, enclosed, transferred, tallies };
            launcher.run(tiles * TILE, inherit)?;
            for blower in blowers(&pass) {
                launcher.run(blower.count as usize, blow { world, map, blower, tallies })?;
            }
            let flow = liquid.flow;
            launcher.run(count, open_pockets { world, flow, map, solids, tallies, drained })?;
        }
        let fill =
            fill_holes { grid, liquid, map, former, enclosed, transferred, pressures, trapped };
        launcher.run(tiles, fill)?;
        if count > 0 && (world.solids > 0 || world.keeps_ledger != 0) {
            let sums = map.air.regions as usize * (6 + world.solids as usize) * 6;
            if areas.len() < sums {
                *areas = Buffer::new(launcher.queue.context(), sums.next_power_of_two())?;
            }
            launcher.queue.clear(areas)?;
            let measure = measure_areas { grid, boundary, map, enclosed, fields, areas };
            launcher.run(tiles * TILE, measure)?;
        }
        Ok(())
    }

    /// Updates each pocket's pressure and volume, after the pressure solve.
    pub fn end_step(pass: &Pass, map: AirMap) -> Result<()> {
        let world = pass.step.world;
        match map.air.regions.saturating_sub(FIRST_POCKET) {
            0 => Ok(()),
            count => Ok(pass.step.launcher.run(count as usize, close_pockets { world, map })?),
        }
    }
}
