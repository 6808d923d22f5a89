//! How long the next step may be. Outputs have no say: a sliver of a step would be a kick.

use std::f64::consts::TAU;

use super::viscosity;
use crate::scene::Method;
use crate::sim::environment::Environment;

const LONGEST: f64 = 1.0 / 120.0;
/// How many spacings the fluid may move in a step.
const COURANT: f64 = 0.5;
/// The same for √(p/ρ), the speed at which particles under load slip past each other. Without
/// this, deep water would blow up while it stands still.
const PRESSURE_COURANT: f64 = 0.5;
/// How many spacings sound may travel in a step of WCSPH.
const ACOUSTIC_COURANT: f64 = 0.5;
/// Against the time it takes to fall one spacing.
const FALL_SHARE: f64 = 0.15;
/// Against the period of the shortest ripple (Brackbill, Kothe and Zemach 1992).
const RIPPLE_SHARE: f64 = 0.5;
const GROWTH: f64 = 1.1;

/// The speeds are the fluid's own and √(p/ρ), in spacings a second.
pub fn choose(environment: &Environment, max_speed: f64, pressure_speed: f64) -> f64 {
    let fixed = environment.scene.solver.time_step;
    let chosen = fixed.unwrap_or_else(|| adaptive(environment, max_speed, pressure_speed));
    chosen.min(acoustic_limit(environment))
}

fn adaptive(environment: &Environment, max_speed: f64, pressure_speed: f64) -> f64 {
    let limits = [
        COURANT / max_speed.max(environment.max_speed(LONGEST)),
        FALL_SHARE / (environment.strongest_acceleration() + environment.hand_pull()).sqrt(),
        PRESSURE_COURANT / pressure_speed,
        RIPPLE_SHARE / (TAU * environment.strongest_tension()).sqrt(),
        viscosity::MOST_STIFFNESS / viscosity::stiffness(environment, 1.0),
        GROWTH * environment.clock.last_step().unwrap_or(LONGEST),
    ];
    limits.into_iter().fold(LONGEST, f64::min)
}

/// Past this WCSPH always blows up, so it bounds even a fixed step.
fn acoustic_limit(environment: &Environment) -> f64 {
    let solver = &environment.scene.solver;
    if solver.method != Method::Wcsph {
        return f64::INFINITY;
    }
    let sound_speed = (solver.stiffness / environment.materials.lightest_density()).sqrt();
    ACOUSTIC_COURANT * environment.units.length / sound_speed
}
