//! The length of the next time step, from the CFL number and the other stability limits. Outputs
//! never shorten it.

use std::f64::consts::TAU;

use super::heat;
use super::layout::CELL;
use crate::scene::{Scene, Vec3};
use crate::sim::environment::Environment;

/// A scene of a room's size gets a step in every frame, so that it answers an edit at once.
const FRAME: f64 = 1.0 / 60.0;
/// From cells of this width on, in metres, the longest step grows with the cell. By 4 m it is over gravity's own limit.
const WIDEST_CELL_FOR_FRAMES: f64 = 0.2;
/// A step that is longer than a frame still divides a period, or the time between a track's points, into so many.
const STEPS_IN_A_PERIOD: f64 = 32.0;
const STEPS_BETWEEN_POINTS: f64 = 4.0;
/// The CFL number: how many cells the liquid may move in a step.
const CFL_NUMBER: f64 = 3.0;
/// The same as a share of a period. Even spray must go under half of one, or its way round is in doubt.
const SHARE_OF_PERIOD: f64 = 1.0 / 6.0;
/// A solid's limit is lower, since the pressure solve sees it only where the step began.
const SOLID_CFL_NUMBER: f64 = 1.0;
/// The longest step as a multiple of √(h / g). The shortest gravity wave is unstable from 1.1.
const ACCELERATION_FACTOR: f64 = 0.5;
/// The longest step as a fraction of the capillary limit (Brackbill, Kothe and Zemach 1992).
const CAPILLARY_FACTOR: f64 = 0.7;
/// No speed is known before the first step, so the steps start short.
const FIRST_STEP_FRACTION: f64 = 0.1;
const MAX_GROWTH: f64 = 1.1;
/// A jet that strikes a wall goes deep into the liquid before it in one step. Steps are shortened until
/// that compresses it by no more than this (Ihmsen et al. 2010).
const MAX_COMPRESSION: f64 = 0.01;
/// Compression shortens a step to no less than this fraction of its limit, since no time step helps
/// liquid that is being crushed.
const MIN_STEP_FRACTION: f64 = 1.0 / 3.0;

/// Chooses the step from the last step's compression and maximum speed, in spacings a second.
pub fn choose(environment: &Environment, max_speed: f64, compression: f64) -> f64 {
    let (cell, scene) = (f64::from(CELL), &environment.scene);
    let acceleration = environment.strongest_acceleration() + environment.hand_pull();
    let longest = longest_step(environment);
    let nozzles = environment.sources.max_speed(environment.clock.time(), longest);
    let period = scene.world.tank.periods().shortest().unwrap_or(f64::INFINITY);
    let longest_way = (CFL_NUMBER * cell).min(SHARE_OF_PERIOD * period / environment.units.length);
    let limits = [
        longest_way / max_speed.max(nozzles),
        SOLID_CFL_NUMBER * cell / environment.solids.max_sweep(&scene.world),
        ACCELERATION_FACTOR * (cell / acceleration).sqrt(),
        CAPILLARY_FACTOR * (cell.powi(3) / (TAU * environment.strongest_tension())).sqrt(),
        heat::longest_step(environment),
    ];
    let limit = limits.into_iter().fold(longest, f64::min);
    let excess = (compression - environment.allowance) / MAX_COMPRESSION;
    let growth = MAX_GROWTH / excess.max(1.0).sqrt();
    let grown = environment.clock.last_step().map_or(FIRST_STEP_FRACTION * limit, |last| {
        (growth * last).max((MIN_STEP_FRACTION * limit).min(MAX_GROWTH * last))
    });
    scene.solver.time_step.unwrap_or(limit.min(grown))
}

/// The longest step that still follows all that drives the scene.
fn longest_step(environment: &Environment) -> f64 {
    let Scene { world, tracks, .. } = &environment.written;
    let widths = f64::from(CELL) * environment.units.length / WIDEST_CELL_FOR_FRAMES;
    // Nothing tells how fast a force file changes.
    if widths <= 1.0 || environment.features.user_force {
        return FRAME;
    }
    let (time, longest) = (environment.clock.time(), widths * FRAME);
    let staged = &environment.scene.world;
    let swings = staged.solids.iter().map(|solid| solid.oscillate);
    let swings = swings.chain([staged.tank.shake, staged.tank.rock]);
    let periods = swings.filter(|it| it.amplitude != Vec3::zeros()).map(|it| it.frequency.recip());
    let periods = periods.chain(world.waves.map(|waves| waves.period));
    let tracks = tracks.iter().filter(|track| !track.is_for_show());
    let gaps = tracks.map(|track| track.shortest_gap(time, longest) / STEPS_BETWEEN_POINTS);
    periods.map(|period| period / STEPS_IN_A_PERIOD).chain(gaps).fold(longest, f64::min).max(FRAME)
}
