//! A weightless blob touches nothing, so it keeps its angular momentum however thick it is.

use anyhow::Result;

use crate::scene::{Fluid, Material, Scene, Vec3};
use crate::validation::case::{Case, Outcome};
use crate::validation::check::{Check, Tolerance};
use crate::validation::figure::Figure;
use crate::validation::series::sample_times;
use crate::validation::setup::liquid;
use crate::validation::trial::{Particle, Trial};

pub const CASE: Case = Case {
    name: "spinning-blob",
    about: "The angular momentum of a blob of 10 Pa·s",
    length: 0.02,
    divisions: [2, 4, 6],
    target_divisions: &[2],
    seconds: 1.0,
    sources: &[],
    run,
};

/// The blob's halves start in opposite directions, and end up turning as one.
fn scene() -> Scene {
    let mut scene = Scene::new([0.4, 0.4, 0.2]);
    scene.world.gravity = Vec3::zeros();
    scene.world.materials =
        vec![Material { density: 1000.0, viscosity: 10.0, ..Material::named("tar") }];
    let half = |from: f64, to: f64, speed: f64| Fluid {
        velocity: Vec3::new(0.0, speed, 0.0),
        ..liquid([from, 0.14, 0.05], [to, 0.26, 0.15])
    };
    scene.world.fluids = vec![half(0.14, 0.2, -0.05), half(0.2, 0.26, 0.05)];
    scene
}

fn run(trial: &Trial) -> Result<Outcome> {
    let mut run = trial.start(scene())?;
    let first = angular_momentum(&run.particles_at(0.0)?);
    let (mut history, mut kept) = (vec![[0.0, 100.0]], f64::NAN);
    for time in sample_times(0.0, CASE.seconds, 20) {
        kept = 100.0 * angular_momentum(&run.particles_at(time)?) / first;
        history.push([time, kept]);
    }
    let check =
        Check::new("angular momentum after 1 s", "%", 100.0, kept, Tolerance::Absolute(5.0));
    let axes = ["time, s", "angular momentum, %"];
    Ok(Outcome {
        particles: run.count(),
        checks: vec![check],
        figures: vec![Figure::of_constant("A spinning blob", axes, 100.0, history)],
    })
}

/// The component along z, about the centre of mass, for particles of unit mass.
fn angular_momentum(particles: &[Particle]) -> f64 {
    let centre = particles.iter().map(|at| at.position).sum::<Vec3>() / particles.len() as f64;
    particles.iter().map(|at| (at.position - centre).cross(&at.velocity).z).sum()
}
