//! The host's side of DFSPH's density solve: how many iterations to enqueue, and their weights.

use anyhow::Result;

use super::layout::{Iteration, Status, World};
use super::simulation::Simulation;
use crate::compute::Value;

pub const MOST_ITERATIONS: usize = 256;
pub const FEWEST_ITERATIONS: u32 = 2;
/// A bound on the eigenvalues of the pressure system over its diagonal. A lattice reaches 2.8.
const SPECTRAL_BOUND: f64 = 3.4;
/// The time in which a compression that an edit left behind fades, in seconds.
const ALLOWANCE_FADE: f64 = 0.1;

/// The weights of the residual and of the last change in iteration `k`. They make Chebyshev
/// polynomials of the fourth kind (Lottes 2023), which damp every mode whenever they are cut short.
pub fn weights(k: u32) -> (f64, f64) {
    let k = f64::from(k);
    ((8.0 * k + 4.0) / (2.0 * k + 3.0) / SPECTRAL_BOUND, (2.0 * k - 1.0) / (2.0 * k + 3.0))
}

impl Simulation {
    /// Iterates until the device finds the mean compression within the tolerance.
    pub(super) fn solve_pressure(&mut self, world: &World, dt: f64) -> Result<Status> {
        let tolerance = self.setup.scene.solver.tolerance.max(self.progress.allowance) as f32;
        let least = self.progress.least_iterations.clamp(FEWEST_ITERATIONS, MOST_ITERATIONS as u32);
        let (b, kernels) = (&self.buffers, &self.kernels);
        self.queue.clear(&b.residuals)?;

        let mut batch = 0..least;
        let status = loop {
            for number in batch.clone() {
                let (gain, momentum) = weights(number);
                let (gain, momentum) = ((gain / (dt * dt)) as f32, momentum as f32);
                let may_stop = (number >= least).into();
                let iteration = Value(Iteration { number, may_stop, tolerance, gain, momentum });
                let push = &b.position;
                self.wall_pass(
                    &kernels.correct_pressure,
                    world,
                    &[&iteration, &b.velocity, &b.crowding, push, &b.residuals],
                )?;
                self.wall_pass(
                    &kernels.apply_pressure,
                    world,
                    &[&iteration, push, &b.residuals, &b.velocity],
                )?;
            }
            let status = self.read_status(world)?;
            if status.residual <= tolerance || batch.end as usize == MOST_ITERATIONS {
                break status;
            }
            batch = batch.end..(batch.end + (batch.end / 2).max(2)).min(MOST_ITERATIONS as u32);
        };

        // The water's stiffness goes with n(n + 1), so a count that changed at every step would
        // make the pressure flicker. It only drops when one fewer would still be enough.
        let n = status.iterations;
        let has_spare = status.residual * (n + 1) as f32 <= tolerance * n.saturating_sub(1) as f32;
        self.progress.least_iterations = n.saturating_sub(has_spare.into());
        self.progress.allowance *= (-dt / ALLOWANCE_FADE).exp();
        Ok(status)
    }
}
