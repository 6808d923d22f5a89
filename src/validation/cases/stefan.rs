//! A hot wall melts a solid that is at its melting point. The front advances as 2λ√(αt) (Neumann's
//! solution of Stefan's problem).

use anyhow::Result;

use crate::scene::{Fluid, Scene, Solid};
use crate::validation::case::{Case, Outcome};
use crate::validation::check::{Check, Tolerance};
use crate::validation::figure::{Figure, Reference};
use crate::validation::series::{Series, mean, sample_times, worst};
use crate::validation::setup::{block, liquid, water};
use crate::validation::trial::Trial;

pub const CASE: Case = Case {
    name: "stefan",
    about: "A melting front, against Neumann's solution",
    length: LENGTH,
    divisions: [40, 80, 160],
    target_divisions: &[40],
    seconds: 20.0,
    sources: &[],
    run,
};

const LENGTH: f64 = 0.1;
const DIFFUSIVITY: f64 = 1e-4;
/// The wall's temperature over the melting point. The latent heat is that of as many kelvin.
const SUPERHEAT: f64 = 20.0;
/// The root of λ exp(λ²) erf(λ) = 1 / √π.
const LAMBDA: f64 = 0.620063;

fn run(trial: &Trial) -> Result<Outcome> {
    let wall = 4.0 * trial.spacing;
    let size = [wall + LENGTH, 8.0 * trial.spacing, 2.0 * trial.spacing];
    let mut scene = Scene::new(size);
    scene.world.tank.sealed = true;
    let own = water(&mut scene);
    // With no expansion there is no convection.
    (own.conductivity, own.expansion) = (DIFFUSIVITY * own.density * own.heat_capacity, 0.0);
    (own.melting_point, own.latent_heat) = (Some(0.0), SUPERHEAT * own.heat_capacity);
    scene.world.fluids.push(Fluid { temperature: Some(-1e-3), ..liquid([0.0; 3], size) });
    scene
        .world
        .solids
        .push(Solid { temperature: Some(SUPERHEAT), ..block([-1.0; 3], [wall, 1.0, 1.0]) });
    let (mut run, mut fronts) = (trial.start(scene)?, Series::new());
    for time in sample_times(0.0, CASE.seconds, 10) {
        fronts.push([time, LENGTH * mean(run.particles_at(time)?.iter().map(|it| 1.0 - it.solid))]);
    }
    let exact = |time: f64| 2.0 * LAMBDA * (DIFFUSIVITY * time).sqrt();
    let error = worst(fronts.iter().map(|&[time, front]| front / exact(time) - 1.0));
    Ok(Outcome {
        particles: run.count(),
        checks: vec![Check::new(
            "the front's worst error",
            "%",
            0.0,
            100.0 * error,
            Tolerance::Absolute(8.0),
        )],
        figures: vec![Figure {
            title: "The front".into(),
            axes: ["time, s", "x, m"],
            reference: Reference::Theory(
                sample_times(0.0, CASE.seconds, 40).map(|time| [time, exact(time)]).collect(),
            ),
            simulated: fronts,
        }],
    })
}
