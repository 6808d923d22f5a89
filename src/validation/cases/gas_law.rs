//! A head of water presses on the air in the sealed leg of a U-tube, which keeps p V^γ.

use anyhow::Result;

use crate::scene::{Measure, Scene, Vec3};
use crate::validation::case::{Case, G, Outcome, WATER_DENSITY};
use crate::validation::check::{Check, Tolerance};
use crate::validation::figure::Figure;
use crate::validation::series::{mean, mean_between, worst};
use crate::validation::setup::{block, liquid};
use crate::validation::trial::Trial;

pub const CASE: Case = Case {
    name: "gas-law",
    about: "Air under a head of water, in the sealed leg of a U-tube",
    length: 0.1,
    divisions: [2, 4, 8],
    target_divisions: &[2],
    seconds: 30.0,
    sources: &[],
    run,
};

/// The height of the sealed leg's roof.
const ROOF: f64 = 3.0;
/// The levels at the start, in the sealed leg and in the open one.
const LEVELS: [f64; 2] = [1.0, 6.0];

fn run(trial: &Trial) -> Result<Outcome> {
    let (depth, [low, high]) = (2.0 * trial.spacing, LEVELS);
    let mut scene = Scene::new([1.4, 7.0, depth]);
    let divider = block([0.6, 0.5, -1.0], [0.8, 8.0, 1.0]);
    let roof = block([-1.0, ROOF, -1.0], [0.7, 3.2, 1.0]);
    scene.world.solids = vec![divider, roof];
    scene.world.fluids =
        vec![liquid([0.0; 3], [0.8, low, depth]), liquid([0.8, 0.0, 0.0], [1.4, high, depth])];
    let mut run = trial.start(scene)?;
    let gauge = Measure::Pressure { position: Vec3::new(0.3, ROOF - 0.3, trial.spacing) };
    // The bobbing raises ripples across the leg, so the air's volume needs the mean of several gauges.
    let gauges = std::array::from_fn::<_, 7, _>(|index| match index {
        0 => gauge.clone(),
        _ => Measure::Height { x: 0.1 * index as f64 - 0.05, z: trial.spacing },
    });
    let [pressures, heights @ ..] = run.record(gauges, 0.0, CASE.seconds)?;
    let level = |step: usize| [heights[0][step][0], mean(heights.iter().map(|it| it[step][1]))];
    let levels = Vec::from_iter((0..pressures.len()).map(level));

    let air = run.scene().world.air;
    let gas_pressure =
        |level: f64| air.pressure * (((ROOF - low) / (ROOF - level)).powf(air.gamma) - 1.0);
    // Bisection finds the level at which the air's pressure balances the head of water.
    let (mut under, mut over) = (low, ROOF);
    for _ in 0..50 {
        let level = under.midpoint(over);
        if gas_pressure(level) < WATER_DENSITY * G * (high + low - 2.0 * level) {
            under = level;
        } else {
            over = level;
        }
    }
    let settled = |series| mean_between(series, CASE.seconds / 2.0, CASE.seconds);
    let errors = pressures.iter().zip(&levels).map(|([_, pressure], [_, level])| {
        100.0 * (pressure - gas_pressure(*level)) / (air.pressure + pressure)
    });
    let tolerance = Tolerance::Relative(0.03);
    Ok(Outcome {
        particles: run.count(),
        checks: vec![
            Check::new(
                "pressure at rest",
                "Pa",
                gas_pressure(under),
                settled(&pressures),
                tolerance,
            ),
            Check::new("rise of the level", "m", under - low, settled(&levels) - low, tolerance),
            Check::new("worst error of p V^γ", "%", 0.0, worst(errors), Tolerance::Absolute(3.0)),
        ],
        figures: vec![Figure::of_constant(
            "The trapped air",
            ["time, s", "pressure, Pa"],
            gas_pressure(under),
            pressures,
        )],
    })
}
