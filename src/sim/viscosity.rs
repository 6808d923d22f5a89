//! Choosing between explicit and implicit viscosity, and the sweeps of the implicit solve.

use anyhow::Result;

use super::layout::World;
use super::simulation::Simulation;

/// The sweeps grow with the root of the stiffness, so past this a shorter step is as cheap.
pub const MOST_STIFFNESS: f64 = 400.0;
/// Below this an explicit step is accurate as well as stable.
const THIN: f64 = 0.25;
/// The diagonal of the particles' Laplacian, with some room for disorder.
const LAPLACIAN_DIAGONAL: f64 = 5.0;
/// How much of its error the solve may leave.
const ACCURACY: f64 = 0.005;
const MOST_SWEEPS: f64 = 200.0;

impl Simulation {
    /// How strongly the neighbours' velocities bind a particle's own, over a step.
    pub(super) fn viscous_stiffness(&self, dt: f64) -> f64 {
        let kinematic = self.setup.most(|material| material.viscosity / material.density);
        LAPLACIAN_DIAGONAL * kinematic * dt / self.spacing().powi(2)
    }

    /// Whether the density pass can apply viscosity on its way. It knows one liquid, and no bodies.
    pub(super) fn is_thin(&self, dt: f64) -> bool {
        !self.setup.features.mixture
            && !self.setup.features.bodies
            && self.viscous_stiffness(dt) < THIN
    }

    /// The bound on the spectrum gives the number of sweeps beforehand, so nothing is read back.
    pub(super) fn solve_viscosity(&mut self, world: &World, dt: f64) -> Result<()> {
        let stiffness = self.viscous_stiffness(dt);
        let radius = stiffness / (1.0 + stiffness);
        let sweeps = (ACCURACY.recip().acosh() / radius.recip().acosh())
            .ceil()
            .clamp(1.0, MOST_SWEEPS) as usize;

        let b = &self.buffers;
        // The pushes have been applied, so their buffer is free too.
        let iterate = |sweep: usize| match sweep {
            0 => &b.velocity,
            odd if odd % 2 == 1 => &b.scratch,
            _ => &b.position,
        };
        let mut extrapolation = 1.0;
        for sweep in 0..sweeps {
            extrapolation = match sweep {
                0 => 1.0,
                1 => 1.0 / (1.0 - radius * radius / 2.0),
                _ => 1.0 / (1.0 - radius * radius * extrapolation / 4.0),
            };
            let (weight, is_last) = (extrapolation as f32, u32::from(sweep + 1 == sweeps));
            let (earlier, current, next) =
                (iterate(sweep.saturating_sub(1)), iterate(sweep), iterate(sweep + 1));
            let arguments = [
                &weight as _,
                &is_last as _,
                &b.velocity as _,
                current as _,
                earlier as _,
                next as _,
            ];
            self.wall_pass(&self.kernels.relax_viscosity, world, &arguments)?;
        }
        let b = &mut self.buffers;
        std::mem::swap(
            &mut b.velocity,
            if sweeps % 2 == 1 { &mut b.scratch } else { &mut b.position },
        );
        Ok(())
    }
}
