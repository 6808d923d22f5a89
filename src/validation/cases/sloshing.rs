//! The first mode of a rectangular tank has ω² = g k tanh(k h), with k = π / length.
//!
//! At this depth, 0.3 of the length, the period hardly depends on the amplitude.

use std::f64::consts::{PI, TAU};

use anyhow::Result;

use super::{Case, Check, Figure, G, Outcome, Reference, Tolerance, Trial, frames};
use crate::sim::Code;
use crate::validation::series::{Series, crossings, mean, peak};

pub const CASE: Case = Case {
    name: "sloshing",
    about: "The period of a tank's first mode",
    spacings: [0.025, 0.0125, 0.025 / 3.0],
    seconds: 2.0 * END,
    sources: &[],
    run,
};

const LENGTH: f64 = 1.0;
const DEPTH: f64 = 0.3;
const END: f64 = 4.0;
/// A sideways pull for half a period sets the water going. This one raises waves of 6.5 cm.
const PULL: f64 = 0.08 * G;

fn run(trial: &mut Trial) -> Result<Outcome> {
    let wavenumber = PI / LENGTH;
    let period = TAU / (G * wavenumber * (wavenumber * DEPTH).tanh()).sqrt();
    let (particles, swing) = slosh(trial, PULL, period / 2.0)?;
    let (_, gentle_swing) = slosh(trial, PULL / 2.0, period / 2.0)?;

    // The first mode has 96/π⁴ of the offset under a steady pull, and the pulse doubles it.
    let amplitude = 2.0 * 96.0 / PI.powi(4) * PULL / G * LENGTH.powi(2) / (12.0 * DEPTH);
    let theory = swing.iter().map(|&[time, _]| [time, -amplitude * (TAU * time / period).cos()]);
    Ok(Outcome {
        particles,
        checks: vec![
            Check::new("period", "s", period, period_of(&swing), Tolerance::Share(0.03)),
            Check::new(
                "period at half the amplitude",
                "s",
                period,
                period_of(&gentle_swing),
                Tolerance::None,
            ),
            Check::new(
                "amplitude lost in a period",
                "%",
                0.0,
                100.0 * loss(&swing),
                Tolerance::None,
            ),
        ],
        figures: vec![Figure {
            title: "Sloshing".into(),
            axes: ["time, s", "centre of mass, m"],
            reference: Reference::Theory(theory.collect()),
            simulated: swing,
        }],
    })
}

/// The number of particles, and how far their centre is from the tank's once the pull has ended.
fn slosh(trial: &mut Trial, pull: f64, release: f64) -> Result<(usize, Series)> {
    let mut simulation = trial.start(&format!(
        "gravity = [{pull}, -{G}, 0]
        tank.size = [{LENGTH}, 0.6, 0.1]
        fluid = [{{ box = {{ min = [0, 0, 0], max = [{LENGTH}, {DEPTH}, 0.1] }} }}]"
    ))?;
    trial.step_to(&mut simulation, release)?;
    let mut level = simulation.scene().clone();
    level.gravity.x = 0.0;
    simulation.apply(simulation.prepare(&level, &Code::default()))?;

    let mut swing = Series::new();
    for time in frames(release, END, 100) {
        let particles = trial.particles_at(&mut simulation, time)?;
        let centre = mean(particles.iter().map(|particle| particle.position[0].into()));
        swing.push([time, centre - LENGTH / 2.0]);
    }
    Ok((simulation.count(), swing))
}

/// Over whole periods, so that an offset doesn't count.
fn period_of(swing: &Series) -> f64 {
    let times: Vec<f64> = crossings(swing, 0.0).into_iter().step_by(2).collect();
    mean(times.windows(2).map(|pair| pair[1] - pair[0]))
}

/// From each crest to the next on the same side.
fn loss(swing: &Series) -> f64 {
    let crest = |span: &[f64]| {
        let within = swing.iter().filter(|at| (span[0]..span[1]).contains(&at[0]));
        peak(&within.map(|&[time, offset]| [time, offset.abs()]).collect::<Series>())[1]
    };
    let crests: Vec<f64> = crossings(swing, 0.0).windows(2).map(crest).collect();
    mean(crests.windows(3).map(|three| 1.0 - three[2] / three[0]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_damped_wave_gives_back_its_period_and_its_loss() {
        let wave = |time: f64| [time, 0.8_f64.powf(time / 1.3) * (TAU * time / 1.3).cos()];
        let swing = frames(0.65, END, 100).map(wave).collect();
        assert!((period_of(&swing) - 1.3).abs() < 1e-3 && (loss(&swing) - 0.2).abs() < 5e-3);
        assert!(period_of(&vec![[0.0, 1.0], [1.0, -1.0]]).is_nan());
    }
}
