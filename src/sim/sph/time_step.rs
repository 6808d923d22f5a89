//! The length of the next time step, from the CFL number and the other stability limits. Outputs
//! never shorten it, since a very short step would jolt the liquid.

use std::f64::consts::TAU;

use super::viscosity;
use crate::scene::Method;
use crate::sim::environment::Environment;

const MAX_STEP: f64 = 1.0 / 120.0;
/// The CFL number: how many spacings the fluid may move in a step.
const CFL_NUMBER: f64 = 0.5;
/// The CFL number for √(p/ρ), the speed at which particles under load slip past each other. Without
/// this limit, deep water is unstable even at rest.
const PRESSURE_CFL_NUMBER: f64 = 0.5;
/// How many spacings sound may travel in a step of WCSPH.
const ACOUSTIC_CFL_NUMBER: f64 = 0.5;
/// The longest step as a multiple of √(spacing / g).
const ACCELERATION_FACTOR: f64 = 0.15;
/// The longest step as a fraction of the capillary limit (Brackbill, Kothe and Zemach 1992).
const CAPILLARY_FACTOR: f64 = 0.5;
const MAX_GROWTH: f64 = 1.1;

/// Chooses the step from the fluid's maximum speed and from √(p/ρ), both in spacings a second.
pub fn choose(environment: &Environment, max_speed: f64, pressure_speed: f64) -> f64 {
    let fixed = environment.scene.solver.time_step;
    let chosen = fixed.unwrap_or_else(|| adaptive(environment, max_speed, pressure_speed));
    chosen.min(acoustic_limit(environment))
}

fn adaptive(environment: &Environment, max_speed: f64, pressure_speed: f64) -> f64 {
    let limits = [
        CFL_NUMBER / max_speed.max(environment.max_speed(MAX_STEP)),
        ACCELERATION_FACTOR
            / (environment.strongest_acceleration() + environment.hand_pull()).sqrt(),
        PRESSURE_CFL_NUMBER / pressure_speed,
        CAPILLARY_FACTOR / (TAU * environment.strongest_tension()).sqrt(),
        viscosity::MAX_STIFFNESS / viscosity::stiffness(environment, 1.0),
        MAX_GROWTH * environment.clock.last_step().unwrap_or(MAX_STEP),
    ];
    limits.into_iter().fold(MAX_STEP, f64::min)
}

/// WCSPH is unstable above this step, so it bounds even a fixed step.
fn acoustic_limit(environment: &Environment) -> f64 {
    let solver = &environment.scene.solver;
    if solver.method != Method::Wcsph {
        return f64::INFINITY;
    }
    let sound_speed = (solver.stiffness / environment.materials.lightest_density()).sqrt();
    ACOUSTIC_CFL_NUMBER * environment.units.length / sound_speed
}
