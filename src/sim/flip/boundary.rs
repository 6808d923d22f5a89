//! Walls and solids on the grid. Reads the solids and the nozzles, and writes how much of each face
//! is open, and what flows in.

use crate::sim::error::Result;

use super::former_cuts::{Former, FormerCuts};
use super::layout::{Cut, TILE, TO_BODIES};
use super::tiles::{Allocator, Cells, Pass, with_headroom};
use crate::compute::Buffer;
use crate::launch::{Float4, Int4, arguments, kernels};
use crate::sim::layout::{Nozzle, Solid, Sum, World};
use crate::sim::ledger::Cause;
use crate::sim::solver::Step;

arguments! {
    /// `BOUNDARY`.
    Boundary { solids: [Solid], impulses: [Sum], apertures: [Float4], cuts: [Cut], has_inflows: u32, inflows: [Int4] }
    /// `PUSHED`: where pushes on solids are added up.
    Pushed { cause: i32, sums: [Sum] }
}

kernels! {
    CUT_CELLS in "flip/cut_cells.cl", "flip/inflow.cl";
    Surface cut_cells { grid: (Cells), boundary: (Boundary), finest: Int4, former: (Former), fields: [f32] }
    Surface add_inflow {
        world: World, finest: Int4, slots: [u32], level_set: [f32], nozzle: Nozzle, count: u32, sites: [Float4],
        inflows: [Int4],
    }
}

impl<'a> Pushed<'a> {
    /// Six sums for each solid.
    pub fn bodies(sums: &'a Buffer<Sum>) -> Self {
        Self { cause: TO_BODIES, sums }
    }

    /// The ledger's lines for a cause, if it is kept.
    pub fn ledger(step: Step<'a>, cause: Cause) -> Option<Self> {
        let table = &step.environment.ledger;
        table.is_kept.then_some(Self { cause: cause as i32, sums: &table.sums })
    }
}

pub struct CutCells {
    /// The solids, with the velocities that bodies would reach without the fluid.
    foreseen: Buffer<Solid>,
    apertures: Buffer<Float4>,
    /// They grow with the tiles that are near a solid.
    cuts: Buffer<Cut>,
    former: FormerCuts,
    inflows: Buffer<Int4>,
    has_inflows: bool,
}

impl CutCells {
    pub fn new(
        allocator: &mut Allocator,
        solids: usize,
        has_inflows: bool,
        keeps_former: bool,
    ) -> Result<Self> {
        Ok(Self {
            foreseen: allocator.exactly(solids)?,
            apertures: allocator.cells()?,
            cuts: allocator.exactly(0)?,
            former: FormerCuts::new(allocator, keeps_former)?,
            inflows: allocator.cells_if(has_inflows)?,
            has_inflows,
        })
    }

    pub fn cut(&mut self, pass: &Pass) -> Result<()> {
        let Step { launcher, environment, kick, .. } = pass.step;
        if environment.features.bodies {
            let foreseen = environment.solids.foresee(
                &environment.scene.world,
                &environment.tank_motion(),
                kick,
            );
            launcher.queue.write(&self.foreseen, 0, &foreseen)?;
        }
        let fields = environment.solids.arguments().fields;
        if self.former.are_kept() {
            std::mem::swap(&mut self.apertures, &mut self.former.apertures);
            std::mem::swap(&mut self.cuts, &mut self.former.cuts);
        }
        if environment.features.solids && self.cuts.len() < pass.cut_slots * TILE {
            self.cuts =
                Buffer::new(launcher.queue.context(), with_headroom(pass.cut_slots) * TILE)?;
            launcher.queue.clear(&self.cuts)?;
        }
        let (boundary, former) = (self.arguments(pass.step), self.former.arguments(pass));
        pass.run(cut_cells { grid: pass.grid, boundary, finest: pass.finest, former, fields })?;
        if self.former.are_kept() { self.former.note(pass) } else { Ok(()) }
    }

    /// Beyond what the allocator has counted.
    pub fn growing_bytes(&self) -> u64 {
        ((self.cuts.len() + self.former.cuts.len()) * size_of::<Cut>()) as u64
    }

    /// Once it is known which cells are wet. A nozzle runs only if its particles fit the `free_slots`.
    pub fn add_inflows(
        &self,
        pass: &Pass,
        level_set: &Buffer<f32>,
        free_slots: usize,
    ) -> Result<()> {
        let (Pass { step, finest, slots, .. }, inflows) = (*pass, &self.inflows);
        let Step { launcher, environment, world, dt, .. } = step;
        if self.has_inflows {
            launcher.queue.clear(inflows)?;
        }
        let sources = &environment.sources;
        for jet in sources
            .running(environment.clock.time(), dt, free_slots)
            .chain(sources.ends(free_slots))
        {
            let (nozzle, count, sites) = (jet.nozzle, jet.count as u32, jet.sites);
            launcher.run(
                jet.count,
                add_inflow { world, finest, slots, level_set, nozzle, count, sites, inflows },
            )?;
        }
        Ok(())
    }

    pub fn arguments<'a>(&'a self, step: Step<'a>) -> Boundary<'a> {
        let obstacles = step.environment.solids.arguments();
        let solids =
            if step.environment.features.bodies { &self.foreseen } else { obstacles.solids };
        Boundary {
            solids,
            impulses: obstacles.impulses,
            apertures: &self.apertures,
            cuts: &self.cuts,
            has_inflows: self.has_inflows.into(),
            inflows: &self.inflows,
        }
    }
}
