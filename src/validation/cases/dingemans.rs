//! Waves steepen on a submerged bar, and fall apart into their harmonics behind it (Dingemans
//! 1994).

use std::f64::consts::{SQRT_2, TAU};

use anyhow::Result;

use crate::scene::{Measure, Solid, Waves};
use crate::validation::case::{Case, Outcome};
use crate::validation::check::{Check, Tolerance};
use crate::validation::figure::{Figure, Reference};
use crate::validation::laboratory::Source;
use crate::validation::series::{Series, harmonic, rms, value_at};
use crate::validation::setup::{block, pool, ramp};
use crate::validation::trial::Trial;

pub const CASE: Case = Case {
    name: "dingemans",
    about: "Waves over a bar, against Dingemans 1994; needs --data",
    length: DEPTH,
    divisions: [10, 20, 50],
    target_divisions: &[285],
    seconds: 48.0,
    sources: &SOURCES,
    run,
};

const DEPTH: f64 = 0.8;
const PERIOD: f64 = 2.02 * SQRT_2;
const GAUGES: [f64; 6] = [3.04, 9.44, 20.04, 26.04, 30.44, 37.04];
/// The x of the bar's foot, of both ends of its level top, and of its far foot.
const BAR: [f64; 4] = [11.01, 23.04, 27.04, 33.07];
const BAR_HEIGHT: f64 = 0.6;
/// Three periods of the measurements, late enough for the waves to be steady at every gauge.
const SPAN: [f64; 2] = [55.0, 55.0 + 3.0 * PERIOD];

const fn source(column: &'static str) -> Source {
    Source {
        file: "dingemans_elevations.csv",
        against: None,
        column,
        unit: "m",
        span: [SPAN[0] - 0.1, SPAN[1] + 0.1],
    }
}

const SOURCES: [Source; 6] = [
    source("x3.04"),
    source("x9.44"),
    source("x20.04"),
    source("x26.04"),
    source("x30.44"),
    source("x37.04"),
];

/// A slab whose top joins two points.
fn slope([from, to]: [[f64; 2]; 2]) -> Solid {
    let (run, rise) = (to[0] - from[0], to[1] - from[1]);
    let (length, angle) = (run.hypot(rise), rise.atan2(run));
    let (x, y) =
        (from[0].midpoint(to[0]) + 0.5 * angle.sin(), from[1].midpoint(to[1]) - 0.5 * angle.cos());
    ramp([x, y, 0.0], [length, 1.0, 2.0], angle.to_degrees())
}

fn run(trial: &Trial) -> Result<Outcome> {
    let (width, [foot, rise, fall, end]) = (2.0 * trial.spacing, BAR);
    let mut scene = pool([48.0, 0.96, width], DEPTH);
    scene.world.waves =
        Some(Waves { height: 0.04, period: PERIOD, absorb: Some(9.0), ..Default::default() });
    scene.world.solids = vec![
        slope([[foot, 0.0], [rise, BAR_HEIGHT]]),
        slope([[fall, BAR_HEIGHT], [end, 0.0]]),
        block([rise, -1.0, -1.0], [fall, BAR_HEIGHT, 1.0]),
    ];
    let mut run = trial.start(scene)?;
    let from = CASE.seconds - 4.0 * PERIOD - 0.2;
    run.step_to(from - 0.1)?;
    let records =
        run.record(GAUGES.map(|x| Measure::Level { x, z: width / 2.0 }), 0.02, CASE.seconds)?;
    let laboratory = SOURCES
        .iter()
        .map(|source| trial.laboratory.series(*source))
        .collect::<Result<Vec<_>>>()?;

    // The first gauge gives the phase, and one shift of time then serves them all.
    let phase = |series: &Series, from: f64| {
        let wave = harmonic(series, PERIOD, from, from + 3.0 * PERIOD);
        wave.im.atan2(wave.re) / TAU * PERIOD
    };
    let lag = phase(&records[0], from) - phase(&laboratory[0], SPAN[0]);
    let shift = lag + ((from + 0.1 - SPAN[0] - lag) / PERIOD).ceil() * PERIOD;

    let mut outcome = Outcome { particles: run.count(), checks: Vec::new(), figures: Vec::new() };
    for ((x, record), laboratory) in GAUGES.into_iter().zip(records).zip(laboratory) {
        let simulated = Series::from_iter(
            laboratory.iter().map(|&[time, _]| [time, value_at(&record, time + shift) - DEPTH]),
        );
        let error = rms(laboratory.iter().zip(&simulated).map(|(a, b)| a[1] - b[1]))
            / rms(laboratory.iter().map(|at| at[1]));
        let tolerance = Tolerance::Absolute(if x < foot { 30.0 } else { 50.0 });
        outcome.checks.push(Check::new(
            format!("x = {x} m: RMS error"),
            "%",
            0.0,
            100.0 * error,
            tolerance,
        ));
        let (title, axes) = (format!("x = {x} m"), ["time, s", "elevation, m"]);
        outcome.figures.push(Figure {
            title,
            axes,
            reference: Reference::Laboratory(laboratory),
            simulated,
        });
    }
    Ok(outcome)
}
