//! Regular waves have the height that was asked for, keep it, and are not thrown back by the far
//! end.

use std::f64::consts::TAU;

use anyhow::Result;
use nalgebra::Complex;

use crate::scene::{Measure, Waves, wavenumber};
use crate::validation::case::{Case, G, Outcome};
use crate::validation::check::{Check, Tolerance};
use crate::validation::figure::Figure;
use crate::validation::series::{Series, harmonic, mean};
use crate::validation::setup::pool;
use crate::validation::trial::Trial;

pub const CASE: Case = Case {
    name: "waves",
    about: "Regular waves along a flume, and their absorber",
    length: DEPTH,
    // If a wave is under four spacings high, rounding decides whether it passes.
    divisions: [25, 36, 50],
    target_divisions: &[410],
    seconds: 24.0,
    sources: &[],
    run,
};

const DEPTH: f64 = 0.5;
const HEIGHT: f64 = 0.08;
const PERIOD: f64 = 1.2;
/// How many periods are measured, at the end of the run.
const PERIODS: u32 = 4;
/// Each of two rows has this many gauges over half a wavelength, so that a reflection's standing
/// pattern cancels in their mean.
const GAUGES_PER_ROW: usize = 4;

fn run(trial: &Trial) -> Result<Outcome> {
    let (width, k) = (2.0 * trial.spacing, wavenumber(TAU / PERIOD, DEPTH, G));
    let mut scene = pool([15.5, 0.7, width], DEPTH);
    scene.world.waves =
        Some(Waves { height: HEIGHT, period: PERIOD, absorb: Some(1.8), ..Default::default() });
    let mut run = trial.start(scene)?;
    let place = |gauge: usize| {
        TAU / k
            * (0.75 + 5.0 * (gauge / GAUGES_PER_ROW) as f64 + (gauge % GAUGES_PER_ROW) as f64 / 8.0)
    };
    let gauges = std::array::from_fn(|gauge| Measure::Level { x: place(gauge), z: width / 2.0 });
    let from = CASE.seconds - f64::from(PERIODS) * PERIOD;
    run.step_to(from - 0.1)?;
    let records: [Series; 2 * GAUGES_PER_ROW] = run.record(gauges, 0.01, CASE.seconds)?;

    let height = |record: &Series| {
        mean((0..PERIODS).map(|wave| {
            let start = from + f64::from(wave) * PERIOD;
            let levels = || {
                record
                    .iter()
                    .filter(|[time, _]| (start..start + PERIOD).contains(time))
                    .map(|at| at[1])
            };
            levels().fold(f64::MIN, f64::max) - levels().fold(f64::MAX, f64::min)
        }))
    };
    let [near, far] = [0, GAUGES_PER_ROW]
        .map(|first| mean(records[first..][..GAUGES_PER_ROW].iter().map(height)));
    // The far row separates the incident wave from the reflected one (Goda and Suzuki 1976).
    let travelling = |direction: f64| {
        let term = |gauge: usize| {
            let (sin, cos) = (-direction * k * place(gauge)).sin_cos();
            harmonic(&records[gauge], PERIOD, from, CASE.seconds) * Complex::new(cos, sin)
        };
        let sum: Complex<f64> = (GAUGES_PER_ROW..2 * GAUGES_PER_ROW).map(term).sum();
        sum.re.hypot(sum.im)
    };
    Ok(Outcome {
        particles: run.count(),
        checks: vec![
            Check::new("height", "m", HEIGHT, near, Tolerance::Relative(0.05)),
            Check::new(
                "left five wavelengths on",
                "%",
                100.0,
                100.0 * far / near,
                Tolerance::Between(90.0, 105.0),
            ),
            Check::new(
                "reflected",
                "%",
                0.0,
                100.0 * travelling(-1.0) / travelling(1.0),
                Tolerance::Absolute(5.0),
            ),
        ],
        figures: [("Near the paddle", 0), ("Five wavelengths on", GAUGES_PER_ROW)]
            .map(|(title, gauge)| {
                Figure::of_constant(title, ["time, s", "level, m"], DEPTH, records[gauge].clone())
            })
            .into(),
    })
}
