//! Restores the vorticity that a coarse grid loses, by a negative viscosity.
//!
//! Reads the faces' velocities, and writes them to `driven` with that force added.

use crate::sim::error::Result;

use super::allocator::Allocator;
use super::layout::CELL;
use super::pressure::Problem;
use super::tiles::Cells;
use crate::compute::Buffer;
use crate::launch::{Float4, kernels};

kernels! {
    VORTICITY in "flip/vorticity.cl";
    #[deferred]
    Forces measure_swirl { grid: (Cells), most: f32, level_set: [f32], transferred: [Float4], curls: [Float4] }
    #[deferred]
    Forces restore_swirl { grid: (Cells), viscosity: f32, curls: [Float4], transferred: [Float4], driven: [Float4] }
}

/// The negative viscosity at the full setting, as a multiple of h √(g h).
const MAX_VISCOSITY: f64 = 0.8;
/// Its stress stops growing at this vorticity, as a multiple of √(g / h). Strong eddies would
/// otherwise feed themselves, and outlive their cause.
const MAX_VORTICITY: f64 = 0.035;

pub struct Vorticity {
    curls: Buffer<Float4>,
    pub driven: Buffer<Float4>,
}

impl Vorticity {
    pub fn new(allocator: &mut Allocator) -> Result<Self> {
        Ok(Self { curls: allocator.cells()?, driven: allocator.cells()? })
    }

    pub fn restore(&self, problem: &Problem) -> Result<()> {
        let (Problem { pass, liquid, driven: transferred, .. }, Self { curls, driven }) =
            (*problem, self);
        let (grid, environment) = (pass.grid, pass.step.environment);
        let fall_speed = (environment.strongest_acceleration() * f64::from(CELL)).sqrt();
        let viscosity =
            (environment.scene.solver.vorticity * MAX_VISCOSITY * f64::from(CELL) * fall_speed)
                as f32;
        let most = (MAX_VORTICITY * fall_speed / f64::from(CELL)) as f32;
        pass.run(measure_swirl { grid, most, level_set: liquid.level_set, transferred, curls })?;
        pass.run(restore_swirl { grid, viscosity, curls, transferred, driven })
    }
}
