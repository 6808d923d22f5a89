//! A cylinder that is towed through still water has a drag coefficient of about 1.2, at Reynolds
//! numbers from 8,000 to 32,000 alike.

use std::f64::consts::TAU;

use anyhow::Result;

use crate::scene::{Measure, Solid};
use crate::validation::case::{Case, Outcome, WATER_DENSITY};
use crate::validation::check::{Check, Tolerance};
use crate::validation::figure::Figure;
use crate::validation::series::{Series, mean_between, sample_times};
use crate::validation::setup::{cylinder_across, pool};
use crate::validation::trial::Trial;

pub const CASE: Case = Case {
    name: "cylinder",
    about: "The drag of a towed cylinder, at two speeds",
    length: DIAMETER / 2.0,
    divisions: [2, 4, 8],
    target_divisions: &[8],
    seconds: TRAVEL[1] * DIAMETER * (1.0 / SPEEDS[0] + 1.0 / SPEEDS[1]),
    sources: &[],
    run,
};

const DIAMETER: f64 = 0.08;
const SPEEDS: [f64; 2] = [0.1, 0.4];
/// The drag is averaged between these distances, in diameters.
const TRAVEL: [f64; 2] = [5.0, 10.0];
const DRAG: f64 = 1.2;
/// The cylinder oscillates with this amplitude. It is so large that the speed is steady over the
/// run.
const AMPLITUDE: f64 = 100.0;

fn run(trial: &Trial) -> Result<Outcome> {
    let width = 8.0 * trial.spacing;
    let shape = cylinder_across([0.25, 0.2, width / 2.0], DIAMETER / 2.0, 2.0 * width);
    let mut outcome = Outcome { particles: 0, checks: Vec::new(), figures: Vec::new() };
    for speed in SPEEDS {
        let mut cylinder = Solid::new(shape.clone());
        cylinder.oscillate.amplitude.x = AMPLITUDE;
        cylinder.oscillate.frequency = speed / (TAU * AMPLITUDE);
        let mut scene = pool([1.4, 0.6, width], 0.44);
        scene.world.solids.push(cylinder);
        let mut run = trial.start(scene)?;
        let end = TRAVEL[1] * DIAMETER / speed;
        run.keep_ledger();
        let [force] = run.record([Measure::Force { solid: Some(0) }], 0.0, end)?;

        let reference_force = WATER_DENSITY * speed * speed / 2.0 * DIAMETER * width;
        let drag: Series =
            force.iter().map(|&[t, x]| [t * speed / DIAMETER, -x / reference_force]).collect();
        outcome.particles = run.count();
        outcome.checks.push(Check::new(
            format!("drag coefficient at {speed} m/s"),
            "",
            DRAG,
            mean_between(&drag, TRAVEL[0], TRAVEL[1]),
            Tolerance::Between(0.4, 2.2),
        ));
        // The jolt of the start would dwarf the rest.
        let smoothed =
            sample_times(1.0, TRAVEL[1], 45).map(|to| [to, mean_between(&drag, to - 0.2, to)]);
        outcome.figures.push(Figure::of_constant(
            &format!("Towed at {speed} m/s"),
            ["travel, diameters", "drag coefficient"],
            DRAG,
            smoothed.collect(),
        ));
    }
    Ok(outcome)
}
