//! Under a smooth wave the pressure on a wall is smooth too: it doesn't jump from step to step as
//! the surface passes through the particles or the cells.

use anyhow::Result;

use super::sloshing::{self, DEPTH, WIDTH, pulled};
use crate::scene::{Measure, Vec3};
use crate::validation::case::{Case, G, Outcome, WATER_DENSITY};
use crate::validation::check::{Check, Tolerance};
use crate::validation::figure::Figure;
use crate::validation::series::{mean_between, rms, value_at, worst};
use crate::validation::trial::Trial;

pub const CASE: Case = Case {
    name: "wall-pressure",
    about: "How steady the pressure on a wall is from step to step, under a wave",
    seconds: 4.0,
    run,
    ..sloshing::CASE
};

const GAUGE_HEIGHT: f64 = 0.1;
/// The limits, in per cent of the hydrostatic pressure. They are chosen, since no theory gives
/// them.
const RMS_JUMP: f64 = 2.0;
const WORST_JUMP: f64 = 10.0;

fn run(trial: &Trial) -> Result<Outcome> {
    let mut run = pulled(trial, 1.0)?;
    // The pressure really does jump when the pull ends, so the record starts later.
    let start = CASE.seconds - 2.0 * sloshing::period();
    run.step_to(start)?;
    let gauge = Measure::Pressure { position: Vec3::new(0.0, GAUGE_HEIGHT, WIDTH / 2.0) };
    let [record] = run.record([gauge], 0.0, CASE.seconds)?;

    // A jump is a reading's distance from the line through its two neighbours. With steps of 1/60
    // s, the wave itself departs from that line by under 0.1 %.
    let still = WATER_DENSITY * G * (DEPTH - GAUGE_HEIGHT);
    let jumps = record.windows(3).map(|three| {
        100.0 * (three[1][1] - value_at(&[three[0], three[2]], three[1][0])).abs() / still
    });
    let mean_pressure = mean_between(&record, start, CASE.seconds);
    Ok(Outcome {
        particles: run.count(),
        checks: vec![
            // Without this check, a gauge that reads nothing would pass as steady.
            Check::new("mean pressure", "Pa", still, mean_pressure, Tolerance::Relative(0.1)),
            Check::new(
                "jump in a step, RMS",
                "%",
                0.0,
                rms(jumps.clone()),
                Tolerance::Absolute(RMS_JUMP),
            ),
            Check::new(
                "jump in a step, worst",
                "%",
                0.0,
                worst(jumps),
                Tolerance::Absolute(WORST_JUMP),
            ),
        ],
        figures: vec![Figure::of_constant(
            "Pressure on the wall, about its mean",
            ["time, s", "pressure, Pa"],
            still,
            record,
        )],
    })
}
