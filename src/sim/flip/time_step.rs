//! How long the next step may be. Outputs have no say.

use std::f64::consts::TAU;

use super::layout::CELL;
use super::viscosity;
use crate::sim::environment::Environment;

const LONGEST: f64 = 1.0 / 60.0;
/// How many cells the liquid may move in a step.
const COURANT: f64 = 3.0;
/// The same for a solid, which the pressure sees only where it was when the step began.
const SOLID_COURANT: f64 = 1.0;
/// Against √(h / g). The shortest gravity wave blows up at 1.1.
const FALL_SHARE: f64 = 0.5;
/// Against the limit of the shortest ripple (Brackbill, Kothe and Zemach 1992).
const RIPPLE_SHARE: f64 = 0.7;
/// No speed is known before the first step, so the steps start short.
const FIRST_SHARE: f64 = 0.1;
const GROWTH: f64 = 1.1;
/// A jet that strikes a wall goes deep into the liquid before it in one step. Steps are shortened until
/// that compresses it by no more than this (Ihmsen et al. 2010).
const MOST_COMPRESSION: f64 = 0.01;
/// But to no less than this share of their limit, since no step helps liquid that is being crushed.
const SHORTEST_SHARE: f64 = 1.0 / 3.0;

/// The speed is in spacings a second. It and the compression are the last step's.
pub fn choose(environment: &Environment, max_speed: f64, compression: f64) -> f64 {
    let (cell, scene) = (f64::from(CELL), &environment.scene);
    let acceleration = environment.strongest_acceleration() + environment.hand_pull();
    let nozzles = environment.sources.max_speed(environment.clock.time(), LONGEST);
    let limits = [
        COURANT * cell / max_speed.max(nozzles),
        SOLID_COURANT * cell / environment.solids.max_speed(&scene.world),
        FALL_SHARE * (cell / acceleration).sqrt(),
        RIPPLE_SHARE * (cell.powi(3) / (TAU * environment.strongest_tension())).sqrt(),
        viscosity::MOST_DIFFUSION / viscosity::diffusion(environment, 1.0),
    ];
    let limit = limits.into_iter().fold(LONGEST, f64::min);
    let excess = (compression - environment.allowance) / MOST_COMPRESSION;
    let growth = GROWTH / excess.max(1.0).sqrt();
    let grown = environment.clock.last_step().map_or(FIRST_SHARE * limit, |last| {
        (growth * last).max((SHORTEST_SHARE * limit).min(GROWTH * last))
    });
    scene.solver.time_step.unwrap_or(limit.min(grown))
}
