//! The implicit viscosity solve for a thick liquid, by Chebyshev iteration.
//!
//! Reads the samples of a first pressure solve. Writes the velocities that the second solve starts
//! from, and the viscous drag on solids.

use crate::sim::error::Result;

use super::boundary::{Boundary, Pushed};
use super::layout::{BULK_VISCOSITY, CELL};
use super::pressure::Problem;
use super::surface::Liquid;
use super::tiles::{Allocator, Cells};
use crate::compute::Buffer;
use crate::launch::{Float4, arguments, kernels};
use crate::sim::environment::Environment;
use crate::sim::layout::Nozzle;

arguments! {
    /// The kernels' `VISCOUS`: the coefficients of the viscous system.
    Viscous { masses: [Float4], normals: [Float4], shears: [Float4], drags: [Float4], targets: [Float4] }
}

kernels! {
    VISCOSITY in "flip/viscosity.cl";
    #[deferred]
    Forces weigh_faces {
        grid: (Cells), boundary: (Boundary), liquid: (Liquid), samples: [Float4], masses: [Float4], guess: [Float4],
    }
    #[deferred]
    Forces weigh_stresses { grid: (Cells), boundary: (Boundary), liquid: (Liquid), viscous: (Viscous), guess: [Float4] }
    #[deferred]
    Forces hold_in_nozzle { grid: (Cells), viscous: (Viscous), nozzle: Nozzle }
    #[deferred]
    Forces relax_stresses { grid: (Cells), viscous: (Viscous), gain: f32, momentum: f32, current: [Float4], next: [Float4] }
    #[deferred]
    Forces drive_by_stresses {
        grid: (Cells), masses: [Float4], samples: [Float4], relaxed: [Float4], undriven: [Float4], driven: [Float4],
    }
    #[deferred]
    Forces drag_solids {
        grid: (Cells), boundary: (Boundary), liquid: (Liquid), masses: [Float4], relaxed: [Float4], pushed: (Pushed),
    }
}

/// The number of sweeps grows as the square root of the diffusion number, so above this a shorter
/// step is as cheap.
pub const MAX_DIFFUSION_NUMBER: f64 = 100.0;
/// Below this diffusion number, viscosity is left to the particles' smoothing.
pub const THIN_LIMIT: f64 = 0.02;
/// A bound on the stress operator's eigenvalues at a diffusion number of 1, by Gershgorin's
/// theorem.
const SPECTRAL_BOUND: f64 = 24.0 + 12.0 * BULK_VISCOSITY as f64;
/// The fraction of the initial error that the solve may leave.
const TOLERANCE: f64 = 0.005;
const MAX_SWEEPS: f64 = 400.0;

/// The diffusion number ν dt / h² of the most viscous liquid.
pub fn diffusion_number(environment: &Environment, dt: f64) -> f64 {
    let kinematic = environment.materials.most(|material| material.viscosity / material.density);
    kinematic * dt / (f64::from(CELL) * environment.units.length).powi(2)
}

pub struct Viscosity {
    coefficients: [Buffer<Float4>; 5],
    /// The sweeps alternate between these, and the result ends in the first.
    iterates: [Buffer<Float4>; 2],
    pub driven: Buffer<Float4>,
}

impl Viscosity {
    pub fn new(allocator: &mut Allocator) -> Result<Self> {
        let mut cells = || allocator.cells();
        let coefficients = [cells()?, cells()?, cells()?, cells()?, cells()?];
        Ok(Self { coefficients, iterates: [cells()?, cells()?], driven: cells()? })
    }

    /// The eigenvalues lie between 1 and a known bound, so the number of sweeps is known in
    /// advance.
    pub fn solve(
        &self,
        problem: &Problem,
        samples: &Buffer<Float4>,
        free_slots: usize,
    ) -> Result<()> {
        let (Problem { pass, liquid, .. }, boundary) = (*problem, present_boundary(problem));
        let [masses, normals, shears, drags, targets] = &self.coefficients;
        let (grid, viscous) = (pass.grid, Viscous { masses, normals, shears, drags, targets });
        let radius = 0.5 * SPECTRAL_BOUND * diffusion_number(pass.step.environment, pass.step.kick);
        let (middle, guess) = (1.0 + radius, &self.iterates[0]);
        let sweeps = (TOLERANCE.recip().acosh() / (middle / radius).acosh()).ceil().min(MAX_SWEEPS);

        pass.run(weigh_faces { grid, boundary, liquid, samples, masses, guess })?;
        pass.run(weigh_stresses { grid, boundary, liquid, viscous, guess })?;
        let environment = pass.step.environment;
        for jet in environment.sources.running(environment.clock.time(), pass.step.dt, free_slots) {
            pass.run(hold_in_nozzle { grid, viscous, nozzle: jet.nozzle })?;
        }
        let mut ratio = radius / middle;
        for sweep in 0..(sweeps as usize).next_multiple_of(2) {
            let (mut gain, mut momentum) = (1.0 / middle, 0.0);
            if sweep > 0 {
                let next = 1.0 / (2.0 * middle / radius - ratio);
                (gain, momentum, ratio) = (2.0 * next / radius, next * ratio, next);
            }
            let [current, next] = [0, 1].map(|turn| &self.iterates[(sweep + turn) % 2]);
            pass.run(relax_stresses {
                grid,
                viscous,
                gain: gain as f32,
                momentum: momentum as f32,
                current,
                next,
            })?;
        }
        let (undriven, driven) = (problem.driven, &self.driven);
        pass.run(drive_by_stresses { grid, masses, samples, relaxed: guess, undriven, driven })
    }

    pub fn drag(&self, problem: &Problem, pushed: Pushed) -> Result<()> {
        let (Problem { pass, liquid, .. }, boundary) = (*problem, present_boundary(problem));
        let (masses, relaxed) = (&self.coefficients[0], &self.iterates[0]);
        pass.run(drag_solids { grid: pass.grid, boundary, liquid, masses, relaxed, pushed })
    }
}

/// The boundary with the bodies' present velocities. A predicted velocity includes gravity but no
/// buoyancy, and would drag the liquid down.
fn present_boundary<'a>(problem: &Problem<'a>) -> Boundary<'a> {
    Boundary { solids: problem.pass.step.environment.solids.arguments().solids, ..problem.boundary }
}
