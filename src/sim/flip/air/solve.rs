//! The pockets' equations in the pressure solve.
//!
//! Reads the pockets' contacts with the liquid and the solids. Writes their vectors of conjugate
//! gradients, and adds to the cells' residuals and to the impulses on solids.

use crate::sim::error::Result;

use super::layout::Tally;
use super::map::AirMap;
use super::tracker::PocketCoupling;
use crate::compute::Buffer;
use crate::launch::{Float2, Float4, Launch, arguments, kernels};
use crate::sim::flip::boundary::{Boundary, Pushed};
use crate::sim::flip::tiles::{Cells, Pass};
use crate::sim::layout::{Sum, World};

arguments! {
    /// The kernels' `CONTACTS`: where the liquid's cells touch the pockets.
    Contacts { tallies: [Tally], touching: [u32], contacts: [Float2] }
}

kernels! {
    SOLVE in "air/solve.cl";
    #[deferred]
    Pressure push_with_pockets { world: World, boundary: (Boundary), map: (AirMap), areas: [Sum], pushed: (Pushed) }
    #[deferred]
    Pressure assemble_pockets {
        world: World, boundary: (Boundary), map: (AirMap), tallies: [Tally], areas: [Sum], trial: [Sum],
    }
    #[deferred]
    Pressure share_residuals { grid: (Cells), map: (AirMap), contacts: (Contacts), residual: [Float2] }
    #[deferred]
    Pressure turn_pockets {
        world: World, boundary: (Boundary), map: (AirMap), tallies: [Tally], areas: [Sum], iteration: u32,
        products: [Float4], curvature_shares: [Float4], trial: [Sum],
    }
}

/// Launches the pockets' kernels, or nothing if there is no pocket.
pub struct PocketSolve<'a> {
    pub pass: &'a Pass<'a>,
    pub boundary: Boundary<'a>,
    pub air: PocketCoupling<'a>,
}

impl PocketSolve<'_> {
    fn run(&self, items: usize, launch: impl Launch) -> Result<()> {
        if self.air.pockets() > 0 {
            Ok(self.pass.step.launcher.run(items, launch)?)
        } else {
            Ok(())
        }
    }

    /// Applies the pockets' present pressures to the solids and the tank.
    pub fn push(&self, pushed: Pushed) -> Result<()> {
        let Self { pass, boundary, air: PocketCoupling { map, areas, .. } } = *self;
        let world = pass.step.world;
        self.run(self.air.pockets(), push_with_pockets { world, boundary, map, areas, pushed })
    }

    /// Assembles the pockets' equations, after those of the cells. `trial` has the first guess's
    /// impulses on the bodies.
    pub fn assemble(
        &self,
        contacts: Contacts,
        trial: &Buffer<Sum>,
        residual: &Buffer<Float2>,
    ) -> Result<()> {
        let Self { pass, boundary, air: PocketCoupling { map, tallies, areas } } = *self;
        let (world, grid) = (pass.step.world, pass.grid);
        let launch = assemble_pockets { world, boundary, map, tallies, areas, trial };
        self.run(self.air.pockets(), launch)?;
        self.run(pass.cells_of(0).len(), share_residuals { grid, map, contacts, residual })
    }

    /// Finds the pockets' next search direction, after that of the cells.
    pub fn next_direction(
        &self,
        iteration: u32,
        [products, curvature_shares]: [&Buffer<Float4>; 2],
        trial: &Buffer<Sum>,
    ) -> Result<()> {
        let Self { pass, boundary, air: PocketCoupling { map, tallies, areas } } = *self;
        let launch = turn_pockets {
            world: pass.step.world,
            boundary,
            map,
            tallies,
            areas,
            iteration,
            products,
            curvature_shares,
            trial,
        };
        self.run(1, launch)
    }
}
