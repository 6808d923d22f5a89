//! A solitary wave breaks, and runs up a gentle beach (Synolakis 1987).

use anyhow::Result;

use crate::scene::{Measure, Vec3, WaveKind, Waves};
use crate::validation::case::{Case, Outcome};
use crate::validation::check::{Check, Tolerance};
use crate::validation::figure::Figure;
use crate::validation::laboratory::Source;
use crate::validation::series::{Series, mean, peak};
use crate::validation::setup::{pool, ramp};
use crate::validation::trial::Trial;

pub const CASE: Case = Case {
    name: "synolakis",
    about: "A solitary wave on a beach, against Synolakis 1987; needs --data",
    length: DEPTH,
    divisions: [8, 20, 50],
    target_divisions: &[290],
    seconds: 3.0 * SECONDS,
    sources: &[RUN_UP],
    run,
};

const RUN_UP: Source = Source {
    file: "synolakis_runup.csv",
    against: Some("height_over_depth"),
    column: "runup_over_depth",
    unit: "",
    span: [0.06, 0.4],
};

/// The laboratory used about this depth for waves of these heights.
const DEPTH: f64 = 0.2;
const RUN_PER_RISE: f64 = 19.85;
/// Where the beach begins, and the tank's length.
const TOE: f64 = 15.0 * DEPTH;
const LENGTH: f64 = 50.0 * DEPTH;
const SECONDS: f64 = 9.0;

/// The run-up for a wave height, from a power law fitted to the measurements. They scatter about it
/// by some 5 %.
fn fitted_run_up(points: &Series, height: f64) -> f64 {
    let logs = Vec::from_iter(points.iter().map(|point| point.map(f64::ln)));
    let [x, y] = [0, 1].map(|axis| mean(logs.iter().map(|point| point[axis])));
    let power = mean(logs.iter().map(|at| (at[0] - x) * (at[1] - y)))
        / mean(logs.iter().map(|at| (at[0] - x).powi(2)));
    (y + power * (height.ln() - x)).exp()
}

fn run(trial: &Trial) -> Result<Outcome> {
    let (width, angle, laboratory) =
        (2.0 * trial.spacing, RUN_PER_RISE.recip().atan(), trial.laboratory.series(RUN_UP)?);
    let beach = ramp(
        [TOE + 0.5 * angle.sin(), -0.5 * angle.cos(), 0.0],
        [20.0, 1.0, 2.0],
        angle.to_degrees(),
    );
    let mut outcome = Outcome { particles: 0, checks: Vec::new(), figures: Vec::new() };
    for share in [0.1, 0.2, 0.3] {
        let mut scene = pool([LENGTH, 0.4, width], DEPTH);
        scene.world.waves =
            Some(Waves { kind: WaveKind::Solitary, height: share * DEPTH, ..Default::default() });
        scene.world.solids.push(beach.clone());
        let mut run = trial.start(scene)?;
        let [front] = run.record([Measure::Front { direction: Vec3::x() }], 0.05, SECONDS)?;
        let run_up = Series::from_iter(
            front.iter().map(|&[time, x]| [time, (x - TOE) / RUN_PER_RISE / DEPTH - 1.0]),
        );
        let (name, expected) =
            (format!("run-up of {share} depths"), fitted_run_up(&laboratory, share));
        outcome.checks.push(Check::new(
            &name,
            "depths",
            expected,
            peak(&run_up)[1],
            Tolerance::Relative(0.15),
        ));
        outcome.figures.push(Figure::of_constant(
            &name,
            ["time, s", "shoreline, depths"],
            expected,
            run_up,
        ));
        outcome.particles = run.count();
    }
    Ok(outcome)
}
