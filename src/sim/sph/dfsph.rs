//! The host's side of DFSPH's density solve: how many iterations to enqueue, and their weights. It
//! reads the densities, and updates the velocities and pressures.
//!
//! A few iterations reach only a few particles deep, so for long waves the water is elastic, with a
//! speed of sound in proportion to the iterations a second. A rate that jumped from step to step
//! would excite those waves, and the pressure would flicker. The rate therefore follows the load
//! slowly, and more iterations are added only to meet the tolerance.

use crate::sim::error::Result;

use super::layout::{Density, Iteration, MOST_ITERATIONS, Status};
use super::neighbours::{Neighbourhood, Pass, Walls};
use crate::compute::{Buffer, Queue};
use crate::launch::{Float4, arguments, kernels};
use crate::sim::environment::Environment;
use crate::sim::layout::Sum;

kernels! {
    DFSPH in "sph/dfsph.cl";
    Pressure begin_iterations {
        status: [Status], position: [Float4], velocity: [Float4], push: [Float4], motions: [Float4],
        pressure: [f32], residuals: [Sum],
    }
    Pressure correct_pressure { around: (Neighbourhood), walls: (Walls), correction: (Correction) }
    Pressure correct_and_measure {
        around: (Neighbourhood), walls: (Walls), correction: (Correction), residuals: [Sum],
    }
    Pressure apply_pressure {
        around: (Neighbourhood), walls: (Walls), iteration: Iteration, push: [Float4],
        residuals: [Sum], pressure: [f32], motions: [Float4], velocity: [Float4],
    }
}

arguments! {
    Correction {
        iteration: Iteration, motions: [Float4], densities: [Density], pressure: [f32], push: [Float4],
    }
}

const MIN_PLANNED: f64 = 2.0;
const MAX_PLANNED: f64 = 64.0;
/// A bound on the eigenvalues of the pressure system over its diagonal. A lattice reaches 2.7.
const SPECTRAL_BOUND: f64 = 3.1;
/// The fraction of the compression that a step aims to remove. At 1, sound would not be damped.
const RECOVERY: f64 = 0.75;
/// The rate aims at this fraction of the tolerance, which leaves a margin for sudden loads.
const TARGET_RESIDUAL: f64 = 0.85;
/// When a step needs more iterations than planned, the rate grows by their ratio to this power.
const RATE_EXPONENT: f64 = 0.2;

/// The weights of the residual and of the last change in iteration `k`. They make Chebyshev
/// polynomials of the fourth kind (Lottes 2023), which damp every mode at whichever iteration the
/// solve stops.
fn chebyshev_weights(k: u32) -> (f64, f64) {
    let k = f64::from(k);
    ((8.0 * k + 4.0) / (2.0 * k + 3.0) / SPECTRAL_BOUND, (2.0 * k - 1.0) / (2.0 * k + 3.0))
}

/// The iterations a second that still water needs, from √(p/ρ) at its bottom.
pub fn initial_rate(pressure_speed: f64, tolerance: f64) -> f64 {
    pressure_speed / tolerance.sqrt()
}

/// The mean compression that a step may leave at present.
pub fn tolerance(environment: &Environment) -> f32 {
    environment.scene.solver.tolerance.max(environment.allowance) as f32
}

pub struct DensitySolve {
    /// The iterations a second that it plans for.
    pub rate: f64,
    residuals: Buffer<Sum>,
}

impl DensitySolve {
    pub fn new(queue: &Queue) -> Result<Self> {
        Ok(Self { rate: 0.0, residuals: Buffer::new(queue.context(), MOST_ITERATIONS)? })
    }

    /// Iterates until the device finds the mean compression within the tolerance. `adaptation` is
    /// how far the step may move the rate.
    pub fn run(
        &mut self,
        pass: &Pass,
        velocity: &Buffer<Float4>,
        adaptation: f64,
    ) -> Result<Status> {
        let Pass { step, particles, around, walls, densities } = *pass;
        let (dt, wanted) = (step.dt, step.environment.scene.solver.tolerance);
        let tolerance = tolerance(step.environment);
        // The stiffness is proportional to the recovery and to (n + ½)², so the recovery
        // compensates for rounding the number of iterations n.
        let ideal = (self.rate * dt).clamp(MIN_PLANNED + 0.5, MAX_PLANNED);
        let planned = (ideal - 0.5).ceil() as u32;
        let tolerance_ratio = wanted / f64::from(tolerance);
        let recovery =
            (RECOVERY * tolerance_ratio * (ideal / (f64::from(planned) + 0.5)).powi(2)) as f32;
        let most = (3 * planned + 24).min(MOST_ITERATIONS as u32);

        let (scratch, residuals) = (&particles.scratch, &self.residuals);
        let (push, motions) = (&*scratch.lend("pushes")?, &*scratch.lend("packed motions")?);
        let pressure = &*scratch.lend("pressures")?;
        let Neighbourhood { status, position, .. } = around;
        pass.run(begin_iterations {
            status,
            position,
            velocity,
            push,
            motions,
            pressure,
            residuals,
        })?;
        let mut batch = 0..planned;
        let status = loop {
            for number in batch.clone() {
                let (gain, momentum) = chebyshev_weights(number);
                let may_be_last = number + 1 >= planned;
                let iteration = Iteration {
                    number,
                    may_stop: (number >= planned).into(),
                    may_be_last: may_be_last.into(),
                    tolerance,
                    recovery,
                    gain: (gain / (dt * dt)) as f32,
                    momentum: momentum as f32,
                };
                let correction = Correction { iteration, motions, densities, pressure, push };
                if may_be_last {
                    pass.run(correct_and_measure { around, walls, correction, residuals })?;
                } else {
                    pass.run(correct_pressure { around, walls, correction })?;
                }
                pass.run(apply_pressure {
                    around,
                    walls,
                    iteration,
                    push,
                    residuals,
                    pressure,
                    motions,
                    velocity,
                })?;
            }
            let status = pass.read_status(velocity)?;
            if status.residual <= tolerance || batch.end == most {
                break status;
            }
            batch = batch.end..(batch.end + (batch.end / 2).max(2)).min(most);
        };

        let shortfall = f64::from(status.iterations) / f64::from(planned);
        let excess_residual =
            (f64::from(status.residual / tolerance) / TARGET_RESIDUAL - 1.0).min(1.0);
        let new_rate =
            ideal / dt * shortfall.powf(RATE_EXPONENT) * (adaptation * excess_residual).exp();
        // A short step has the fewest iterations whatever the rate, which is no reason to raise it.
        self.rate = if shortfall > 1.0 || excess_residual > 0.0 {
            new_rate
        } else {
            new_rate.min(self.rate)
        };
        Ok(status)
    }
}
