//! A tank that is shaken near resonance from rest, so that its waves beat (Faltinsen et al. 2000).

use std::f64::consts::TAU;

use anyhow::Result;

use crate::scene::Measure;
use crate::validation::case::{Case, Outcome};
use crate::validation::check::{Check, Tolerance};
use crate::validation::figure::{Figure, Reference};
use crate::validation::laboratory::Source;
use crate::validation::series::{rms, value_at};
use crate::validation::setup::{pool, water};
use crate::validation::trial::Trial;

pub const CASE: Case = Case {
    name: "faltinsen",
    about: "A shaken tank, against Faltinsen et al. 2000; needs --data",
    length: LENGTH,
    divisions: [69, 115, 173],
    target_divisions: &[173],
    seconds: ELEVATION.span[1],
    sources: &[ELEVATION],
    run,
};

const ELEVATION: Source = Source {
    file: "faltinsen_elevation.csv",
    against: None,
    column: "elevation",
    unit: "m",
    span: [0.101, 9.892],
};

const LENGTH: f64 = 1.73;
const DEPTH: f64 = 0.6;
const PERIOD: f64 = 1.3;
/// The amplitude is uncertain. PySPH's example has 0.032 m, and this value fits linear theory
/// better.
const AMPLITUDE: f64 = 0.029;

fn run(trial: &Trial) -> Result<Outcome> {
    // This is a slice of the tank. Its sides are not the real ones, so they have no friction.
    let (width, depth) = (4.0 * trial.spacing, (DEPTH / trial.spacing).round() * trial.spacing);
    let mut scene = pool([LENGTH, 1.3, width], depth);
    water(&mut scene).wall_friction = 0.0;
    let mut run = trial.start(scene)?;
    let gauge = Measure::Height { x: 0.05, z: width / 2.0 };
    let (still, mut simulated) = (run.read(&gauge)?, vec![[0.0, 0.0]]);
    while run.time() < CASE.seconds {
        // The tank moves as a cosine, and `tank.shake` is a sine, so gravity stands in for it.
        let (rate, middle) = (TAU / PERIOD, run.time() + run.last_step() / 2.0);
        run.edit(|scene| scene.world.gravity.x = AMPLITUDE * rate * rate * (rate * middle).cos())?;
        run.step()?;
        simulated.push([run.time(), run.read(&gauge)? - still]);
    }

    let laboratory = trial.laboratory.series(ELEVATION)?;
    let error = rms(laboratory.iter().map(|&[time, value]| value_at(&simulated, time) - value));
    Ok(Outcome {
        particles: run.count(),
        checks: vec![Check::new(
            "elevation, RMS error",
            "m",
            0.0,
            error,
            Tolerance::Absolute(0.025),
        )],
        figures: vec![Figure {
            title: "Elevation 0.05 m from the wall".into(),
            axes: ["time, s", "elevation, m"],
            reference: Reference::Laboratory(laboratory),
            simulated,
        }],
    })
}
