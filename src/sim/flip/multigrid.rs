//! The coarse levels of the preconditioner. The finest level's last sweep is part of `precondition`.

use crate::sim::error::Result;

use super::layout::TILE;
use super::tiles::Pass;
use crate::compute::Buffer;
use crate::launch::{Float2, Float4, arguments, kernels};

arguments! {
    /// `LEVEL`: a range of cells, or of levels for the kernels that take several.
    Level { first: u32, end: u32, links: [u32], matrix: [Float4] }
}

kernels! {
    MULTIGRID in "flip/multigrid.cl";
    Pressure coarsen { level: (Level) }
    Pressure restrict_residual { level: (Level), residual: [Float2] }
    Pressure prolong { level: (Level), residual: [Float2], solution: [Float2] }
    Pressure coarsen_small_levels { levels: (Level), level_slots: [u32] }
    Pressure cycle_small_levels { levels: (Level), level_slots: [u32], residual: [Float2], solution: [Float2] }
}

/// One group takes all the levels with no more cells than this.
const SMALL: usize = 4 * TILE;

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
            .take_while(|cells| cells.len() > SMALL)
            .map(|cells| level(cells.start, cells.end));
        let large = Vec::from_iter(large);
        let (small, launcher) =
            (level(large.len() as u32 + 1, pass.level_count() as u32), pass.step.launcher);
        for &level in &large {
            launcher.run(level.cells(), coarsen { level })?;
        }
        launcher
            .run(1, coarsen_small_levels { levels: small, level_slots: pass.device_level_slots })?;
        Ok(Self { pass, large, small })
    }

    /// From the finest level's residual to the solution on the next.
    pub fn cycle(&self, residual: &Buffer<Float2>, solution: &Buffer<Float2>) -> Result<()> {
        let (launcher, level_slots) = (self.pass.step.launcher, self.pass.device_level_slots);
        for &level in &self.large {
            launcher.run(level.cells(), restrict_residual { level, residual })?;
        }
        launcher
            .run(1, cycle_small_levels { levels: self.small, level_slots, residual, solution })?;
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
