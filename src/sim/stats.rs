//! What a simulation says of its own work.

use super::accuracy::Inaccuracy;
use super::solver::Solution;

/// The work done since a simulation was started or resumed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Stats {
    /// The name of the method that is running.
    pub method: &'static str,
    /// The number of steps.
    pub steps: u64,
    /// The iterations of the pressure solve, summed over the steps.
    pub iterations: u64,
    /// Each step's mean compression, summed over the steps.
    pub compression: f64,
    /// The device memory that the solver takes now.
    pub device_bytes: u64,
    /// The length of the last step, in seconds.
    pub time_step: f64,
    pub(crate) last_iterations: u32,
    pub(crate) last_compression: f64,
    /// Whether an emitter waits because the tank is at its capacity.
    pub emitters_waiting: bool,
    /// Why the last steps are not to be trusted, if so.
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
