//! A primed siphon drains its basin down to its inlet. Its crest is above the surface, so the
//! pressure there must be below the air's.

use anyhow::Result;

use crate::scene::Scene;
use crate::validation::case::{Case, Outcome};
use crate::validation::check::{Check, Tolerance};
use crate::validation::figure::Figure;
use crate::validation::series::{Series, mean, sample_times};
use crate::validation::setup::{BOTTOM, block, liquid};
use crate::validation::trial::Trial;

pub const CASE: Case = Case {
    name: "siphon",
    about: "How far a primed siphon drains its basin",
    length: 0.01,
    divisions: [1, 2, 3],
    target_divisions: &[1],
    seconds: 3.0,
    sources: &[],
    run,
};

const WIDTH: f64 = 0.06;
const FLOOR: f64 = 0.2;
const BASIN: f64 = 0.15;
const INLET: f64 = 0.24;

fn scene() -> Scene {
    let mut scene = Scene::new([0.4, 0.5, WIDTH]);
    scene.world.tank.open[BOTTOM] = true;
    scene.world.solids = vec![
        // The basin's floor, and the wall that the siphon crosses.
        block([0.0, 0.17, 0.0], [0.26, FLOOR, WIDTH]),
        block([0.23, 0.02, 0.0], [0.26, 0.38, WIDTH]),
        // The pipe's inner wall, its roof and its outer wall.
        block([BASIN, INLET, 0.0], [0.18, 0.46, WIDTH]),
        block([BASIN, 0.43, 0.0], [0.34, 0.46, WIDTH]),
        block([0.31, 0.02, 0.0], [0.34, 0.46, WIDTH]),
    ];
    scene.world.fluids = vec![
        liquid([0.0, FLOOR, 0.0], [0.18, 0.35, WIDTH]),
        liquid([0.18, FLOOR, 0.0], [0.31, 0.43, WIDTH]),
        liquid([0.26, 0.02, 0.0], [0.31, FLOOR, WIDTH]),
    ];
    scene
}

fn run(trial: &Trial) -> Result<Outcome> {
    let mut run = trial.start(scene())?;
    let (particles, mut levels) = (run.count(), Series::new());
    for time in sample_times(0.0, CASE.seconds, 75) {
        let positions = run.particles_at(time)?.into_iter().map(|particle| particle.position);
        let in_basin = positions.filter(|at| at.x < BASIN && at.y > FLOOR);
        levels.push([time, FLOOR + 2.0 * mean(in_basin.map(|at| at.y - FLOOR))]);
    }
    // The last level is higher, because the rising leg drains back once air gets in.
    let lowest = levels.iter().map(|at| at[1]).fold(f64::NAN, f64::min);
    // The surface dips towards the inlet, which draws air before the whole basin is down to it.
    let tolerance = Tolerance::Absolute(0.04);
    Ok(Outcome {
        particles,
        checks: vec![Check::new("lowest level, from 0.35 m", "m", INLET, lowest, tolerance)],
        figures: vec![Figure::of_constant("A siphon", ["time, s", "level, m"], INLET, levels)],
    })
}
