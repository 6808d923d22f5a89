//! Water that touches a ceiling, and has air all round it, falls freely and leaves nothing behind.

use anyhow::Result;

use crate::scene::Scene;
use crate::validation::case::{Case, G, Outcome};
use crate::validation::check::{Check, Tolerance};
use crate::validation::figure::{Figure, Reference};
use crate::validation::series::{Series, mean, sample_times};
use crate::validation::setup::{block, liquid};
use crate::validation::trial::Trial;

pub const CASE: Case = Case {
    name: "lid",
    about: "Water letting go of the tank's lid, and of an overhang",
    length: 0.08,
    divisions: [4, 8, 12],
    target_divisions: &[4],
    seconds: 2.0 * FALL_TIME,
    sources: &[],
    run,
};

const CEILING: f64 = 0.8;
/// The water is still well above the floor after this time.
const FALL_TIME: f64 = 0.3;

fn run(trial: &Trial) -> Result<Outcome> {
    let lid = Scene::new([0.64, CEILING, 0.64]);
    let mut overhang = Scene::new([0.64, 1.04, 0.64]);
    overhang.world.solids.push(block([0.08, CEILING, 0.08], [0.56, 0.88, 0.56]));
    let mut outcome = Outcome { particles: 0, checks: Vec::new(), figures: Vec::new() };
    for (name, mut scene) in [("lid", lid), ("overhang", overhang)] {
        scene.world.fluids.push(liquid([0.16, 0.72, 0.16], [0.48, CEILING, 0.48]));
        let mut run = trial.start(scene)?;
        let (mut speeds, mut particles) = (Series::new(), Vec::new());
        for time in sample_times(0.0, FALL_TIME, 15) {
            particles = run.particles_at(time)?;
            speeds.push([time, -mean(particles.iter().map(|particle| particle.velocity.y))]);
        }
        let speed = speeds[speeds.len() - 1][1];
        let is_left = particles.iter().map(|at| at.position.y > CEILING - 2.0 * trial.spacing);
        let left = 100.0 * mean(is_left.map(f64::from));
        outcome.particles = run.count();
        outcome.checks.extend([
            Check::new(
                format!("speed 0.3 s from the {name}"),
                "m/s",
                G * FALL_TIME,
                speed,
                Tolerance::Relative(0.05),
            ),
            Check::new(format!("left on the {name}"), "%", 0.0, left, Tolerance::Absolute(1.0)),
        ]);
        outcome.figures.push(Figure {
            title: format!("Falling from the {name}"),
            axes: ["time, s", "mean speed, m/s"],
            reference: Reference::Theory(vec![[0.0, 0.0], [FALL_TIME, G * FALL_TIME]]),
            simulated: speeds,
        });
    }
    Ok(outcome)
}
