//! Water at rest keeps its depth, calms, and has the pressure ρgh.

use anyhow::Result;

use super::{Case, Check, Figure, G, Outcome, Reference, Tolerance, Trial, WATER, frames};
use crate::validation::series::{Series, mean, rms, worst};

pub const CASE: Case = Case {
    name: "still-water",
    about: "Depth, calm and hydrostatic pressure",
    spacings: [0.03, 0.015, 0.01],
    seconds: 3.0,
    sources: &[],
    run,
};

const DEPTH: f64 = 0.6;
const WIDTH: f64 = 0.42;
/// The pressure is averaged in these, over the last second.
const LAYERS: usize = 10;

fn run(trial: &mut Trial) -> Result<Outcome> {
    let mut simulation = trial.start(&format!(
        "tank.size = [{WIDTH}, 0.9, {WIDTH}]
        fluid = [{{ box = {{ min = [0, 0, 0], max = [{WIDTH}, {DEPTH}, {WIDTH}] }} }}]"
    ))?;
    let (mut layers, mut particles) = ([const { Vec::new() }; LAYERS], Vec::new());
    for time in frames(CASE.seconds - 1.0, CASE.seconds, 25) {
        particles = trial.particles_at(&mut simulation, time)?;
        for particle in &particles {
            let layer = (f64::from(particle.position[1]) / DEPTH * LAYERS as f64) as usize;
            layers[layer.min(LAYERS - 1)].push([particle.position[1], particle.pressure]);
        }
    }
    let average =
        |layer: &Vec<[f32; 2]>| [0, 1].map(|part| mean(layer.iter().map(|at| at[part].into())));
    let profile: Series = layers.iter().map(average).collect();

    let hydrostatic = |y: f64| WATER * G * (DEPTH - y);
    // In the top layer the pressure is hardly more than one particle's own weight.
    let errors = profile[..LAYERS - 1].iter().map(|&[y, pressure]| pressure / hydrostatic(y) - 1.0);
    let depth = 2.0 * mean(particles.iter().map(|particle| particle.position[1].into()));
    let speeds = particles.iter().map(|particle| nalgebra::Vector3::from(particle.velocity).norm());
    Ok(Outcome {
        particles: particles.len(),
        checks: vec![
            Check::new("depth", "m", DEPTH, depth, Tolerance::Share(0.025)),
            Check::new(
                "RMS speed after 3 s",
                "m/s",
                0.0,
                rms(speeds.map(f64::from)),
                Tolerance::Amount(0.08),
            ),
            Check::new(
                "pressure, worst layer's error",
                "%",
                0.0,
                100.0 * worst(errors),
                Tolerance::Amount(5.0),
            ),
        ],
        figures: vec![Figure {
            title: "Still water".into(),
            axes: ["height, m", "pressure, Pa"],
            reference: Reference::Theory([0.0, DEPTH].map(|y| [y, hydrostatic(y)]).into()),
            simulated: profile,
        }],
    })
}
