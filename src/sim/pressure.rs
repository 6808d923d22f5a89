//! The host's side of DFSPH's density solve: how many iterations to enqueue, and their weights.
//!
//! A few iterations reach only a few particles deep, so to long waves the water is elastic, with a
//! speed of sound in proportion to the iterations a second. If that rate jumped about from step to
//! step, it would drive those waves and the pressure would flicker. So it is held steady, as the
//! *effort*, and follows the load slowly. More iterations are added only to meet the tolerance.

use anyhow::Result;

use super::layout::{Iteration, MOST_ITERATIONS, Status, World};
use super::simulation::Simulation;
use crate::compute::{Argument, Value};

const FEWEST_PLANNED: f64 = 2.0;
const MOST_PLANNED: f64 = 64.0;
/// A bound on the eigenvalues of the pressure system over its diagonal. A lattice reaches 2.7.
const SPECTRAL_BOUND: f64 = 3.1;
/// The share of its compression that a step sets out to undo. At 1, sound would not be damped.
const RECOVERY: f64 = 0.75;
/// The effort aims at this share of the tolerance, which leaves room for the unexpected.
const AIM: f64 = 0.85;
/// How much of a step's need for more iterations the effort takes on, as an exponent.
const LEARNING: f64 = 0.2;
/// The time in which a compression that an edit left behind fades, in seconds.
const ALLOWANCE_FADE: f64 = 0.1;

/// The weights of the residual and of the last change in iteration `k`. They make Chebyshev
/// polynomials of the fourth kind (Lottes 2023), which damp every mode wherever they are cut short.
fn weights(k: u32) -> (f64, f64) {
    let k = f64::from(k);
    ((8.0 * k + 4.0) / (2.0 * k + 3.0) / SPECTRAL_BOUND, (2.0 * k - 1.0) / (2.0 * k + 3.0))
}

/// The effort that still water needs, from √(p/ρ) at its bottom.
pub fn first_effort(load_pace: f64, tolerance: f64) -> f64 {
    load_pace / tolerance.sqrt()
}

impl Simulation {
    /// Iterates until the device finds the mean compression within the tolerance.
    pub(super) fn solve_pressure(&mut self, world: &World, dt: f64) -> Result<Status> {
        let tolerance = self.setup.scene.solver.tolerance.max(self.progress.allowance) as f32;
        // Stiffness goes with the recovery and with (n + ½)², so the one makes up for rounding the other.
        let effort = (self.progress.effort * dt).clamp(FEWEST_PLANNED + 0.5, MOST_PLANNED);
        let planned = (effort - 0.5).ceil() as u32;
        let leniency = self.setup.scene.solver.tolerance / f64::from(tolerance);
        let recovery = (RECOVERY * leniency * (effort / (f64::from(planned) + 0.5)).powi(2)) as f32;
        let most = (3 * planned + 24).min(MOST_ITERATIONS as u32);

        let (b, kernels) = (&self.buffers, &self.kernels);
        let (push, motions) = (&b.position, &b.scratch);
        self.each_particle(
            &kernels.begin_iterations,
            &[&b.status, &b.old_position, &b.velocity, push, motions, &b.pressure, &b.residuals],
        )?;
        let mut batch = 0..planned;
        let status = loop {
            for number in batch.clone() {
                let (gain, momentum) = weights(number);
                let (gain, momentum) = ((gain / (dt * dt)) as f32, momentum as f32);
                let may_be_last = number + 1 >= planned;
                let iteration = Value(Iteration {
                    number,
                    may_stop: (number >= planned).into(),
                    may_be_last: may_be_last.into(),
                    tolerance,
                    recovery,
                    gain,
                    momentum,
                });

                let correction: [&dyn Argument; 6] =
                    [&iteration, motions, &b.crowding, &b.pressure, push, &b.residuals];
                if may_be_last {
                    self.wall_pass(&kernels.correct_and_measure, world, &correction)?;
                } else {
                    self.wall_pass(&kernels.correct_pressure, world, &correction[..5])?;
                }
                self.wall_pass(
                    &kernels.apply_pressure,
                    world,
                    &[&iteration, push, &b.residuals, &b.pressure, motions, &b.velocity],
                )?;
            }
            let status = self.read_status()?;
            if status.residual <= tolerance || batch.end == most {
                break status;
            }
            batch = batch.end..(batch.end + (batch.end / 2).max(2)).min(most);
        };

        let shortfall = f64::from(status.iterations) / f64::from(planned);
        let strain = (f64::from(status.residual / tolerance) / AIM - 1.0).min(1.0);
        let drift = (self.adaptation(dt) * strain).exp();
        let learnt = effort / dt * shortfall.powf(LEARNING) * drift;
        // A short step has the fewest iterations whatever the effort, which is no reason to raise it.
        self.progress.effort =
            if shortfall > 1.0 || strain > 0.0 { learnt } else { learnt.min(self.progress.effort) };
        self.progress.allowance *= (-dt / ALLOWANCE_FADE).exp();
        Ok(status)
    }

    /// How far a step moves the values that follow the load. The fluid's own collapse sets the
    /// rate: it is fast enough to follow the flow, and far slower than sound.
    pub(super) fn adaptation(&self, dt: f64) -> f64 {
        (dt * self.strongest_acceleration() / self.progress.load_pace.max(1e-9)).clamp(0.001, 0.05)
    }
}
