//! Conducts heat and diffuses salt between the particles, the solids and the air.
//!
//! Reads the sorted particles and the level set, and updates the particles' `heat`.

use super::allocator::Allocator;
use super::boundary::Boundary;
use super::layout::{CELL, Reservoir};
use super::pressure::Problem;
use super::surface::Liquid;
use super::tiles::Cells;
use crate::compute::Buffer;
use crate::launch::{Float4, arguments, kernels};
use crate::scene::{Material, ROOM_TEMPERATURE};
use crate::sim::environment::Environment;
use crate::sim::error::Result;
use crate::sim::layout::Substance;
use crate::sim::particles::Particles;

arguments! {
    /// The kernels' `HEATED`: the particles, and the sums of each cell's.
    Heated { substances: [Substance], cell_start: [u32], position: [Float4], heat: [Float4], reservoirs: [Reservoir] }
}

kernels! {
    HEAT in "flip/heat.cl";
    #[deferred]
    Forces gather_heat {
        grid: (Cells), boundary: (Boundary), liquid: (Liquid), heated: (Heated), fields: [f32], velocity: [Float4],
        air: Float4, levels: [Float4],
    }
    #[deferred]
    Forces conduct {
        grid: (Cells), boundary: (Boundary), liquid: (Liquid), reservoirs: [Reservoir], dt: f32, levels: [Float4],
        next: [Float4],
    }
    #[deferred]
    Forces spread_heat { grid: (Cells), boundary: (Boundary), heated: (Heated), levels: [Float4] }
}

/// The diffusion number of one explicit sweep. It is stable even in a cell that has only five particles.
const SWEEP_DIFFUSION_NUMBER: f64 = 0.08;
/// Beyond so many sweeps, the time step is shortened.
const MOST_SWEEPS: f64 = 64.0;

/// The longest sweep, in seconds.
fn longest_sweep(environment: &Environment) -> f64 {
    let diffusivity = |it: &Material| {
        (it.conductivity / (it.density * it.heat_capacity)).max(it.salt_diffusivity)
    };
    SWEEP_DIFFUSION_NUMBER * (f64::from(CELL) * environment.units.length).powi(2)
        / environment.materials.most(diffusivity)
}

/// The longest time step, in seconds.
pub fn longest_step(environment: &Environment) -> f64 {
    if environment.features.heat { MOST_SWEEPS * longest_sweep(environment) } else { f64::INFINITY }
}

pub struct Conduction {
    reservoirs: Buffer<Reservoir>,
    /// The sweeps alternate between these.
    levels: [Buffer<Float4>; 2],
}

impl Conduction {
    pub fn new(allocator: &mut Allocator) -> Result<Self> {
        Ok(Self {
            reservoirs: allocator.cells()?,
            levels: [allocator.cells()?, allocator.cells()?],
        })
    }

    pub fn run(
        &self,
        &Problem { pass, boundary, liquid, .. }: &Problem,
        particles: &Particles,
    ) -> Result<()> {
        let (environment, grid, reservoirs) = (pass.step.environment, pass.grid, &self.reservoirs);
        let heated = Heated {
            substances: &environment.materials.substances,
            cell_start: pass.cell_start,
            position: &particles.fields.position,
            heat: &particles.fields.heat,
            reservoirs,
        };
        let (air, units) = (environment.scene.world.air, environment.units);
        let air = [
            air.temperature - ROOM_TEMPERATURE,
            air.heat_transfer,
            units.length / units.conductivity(),
            0.0,
        ];
        pass.run(gather_heat {
            grid,
            boundary,
            liquid,
            heated,
            fields: environment.solids.arguments().fields,
            velocity: &particles.fields.velocity,
            air: Float4(air.map(|value| value as f32)),
            levels: &self.levels[0],
        })?;
        // A fixed time step may be too long for them. The kernel then conducts as fast as is stable.
        let sweeps = (pass.step.dt / longest_sweep(environment))
            .ceil()
            .clamp(1.0, 16.0 * MOST_SWEEPS) as usize;
        let dt = (pass.step.dt / sweeps as f64) as f32;
        for sweep in 0..sweeps {
            let [levels, next] = [0, 1].map(|turn| &self.levels[(sweep + turn) % 2]);
            pass.run(conduct { grid, boundary, liquid, reservoirs, dt, levels, next })?;
        }
        pass.run(spread_heat { grid, boundary, heated, levels: &self.levels[sweeps % 2] })
    }
}
