//! Under a smooth wave the pressure on a wall is smooth too: it doesn't jump from step to step as
//! the surface passes through the particles or the cells.

use anyhow::Result;

use super::sloshing::{self, DEPTH, WIDTH, pulled};
use crate::scene::{Measure, Vec3};
use crate::validation::case::{Case, G, Outcome, WATER};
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

const GAUGE: f64 = 0.1;
/// In per cent of the still water's pressure. No theory gives these: DFSPH has 2.2 and 10.4.
const RMS_JUMP: f64 = 2.0;
const WORST_JUMP: f64 = 10.0;

fn run(trial: &Trial) -> Result<Outcome> {
    let mut run = pulled(trial, 1.0)?;
    // The end of the pull is a real jump.
    let start = CASE.seconds - 2.0 * sloshing::period();
    run.step_to(start)?;
    let gauge = Measure::Pressure { position: Vec3::new(0.0, GAUGE, WIDTH / 2.0) };
    let [record] = run.record([gauge], 0.0, CASE.seconds)?;

    // From the line through the readings before and after. With steps of 1/60 s the wave itself
    // departs from that by under 0.1 %.
    let still = WATER * G * (DEPTH - GAUGE);
    let jumps = record.windows(3).map(|three| {
        100.0 * (three[1][1] - value_at(&[three[0], three[2]], three[1][0])).abs() / still
    });
    let usual = mean_between(&record, start, CASE.seconds);
    Ok(Outcome {
        particles: run.count(),
        checks: vec![
            // So that a gauge which reads nothing is not called steady.
            Check::new("mean pressure", "Pa", still, usual, Tolerance::Share(0.1)),
            Check::new(
                "jump in a step, RMS",
                "%",
                0.0,
                rms(jumps.clone()),
                Tolerance::Amount(RMS_JUMP),
            ),
            Check::new(
                "jump in a step, worst",
                "%",
                0.0,
                worst(jumps),
                Tolerance::Amount(WORST_JUMP),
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
