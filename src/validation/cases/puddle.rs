//! A wide puddle stands 2 √(σ / ρg) sin(θ / 2) high, where θ is the contact angle: 90° by default.

use std::f64::consts::FRAC_PI_4;

use anyhow::Result;

use crate::scene::{Fluid, Scene, Shape, Vec3};
use crate::validation::case::{Case, G, Outcome, WATER_DENSITY};
use crate::validation::check::{Check, Tolerance};
use crate::validation::figure::Figure;
use crate::validation::series::{Series, mean, mean_between, sample_times};
use crate::validation::setup::{SURFACE_TENSION, water};
use crate::validation::trial::Trial;

pub const CASE: Case = Case {
    name: "puddle",
    about: "The height at which surface tension holds a puddle",
    length: FIRST_HEIGHT,
    divisions: [8, 12, 16],
    target_divisions: &[8],
    seconds: 0.5,
    sources: &[],
    run,
};

const FIRST_HEIGHT: f64 = 0.0056;
/// The height is read within this radius. The puddle's own is about 11 mm.
const GAUGE_RADIUS: f64 = 0.005;
/// The height is averaged from this time on, because it still oscillates a little.
const SETTLED: f64 = 0.3;

fn run(trial: &Trial) -> Result<Outcome> {
    let mut scene = Scene::new([0.042, 0.014, 0.042]);
    water(&mut scene).surface_tension = SURFACE_TENSION;
    // With twenty times water's viscosity, it settles sooner.
    water(&mut scene).viscosity = 0.02;
    let disc = Shape::cylinder([0.021, 0.0028, 0.021], 0.009, FIRST_HEIGHT);
    scene.world.fluids.push(Fluid::new(disc));
    let mut run = trial.start(scene)?;
    let mut heights = Series::new();
    for time in sample_times(0.0, CASE.seconds, 50) {
        let positions: Vec<_> = run.particles_at(time)?.iter().map(|at| at.position).collect();
        let centre = positions.iter().sum::<Vec3>() / positions.len() as f64;
        let middle = positions.iter().filter(|&at| (at - centre).xz().norm() < GAUGE_RADIUS);
        heights.push([time, 2000.0 * mean(middle.map(|at| at.y))]);
    }
    let expected = 2000.0 * (SURFACE_TENSION / (WATER_DENSITY * G)).sqrt() * FRAC_PI_4.sin();
    let measured = mean_between(&heights, SETTLED, CASE.seconds);
    Ok(Outcome {
        particles: run.count(),
        checks: vec![Check::new("height", "mm", expected, measured, Tolerance::Relative(0.2))],
        figures: vec![Figure::of_constant(
            "A puddle",
            ["time, s", "height, mm"],
            expected,
            heights,
        )],
    })
}
