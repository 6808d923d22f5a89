//! Walls and solids on the grid. Reads the solids, and writes how much of each face is open.

use anyhow::Result;

use super::layout::{Cut, NO_SOLID};
use super::tiles::{Allocator, Cells, Pass};
use crate::compute::Buffer;
use crate::launch::{Float4, arguments, kernels};
use crate::sim::configuration::Features;
use crate::sim::layout::{Solid, Sum};
use crate::sim::solver::Step;

arguments! {
    /// `BOUNDARY`.
    Boundary { solids: [Solid], impulses: [Sum], apertures: [Float4], cuts: [Cut] }
    /// `PUSHED`: where pushes on solids are added up.
    Pushed { probed: i32, scale: f32, sums: [Sum] }
}

kernels! {
    CUT_CELLS in "flip/cut_cells.cl";
    Surface cut_cells { grid: (Cells), boundary: (Boundary), fields: [f32] }
}

impl<'a> Pushed<'a> {
    /// Six sums for each solid.
    pub fn bodies(sums: &'a Buffer<Sum>) -> Self {
        Self { probed: NO_SOLID, scale: 1.0, sums }
    }
}

pub struct CutCells {
    /// The solids, with the velocities that bodies would reach without the fluid.
    foreseen: Buffer<Solid>,
    apertures: Buffer<Float4>,
    cuts: Buffer<Cut>,
}

impl CutCells {
    pub fn new(allocator: &mut Allocator, features: Features, solids: usize) -> Result<Self> {
        Ok(Self {
            foreseen: allocator.exactly(solids)?,
            apertures: allocator.cells()?,
            cuts: allocator.cells_if(features.solids)?,
        })
    }

    pub fn cut(&self, pass: &Pass) -> Result<()> {
        let Step { launcher, environment, dt, .. } = pass.step;
        if environment.features.bodies {
            let foreseen =
                environment.solids.foresee(&environment.scene, &environment.tank_motion(), dt);
            launcher.queue.write(&self.foreseen, 0, &foreseen)?;
        }
        let fields = environment.solids.arguments().fields;
        pass.run(cut_cells { grid: pass.grid, boundary: self.arguments(pass.step), fields })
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
        }
    }
}
