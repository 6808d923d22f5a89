//! The coarse levels of the multigrid preconditioner's V-cycle.
//!
//! Reads the finest level's matrix and residual. Writes the coarse levels' matrices, residuals and
//! solutions. The last sweep on the finest level is part of the kernel `precondition`.

use crate::sim::error::Result;

use super::layout::TILE;
use super::tiles::Pass;
use crate::compute::Buffer;
use crate::launch::{Float2, Float4, arguments, kernels};

arguments! {
    /// The kernels' `LEVEL`: a range of cells, or a range of levels for the kernels that take
    /// several.
    Level { first: u32, end: u32, links: [u32], matrix: [Float4] }
}

kernels! {
    MULTIGRID in "flip/multigrid.cl";
    Pressure coarsen { level: (Level) }
    Pressure restrict_residual { level: (Level), residual: [Float2] }
    Pressure prolong { level: (Level), residual: [Float2], solution: [Float2] }
    Pressure coarsen_small_levels { levels: (Level), census: [u32] }
    Pressure cycle_small_levels { levels: (Level), census: [u32], residual: [Float2], solution: [Float2] }
}

/// A single work-group handles all the levels that have no more cells than this.
const SMALL_LEVEL_CELLS: usize = 4 * TILE;

pub struct Multigrid<'a> {
    pass: &'a Pass<'a>,
    /// The coarse levels that get launches of their own, the finest first.
    large: Vec<Level<'a>>,
    small: Level<'a>,
}

impl<'a> Multigrid<'a> {
    /// Makes the coarse levels' matrices from the finest.
    pub fn build(pass: &'a Pass<'a>, matrix: &'a Buffer<Float4>) -> Result<Self> {
        let level = |first, end| Level { first, end, links: pass.grid.links, matrix };
        let coarse = (1..pass.level_count()).map(|level| pass.cells_of(level));
        let large = coarse
            .take_while(|cells| cells.len() > SMALL_LEVEL_CELLS)
            .map(|cells| level(cells.start, cells.end));
        let large = Vec::from_iter(large);
        let (small, launcher) =
            (level(large.len() as u32 + 1, pass.level_count() as u32), pass.step.launcher);
        for &level in &large {
            launcher.run(level.cells(), coarsen { level })?;
        }
        launcher.run(1, coarsen_small_levels { levels: small, census: pass.census })?;
        Ok(Self { pass, large, small })
    }

    /// Restricts the finest level's residual down the levels, and prolongs the solution back up to
    /// the second finest.
    pub fn v_cycle(&self, residual: &Buffer<Float2>, solution: &Buffer<Float2>) -> Result<()> {
        let (launcher, census) = (self.pass.step.launcher, self.pass.census);
        for &level in &self.large {
            launcher.run(level.cells(), restrict_residual { level, residual })?;
        }
        launcher.run(1, cycle_small_levels { levels: self.small, census, residual, solution })?;
        Ok(self.large.iter().rev().try_for_each(|&level| {
            launcher.run(level.cells(), prolong { level, residual, solution })
        })?)
    }
}

impl Level<'_> {
    fn cells(&self) -> usize {
        (self.end - self.first) as usize
    }
}
