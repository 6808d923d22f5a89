//! A Bingham paste that is pulled along a channel flows as a rigid plug between two parabolas.

use anyhow::Result;

use crate::scene::{Scene, Vec3};
use crate::validation::case::{Case, Outcome};
use crate::validation::check::{Check, Tolerance};
use crate::validation::figure::{Figure, Reference};
use crate::validation::series::{Series, mean, sample_times, worst};
use crate::validation::setup::{liquid, water};
use crate::validation::trial::Trial;

pub const CASE: Case = Case {
    name: "bingham",
    about: "The profile of a paste between two plates",
    length: GAP,
    divisions: [40, 60, 80],
    target_divisions: &[40],
    seconds: 2.0,
    sources: &[],
    run,
};

const GAP: f64 = 0.1;
const YIELD_STRESS: f64 = 80.0;
const VISCOSITY: f64 = 10.0;
/// The force on a cubic metre, in N.
const PULL: f64 = 4000.0;
const HALF_PLUG: f64 = YIELD_STRESS / PULL;

fn exact_speed(height: f64) -> f64 {
    let past_plug = ((height - GAP / 2.0).abs() - HALF_PLUG).max(0.0);
    PULL / (2.0 * VISCOSITY) * ((GAP / 2.0 - HALF_PLUG).powi(2) - past_plug.powi(2))
}

fn run(trial: &Trial) -> Result<Outcome> {
    let size = [16.0 * trial.spacing, GAP, 2.0 * trial.spacing];
    let mut scene = Scene::new(size);
    scene.world.gravity = Vec3::x() * PULL / water(&mut scene).density;
    scene.world.tank.periodic = [true, false];
    (water(&mut scene).yield_stress, water(&mut scene).viscosity) = (YIELD_STRESS, VISCOSITY);
    scene.world.fluids.push(liquid([0.0; 3], size));
    let particles = trial.start(scene)?.particles_at(CASE.seconds)?;

    let layer = |index: usize| {
        let own =
            || particles.iter().filter(move |it| (it.position.y / trial.spacing) as usize == index);
        [mean(own().map(|it| it.position.y)), mean(own().map(|it| it.velocity.x))]
    };
    let profile: Series = (0..(GAP / trial.spacing).round() as usize).map(layer).collect();
    let top = exact_speed(GAP / 2.0);
    let error = worst(profile.iter().map(|&[y, speed]| (speed - exact_speed(y)) / top));
    let plug =
        mean(profile.iter().filter(|at| (at[0] - GAP / 2.0).abs() < HALF_PLUG).map(|at| at[1]));
    // Two parabolas beside a plug have a mean speed that tells the plug's width.
    let width = GAP * (3.0 * mean(profile.iter().map(|at| at[1])) / plug - 2.0);
    let heights = [0.0].into_iter().chain(sample_times(0.0, GAP, 40));
    Ok(Outcome {
        particles: particles.len(),
        checks: vec![
            Check::new("the plug's speed", "m/s", top, plug, Tolerance::Relative(0.05)),
            Check::new("the plug's width", "m", 2.0 * HALF_PLUG, width, Tolerance::Relative(0.05)),
            Check::new(
                "worst layer's error, of top speed",
                "%",
                0.0,
                100.0 * error,
                Tolerance::Absolute(5.0),
            ),
        ],
        figures: vec![Figure {
            title: "A paste between plates".into(),
            axes: ["height, m", "speed, m/s"],
            reference: Reference::Theory(heights.map(|y| [y, exact_speed(y)]).collect()),
            simulated: profile,
        }],
    })
}
