//! What a simulation says of its own work.

use super::accuracy::Inaccuracy;
use super::environment::Environment;
use super::solver::Solution;
use crate::scene::Scene;

/// Several times the speed of sound in water, in m/s. No liquid is meant to get there.
const RUNAWAY_SPEED: f64 = 1e4;

/// The work done since the simulation was made or resumed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Stats {
    /// The name of the one that is running.
    pub method: &'static str,
    pub steps: u64,
    /// Of the pressure solve, over all steps.
    pub iterations: u64,
    /// The sum over all steps of each one's mean compression.
    pub compression: f64,
    pub device_bytes: u64,
    pub time_step: f64,
    pub last_iterations: u32,
    pub last_compression: f64,
    /// Whether an emitter is held up for want of room.
    pub emitters_waiting: bool,
    /// Why the last steps are not to be trusted.
    pub inaccuracy: Option<Inaccuracy>,
}

impl Stats {
    pub(super) fn record(&mut self, dt: f64, solution: &Solution) {
        self.time_step = dt;
        self.last_iterations = solution.iterations;
        self.last_compression = solution.compression;
        self.steps += 1;
        self.iterations += u64::from(solution.iterations);
        self.compression += solution.compression;
    }
}

/// The solver blew up. Its state is of no use until it is rewound.
#[derive(Debug, thiserror::Error)]
#[error("the simulation became unstable at {time:.3} s: {cause}")]
pub struct Unstable {
    pub time: f64,
    /// The likely one, with what to change.
    pub cause: String,
}

impl Unstable {
    pub(super) fn check(
        environment: &Environment,
        solution: &Solution,
        inaccuracy: Option<Inaccuracy>,
    ) -> Result<(), Self> {
        // A body that runs away would shorten the steps until time stood still.
        let speeds = [solution.max_speed, environment.solids.max_speed(&environment.scene)];
        if speeds.iter().all(|speed| speed * environment.units.length < RUNAWAY_SPEED) {
            return Ok(());
        }
        let tank = &environment.scene.tank;
        let cause = if environment.features.user_force {
            "the force file returned NaN, or an acceleration that is far too large"
        } else if environment.scene.solver.time_step.is_some() {
            "solver.time_step is too long for this flow; shorten it, or leave it out"
        } else if let Some(inaccuracy) = inaccuracy {
            &inaccuracy.to_string()
        } else if !environment.scene.solids.is_empty() {
            "a solid crushed fluid that had nowhere to go, or moves too fast"
        } else if [tank.shake, tank.rock].iter().any(|motion| motion.amplitude.norm() > 0.0) {
            "tank.shake or tank.rock is too violent for this spacing"
        } else {
            "the forces are too strong for this spacing, or the tank is too small for its fluid"
        };
        Err(Self { time: environment.clock.time(), cause: cause.into() })
    }
}

/// The scene has something that its method can't do.
#[derive(Debug, thiserror::Error)]
#[error("{what} needs FLIP, and solver.method is {method}")]
pub struct Unsupported {
    what: String,
    method: &'static str,
}

impl Unsupported {
    pub(super) fn check(scene: &Scene) -> Result<(), Self> {
        let inlet = (!scene.inlets.is_empty()).then(|| "`inlet.0`".into());
        let held = scene.outlets.iter().position(|outlet| outlet.level.is_some());
        let blower = scene.emitters.iter().position(|it| scene.materials[it.material].is_air);
        let what = (inlet.or(held.map(|index| format!("`outlet.{index}.level`"))))
            .or(blower.map(|index| format!("the air of `emitter.{index}`")))
            .or(scene.tank.sealed.then(|| "`tank.sealed`".into()));
        let method = scene.solver.method;
        what.filter(|_| method.is_sph())
            .map_or(Ok(()), |what| Err(Self { what, method: method.name() }))
    }
}
