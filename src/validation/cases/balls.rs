//! A ball that is let go under water starts with the acceleration g (ρ − ρ_ball) / (ρ_ball + C ρ),
//! where C ρ is its added mass.

use anyhow::Result;

use crate::scene::{Shape, Solid};
use crate::validation::case::{Case, G, Outcome, WATER_DENSITY};
use crate::validation::check::{Check, Tolerance};
use crate::validation::figure::{Figure, Reference};
use crate::validation::fit::acceleration;
use crate::validation::series::{Series, sample_times};
use crate::validation::setup::pool;
use crate::validation::trial::Trial;

pub const CASE: Case = Case {
    name: "balls",
    about: "How balls of 900 and 1,100 kg/m³ start to rise and to sink",
    length: 0.02,
    divisions: [1, 2, 3],
    target_divisions: &[1],
    seconds: 2.0 * (HOLD_TIME + MEASURED_TIME),
    sources: &[],
    run,
};

/// The added-mass coefficient is ½ in open water. This tank's walls add about a tenth.
const ADDED_MASS: f64 = 0.55;
/// The height at which the ball's centre starts.
const START_HEIGHT: f64 = 0.22;
/// The ball is held for this long, so that the water settles around it.
const HOLD_TIME: f64 = 0.5;
/// The ball moves a third of its radius in this time, too little for a wake to form.
const MEASURED_TIME: f64 = 0.3;

fn run(trial: &Trial) -> Result<Outcome> {
    let mut outcome = Outcome { particles: 0, checks: Vec::new(), figures: Vec::new() };
    for density in [900.0, 1100.0] {
        let mut scene = pool([0.36, 0.8, 0.36], 0.44);
        scene.world.solids.push(Solid::new(Shape::sphere([0.18, START_HEIGHT, 0.18], 0.08)));
        let mut run = trial.start(scene)?;
        run.step_to(HOLD_TIME)?;
        run.edit(|scene| scene.world.solids[0].density = Some(density))?;
        let (release, mut path) = (run.time(), Series::new());
        for time in sample_times(0.0, MEASURED_TIME, 30) {
            path.push([time, run.solid_position_at(release + time)?.y - START_HEIGHT]);
        }

        let expected = G * (WATER_DENSITY - density) / (density + ADDED_MASS * WATER_DENSITY);
        let theory = path.iter().map(|&[time, _]| [time, expected * time * time / 2.0]);
        let (quantity, measured) =
            (format!("acceleration at {density} kg/m³"), acceleration(&path));
        outcome.particles = run.count();
        outcome.checks.push(Check::new(
            quantity,
            "m/s²",
            expected,
            measured,
            Tolerance::Relative(0.15),
        ));
        outcome.figures.push(Figure {
            title: format!("A ball of {density} kg/m³"),
            axes: ["time, s", "rise, m"],
            reference: Reference::Theory(theory.collect()),
            simulated: path,
        });
    }
    Ok(outcome)
}
