//! The first mode of a rectangular tank has ω² = g k tanh(k h), with k = π / length.
//!
//! At this depth, 0.3 of the length, the period hardly depends on the amplitude.

use std::f64::consts::{PI, TAU};

use anyhow::Result;

use crate::validation::case::{Case, G, Outcome};
use crate::validation::check::{Check, Tolerance};
use crate::validation::figure::{Figure, Reference};
use crate::validation::fit::loss_per_period;
use crate::validation::series::{Series, crossings, mean, sample_times};
use crate::validation::setup::pool;
use crate::validation::trial::{Run, Trial};

pub const CASE: Case = Case {
    name: "sloshing",
    about: "The period of a tank's first mode and its loss, at three amplitudes",
    length: WIDTH,
    divisions: [4, 8, 12],
    target_divisions: &[4],
    seconds: 3.0 * END,
    sources: &[],
    run,
};

pub const LENGTH: f64 = 1.0;
pub const DEPTH: f64 = 0.3;
pub const WIDTH: f64 = 0.1;
/// The run lasts for six periods after the pull, enough to resolve a loss of a few tenths of a per
/// cent.
const END: f64 = 8.6;
/// The period is read before this time, while even a strongly damped wave stands out from the
/// noise.
const PERIOD_READ_UNTIL: f64 = 4.0;
/// A sideways pull for half a period sets the water going.
const PULL: f64 = 0.08 * G;

pub fn period() -> f64 {
    let wavenumber = PI / LENGTH;
    TAU / (G * wavenumber * (wavenumber * DEPTH).tanh()).sqrt()
}

/// The tank, just after `share` of the pull has set its water going.
pub fn pulled<'a>(trial: &'a Trial, share: f64) -> Result<Run<'a>> {
    let mut scene = pool([LENGTH, 0.6, WIDTH], DEPTH);
    scene.world.gravity.x = share * PULL;
    let mut run = trial.start(scene)?;
    run.step_to(period() / 2.0)?;
    run.edit(|scene| scene.world.gravity.x = 0.0)?;
    Ok(run)
}

fn run(trial: &Trial) -> Result<Outcome> {
    let period = period();
    let tolerance = Tolerance::Relative(if trial.is_sph() { 0.03 } else { 0.015 });
    let mut outcome = Outcome { particles: 0, checks: Vec::new(), figures: Vec::new() };
    for (share, at) in [(1.0, ""), (0.5, " at half the amplitude"), (0.125, " at an eighth")] {
        let (mut run, mut offsets) = (pulled(trial, share)?, Series::new());
        for time in sample_times(period / 2.0, END, 240) {
            let centre = mean(run.particles_at(time)?.iter().map(|particle| particle.position.x));
            offsets.push([time, centre - LENGTH / 2.0]);
        }
        let loss = 100.0 * loss_per_period(&offsets, period);
        outcome.particles = run.count();
        outcome.checks.extend([
            Check::new(format!("period{at}"), "s", period, period_of(&offsets), tolerance),
            Check::new(format!("loss a period{at}"), "%", 0.0, loss, Tolerance::Between(0.0, 3.0)),
        ]);

        // The first mode has 96/π⁴ of the offset under a steady pull, and the pulse doubles it.
        let amplitude =
            2.0 * 96.0 / PI.powi(4) * share * PULL / G * LENGTH.powi(2) / (12.0 * DEPTH);
        let theory =
            offsets.iter().map(|&[time, _]| [time, -amplitude * (TAU * time / period).cos()]);
        outcome.figures.push(Figure {
            title: format!("Sloshing{at}"),
            axes: ["time, s", "centre of mass, m"],
            reference: Reference::Theory(theory.collect()),
            simulated: offsets,
        });
    }
    Ok(outcome)
}

/// The mean time between every second zero crossing, which a constant offset doesn't change.
fn period_of(offsets: &Series) -> f64 {
    let timed = crossings(offsets, 0.0).into_iter().take_while(|&time| time <= PERIOD_READ_UNTIL);
    let times: Vec<f64> = timed.step_by(2).collect();
    mean(times.windows(2).map(|pair| pair[1] - pair[0]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_damped_wave_gives_back_its_period() {
        let wave = |time: f64| [time, 0.8_f64.powf(time / 1.3) * (TAU * time / 1.3).cos()];
        let offsets = sample_times(0.65, END, 240).map(wave).collect();
        assert!((period_of(&offsets) - 1.3).abs() < 1e-3);
        assert!(period_of(&vec![[0.0, 1.0], [1.0, -1.0]]).is_nan());
    }
}
