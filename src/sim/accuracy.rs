//! Whether the steps can be trusted, judged from what every method says of them.

use std::fmt;

use super::environment::Environment;
use super::error::{Error, Result};
use super::solver::Solution;

/// Several times the speed of sound in water, in m/s. No liquid is meant to get there.
const RUNAWAY_SPEED: f64 = 1e4;
/// A violent flow leaves a mean compression of some 0.5 %, whatever the tolerance.
const MOST_COMPRESSION: f64 = 0.02;
const MOST_TOLERANCES: f64 = 10.0;
const MOST_UNCONVERGED: f64 = 0.5;
/// The means reach back this many seconds, so that an impact alone raises no alarm.
const MEMORY: f64 = 0.25;
/// But over no more steps than this, since a small scene's whole life is short.
const MOST_STEPS: f64 = 50.0;

/// Means over the last steps.
#[derive(Default)]
pub struct Accuracy {
    compression: f64,
    /// The share of the steps whose pressure solve gave up.
    unconverged: f64,
    /// Each kind is logged once.
    logged: Vec<Symptom>,
}

impl Accuracy {
    /// Takes a step in, and says what is wrong at present.
    pub fn judge(
        &mut self,
        environment: &Environment,
        (time, dt): (f64, f64),
        solution: &Solution,
    ) -> Option<Inaccuracy> {
        let (solver, allowance) = (&environment.scene.solver, environment.allowance);
        let weight = (dt / MEMORY).clamp(1.0 / MOST_STEPS, 1.0);
        self.compression += weight * (solution.compression - allowance - self.compression);
        self.unconverged += weight * (f64::from(!solution.converged) - self.unconverged);

        let is_incompressible = environment.features.scheme.is_incompressible;
        let tolerance = if is_incompressible { solver.tolerance } else { 0.0 };
        let symptom = if self.compression > MOST_COMPRESSION.max(MOST_TOLERANCES * tolerance) {
            if is_incompressible { Symptom::Compressed } else { Symptom::Soft }
        } else if self.unconverged > MOST_UNCONVERGED {
            Symptom::Unconverged
        } else {
            return None;
        };
        let (compression, step_is_fixed) = (self.compression, solver.time_step.is_some());
        let inaccuracy = Inaccuracy { symptom, compression, step_is_fixed };
        if !self.logged.contains(&symptom) {
            self.logged.push(symptom);
            tracing::warn!("at {time:.3} s {inaccuracy}");
        }
        Some(inaccuracy)
    }
}

/// Fails if the solver has blown up, and names the likely cause.
pub fn check_stability(
    environment: &Environment,
    solution: &Solution,
    inaccuracy: Option<Inaccuracy>,
) -> Result<()> {
    // A body that runs away would shorten the steps until time stood still.
    let speeds = [solution.max_speed, environment.solids.max_speed(&environment.scene.world)];
    if speeds.iter().all(|speed| speed * environment.units.length < RUNAWAY_SPEED) {
        return Ok(());
    }
    let tank = &environment.scene.world.tank;
    let cause = if environment.features.user_force {
        "the force file returned NaN, or an acceleration that is far too large"
    } else if environment.scene.solver.time_step.is_some() {
        "solver.time_step is too long for this flow; shorten it, or leave it out"
    } else if let Some(inaccuracy) = inaccuracy {
        &inaccuracy.to_string()
    } else if !environment.scene.world.solids.is_empty() {
        "a solid crushed fluid that had nowhere to go, or moves too fast"
    } else if [tank.shake, tank.rock].iter().any(|motion| motion.amplitude.norm() > 0.0) {
        "tank.shake or tank.rock is too violent for this spacing"
    } else {
        "the forces are too strong for this spacing, or the tank is too small for its fluid"
    };
    Err(Error::Unstable { time: environment.clock.time(), cause: cause.into() })
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Symptom {
    Soft,
    Compressed,
    Unconverged,
}

/// Why a simulation's last steps are not to be trusted. It displays as a sentence that names the key to change.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Inaccuracy {
    symptom: Symptom,
    compression: f64,
    step_is_fixed: bool,
}

impl fmt::Display for Inaccuracy {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let compressed = format!("the fluid is compressed by {:.1} %", 100.0 * self.compression);
        let step = match self.step_is_fixed {
            true => "shorten solver.time_step, or leave it out",
            false => "set a short solver.time_step, or give fluid that is crushed a way out",
        };
        formatter.write_str(&match self.symptom {
            Symptom::Soft => format!("{compressed}, which no liquid would be: raise solver.stiffness"),
            Symptom::Compressed => format!(
                "{compressed}, far over solver.tolerance, so the results are not to be trusted: {step}"
            ),
            Symptom::Unconverged => format!(
                "the pressure solve no longer converges: raise solver.tolerance, or {step}"
            ),
        })
    }
}
