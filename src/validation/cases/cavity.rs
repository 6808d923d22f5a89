//! Convection in a square cavity with a hot and a cold side (de Vahl Davis 1983).

use anyhow::Result;

use crate::scene::{Scene, Solid};
use crate::validation::case::{Case, G, Outcome};
use crate::validation::check::{Check, Tolerance};
use crate::validation::series::{mean, sample_times};
use crate::validation::setup::{block, liquid, water};
use crate::validation::trial::Trial;

pub const CASE: Case = Case {
    name: "cavity",
    about: "Convection in a heated cavity, against de Vahl Davis 1983",
    length: SIDE,
    divisions: [40, 64, 96],
    target_divisions: &[64],
    seconds: 3.0 * SECONDS,
    sources: &[],
    run,
};

const SIDE: f64 = 0.1;
const PRANDTL: f64 = 0.71;
/// The sides' temperatures, about the liquid's.
const TEMPERATURES: [f64; 3] = [25.0, 20.0, 15.0];
const EXPANSION: f64 = 0.01;
const SECONDS: f64 = 12.0;
/// Rayleigh numbers, and the benchmark's mean Nusselt number for each.
const NUSSELT: [[f64; 2]; 3] = [[1e3, 1.118], [1e4, 2.243], [1e5, 4.519]];

fn run(trial: &Trial) -> Result<Outcome> {
    let ([hot, middle, cold], wall) = (TEMPERATURES, 4.0 * trial.spacing);
    let mut outcome = Outcome { particles: 0, checks: Vec::new(), figures: Vec::new() };
    for [rayleigh, nusselt] in NUSSELT {
        let size = [SIDE + 2.0 * wall, SIDE, 2.0 * trial.spacing];
        let diffusivity =
            (G * EXPANSION * (hot - cold) * SIDE.powi(3) / (rayleigh * PRANDTL)).sqrt();
        let mut scene = Scene::new(size);
        scene.world.tank.sealed = true;
        let own = water(&mut scene);
        own.viscosity = PRANDTL * diffusivity * own.density;
        (own.conductivity, own.expansion) =
            (diffusivity * own.density * own.heat_capacity, EXPANSION);
        scene.world.fluids.push(liquid([0.0; 3], size));
        scene.world.solids = vec![
            Solid { temperature: Some(hot), ..block([-1.0; 3], [wall, 1.0, 1.0]) },
            Solid { temperature: Some(cold), ..block([wall + SIDE, -1.0, -1.0], [1.0; 3]) },
        ];
        let (mut run, mut carried) = (trial.start(scene)?, Vec::new());
        // Over the whole cavity, conduction passes just what it would at rest. The flow carries the rest.
        for time in sample_times(0.75 * SECONDS, SECONDS, 12) {
            let particles = run.particles_at(time)?;
            carried
                .push(mean(particles.iter().map(|it| it.velocity.x * (it.temperature - middle))));
        }
        let measured = 1.0 + mean(carried) * SIDE / (diffusivity * (hot - cold));
        let quantity = format!("Nusselt number at Ra = {rayleigh:e}");
        outcome.checks.push(Check::new(quantity, "", nusselt, measured, Tolerance::Relative(0.05)));
        outcome.particles = run.count();
    }
    Ok(outcome)
}
