//! A floating block displaces its own weight of water (Archimedes).

use anyhow::Result;

use crate::scene::{Shape, Solid};
use crate::validation::case::{Case, Outcome, WATER_DENSITY};
use crate::validation::check::{Check, Tolerance};
use crate::validation::figure::Figure;
use crate::validation::series::{Series, mean_between, sample_times};
use crate::validation::setup::pool;
use crate::validation::trial::Trial;

pub const CASE: Case = Case {
    name: "buoyancy",
    about: "How deep a block floats",
    length: 0.03,
    divisions: [1, 2, 3],
    target_divisions: &[1],
    seconds: 3.0,
    sources: &[],
    run,
};

const POOL: f64 = 0.6;
const SIDE: f64 = 0.36;
const HEIGHT: f64 = 0.18;
const DENSITY: f64 = 500.0;

fn run(trial: &Trial) -> Result<Outcome> {
    // The block is released with a third of it under water.
    let mut scene = pool([POOL; 3], 0.27);
    let block = Shape::cuboid_around([0.3; 3], [SIDE, HEIGHT, SIDE]);
    scene.world.solids.push(Solid { density: Some(DENSITY), ..Solid::new(block) });
    let mut run = trial.start(scene)?;
    let particles = run.count();
    let water = particles as f64 * trial.spacing.powi(3);
    let mut under = Series::new();
    for time in sample_times(0.0, CASE.seconds, 150) {
        // The mean level follows from the volumes: water + block's area × draught = floor × level.
        let keel = run.solid_position_at(time)?.y - HEIGHT / 2.0;
        let level = (water - SIDE * SIDE * keel) / (POOL * POOL - SIDE * SIDE);
        under.push([time, 100.0 * (level - keel) / HEIGHT]);
    }
    let (expected, settled) =
        (100.0 * DENSITY / WATER_DENSITY, mean_between(&under, 1.5, CASE.seconds));
    Ok(Outcome {
        particles,
        checks: vec![Check::new(
            "volume under water",
            "%",
            expected,
            settled,
            Tolerance::Absolute(5.0),
        )],
        figures: vec![Figure::of_constant(
            "A floating block",
            ["time, s", "volume under water, %"],
            expected,
            under,
        )],
    })
}
