//! A tank drains under a gate. The jet narrows to π / (π + 2) of the opening (Kirchhoff), and has
//! the speed of a fall from the tank's surface to its own (Torricelli). Both hold for walls with no
//! friction, so this tank has none.

use std::f64::consts::PI;

use anyhow::Result;

use crate::scene::Scene;
use crate::validation::case::{Case, G, Outcome};
use crate::validation::check::{Check, Tolerance};
use crate::validation::figure::{Figure, Reference};
use crate::validation::series::{Series, crossings, mean, mean_between, sample_times};
use crate::validation::setup::{FAR_END, block, liquid, water};
use crate::validation::trial::Trial;

pub const CASE: Case = Case {
    name: "draining",
    about: "Torricelli's law, for a tank with a gate",
    length: WIDTH,
    divisions: [4, 8, 12],
    target_divisions: &[4],
    seconds: 1.6,
    sources: &[],
    run,
};

const LENGTH: f64 = 0.75;
const WIDTH: f64 = 0.05;
const DEPTH: f64 = 0.5;
const OPENING: f64 = 0.1;
const JET_DEPTH: f64 = OPENING * PI / (PI + 2.0);
/// The fall between these levels is timed. The flow is established by then, and the opening is
/// still well under water.
const TIMED_LEVELS: [f64; 2] = [0.45, 0.25];

fn run(trial: &Trial) -> Result<Outcome> {
    let mut scene = Scene::new([LENGTH + 4.0 * OPENING, 0.6, WIDTH]);
    scene.world.tank.open[FAR_END] = true;
    water(&mut scene).wall_friction = 0.0;
    scene.world.fluids.push(liquid([0.0; 3], [LENGTH, DEPTH, WIDTH]));
    scene.world.solids.push(block([LENGTH, OPENING, -1.0], [LENGTH + 0.02, 1.0, 1.0]));
    let mut run = trial.start(scene)?;
    let first_count = run.count();
    let (mut levels, mut speeds) = (Series::new(), Series::new());
    for time in sample_times(0.0, CASE.seconds, 40) {
        let particles = run.particles_at(time)?;
        let between = |from: f64, to: f64| {
            particles.iter().filter(move |at| (from..to).contains(&at.position.x))
        };
        levels.push([time, DEPTH * between(0.0, LENGTH).count() as f64 / first_count as f64]);
        let jet = between(LENGTH + 1.5 * OPENING, LENGTH + 2.5 * OPENING);
        speeds.push([time, mean(jet.map(|particle| particle.velocity.x))]);
    }

    // The speed is √(2g (h − jet)) and dh/dt = −speed × jet / length, so the speed falls evenly.
    let [first_speed, last_speed] =
        TIMED_LEVELS.map(|level| (2.0 * G * (level - JET_DEPTH)).sqrt());
    let deceleration = G * JET_DEPTH / LENGTH;
    let [from, to] =
        TIMED_LEVELS.map(|level| crossings(&levels, level).first().copied().unwrap_or(f64::NAN));
    let theory = levels.iter().map(|&[time, _]| {
        [time, JET_DEPTH + (first_speed - deceleration * (time - from)).powi(2) / (2.0 * G)]
    });
    let (duration, speed) =
        ((first_speed - last_speed) / deceleration, (first_speed + last_speed) / 2.0);
    Ok(Outcome {
        particles: first_count,
        checks: vec![
            Check::new(
                "jet's mean speed",
                "m/s",
                speed,
                mean_between(&speeds, from, to),
                Tolerance::Relative(0.05),
            ),
            // The theory leaves out the water's inertia and the waves in the tank.
            Check::new(
                "time from 0.45 to 0.25 m",
                "s",
                duration,
                to - from,
                Tolerance::Relative(0.1),
            ),
        ],
        figures: vec![Figure {
            title: "A draining tank".into(),
            axes: ["time, s", "mean level, m"],
            reference: Reference::Theory(theory.collect()),
            simulated: levels,
        }],
    })
}
