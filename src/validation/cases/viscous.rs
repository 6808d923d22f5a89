//! A liquid that is pulled along between two plates has a parabolic profile (Poiseuille flow).

use anyhow::Result;

use crate::scene::{Material, Scene, Vec3};
use crate::validation::case::{Case, Outcome};
use crate::validation::check::{Check, Tolerance};
use crate::validation::figure::{Figure, Reference};
use crate::validation::series::{Series, mean, sample_times, worst};
use crate::validation::setup::liquid;
use crate::validation::trial::Trial;

pub const CASE: Case = Case {
    name: "viscous",
    about: "The profile of honey between two plates",
    length: GAP,
    divisions: [10, 20, 30],
    target_divisions: &[10],
    // This is five times the slowest mode's decay time, gap² / (π² ν).
    seconds: 0.7,
    sources: &[],
    run,
};

const GAP: f64 = 0.1;
const DENSITY: f64 = 1400.0;
const VISCOSITY: f64 = 10.0;
/// The speed in the middle of the gap, in m/s.
const TOP_SPEED: f64 = 0.05;
/// The slab has free edges, so only this much around its middle is read. Its two ends bear no
/// shear, which speeds all of it up by a quarter of the gap over the length. So it is twenty gaps
/// long.
const CORE: f64 = 0.03;

fn run(trial: &Trial) -> Result<Outcome> {
    let pull = 8.0 * TOP_SPEED * VISCOSITY / (DENSITY * GAP * GAP);
    let mut scene = Scene::new([2.2, GAP, 0.2]);
    scene.world.gravity = Vec3::x() * pull;
    // The floor and the lid are the plates.
    scene.world.tank.open = [true, true, false, false, true, true];
    scene.world.materials =
        vec![Material { density: DENSITY, viscosity: VISCOSITY, ..Material::named("honey") }];
    scene.world.fluids.push(liquid([0.04, 0.0, 0.04], [2.12, GAP, 0.16]));
    let mut run = trial.start(scene)?;
    let particles = run.particles_at(CASE.seconds)?;

    let centre = [0, 2].map(|axis| mean(particles.iter().map(|at| at.position[axis])));
    let mut layers = vec![Vec::new(); (GAP / trial.spacing).round() as usize];
    for particle in &particles {
        let [x, y, z] = particle.position.into();
        if (x - centre[0]).abs().max((z - centre[1]).abs()) < CORE
            && let Some(layer) = layers.get_mut((y / trial.spacing) as usize)
        {
            layer.push([y, particle.velocity.x]);
        }
    }
    let average = |layer: &Vec<[f64; 2]>| [0, 1].map(|part| mean(layer.iter().map(|at| at[part])));
    let profile: Series = layers.iter().map(average).collect();

    let parabola = |y: f64| 4.0 * TOP_SPEED * y * (GAP - y) / (GAP * GAP);
    let error = worst(profile.iter().map(|&[y, speed]| (speed - parabola(y)) / TOP_SPEED));
    let mean_speed = mean(profile.iter().map(|at| at[1]));
    let heights = [0.0].into_iter().chain(sample_times(0.0, GAP, 40));
    Ok(Outcome {
        particles: particles.len(),
        checks: vec![
            Check::new(
                "mean speed",
                "m/s",
                TOP_SPEED * 2.0 / 3.0,
                mean_speed,
                Tolerance::Relative(0.05),
            ),
            Check::new(
                "worst layer's error, of top speed",
                "%",
                0.0,
                100.0 * error,
                Tolerance::Absolute(5.0),
            ),
        ],
        figures: vec![Figure {
            title: "Between plates".into(),
            axes: ["height, m", "speed, m/s"],
            reference: Reference::Theory(heights.map(|y| [y, parabola(y)]).collect()),
            simulated: profile,
        }],
    })
}
