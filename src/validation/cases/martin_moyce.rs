//! The collapse of a column of water, twice as high as it is wide (Martin and Moyce 1952).

use std::f64::consts::SQRT_2;

use anyhow::Result;

use super::{Case, Check, Figure, G, Outcome, Reference, Source, Tolerance, Trial};
use crate::scene::{Measure, Vec3};
use crate::validation::series::{Series, rms, value_at};

pub const CASE: Case = Case {
    name: "martin-moyce",
    about: "A collapsing column, against Martin and Moyce 1952; needs --data",
    spacings: [WIDTH / 10.0, WIDTH / 20.0, WIDTH / 40.0],
    seconds: 0.57,
    sources: &[FRONT, HEIGHT],
    run,
};

/// In widths, over T = t √(2g / width).
const FRONT: Source = Source { file: "martin_moyce_n2_front.csv", column: "Z", span: [41, 333] };
/// At the wall, as a share of the first height, over τ = t √(g / width).
const HEIGHT: Source = Source { file: "martin_moyce_n2_height.csv", column: "H", span: [56, 740] };

const WIDTH: f64 = 0.05715;
/// The real gate took time to lift. This is added to the simulated T, as Lethe's example does.
const GATE_DELAY: f64 = 0.175;

fn run(trial: &mut Trial) -> Result<Outcome> {
    // Long enough that nothing comes back from its far end.
    let (length, roof, top) = (16.0 * WIDTH, 2.5 * WIDTH, 2.0 * WIDTH);
    let mut simulation = trial.start(&format!(
        "tank.size = [{length}, {roof}, {WIDTH}]
        fluid = [{{ box = {{ min = [0, 0, 0], max = [{WIDTH}, {top}, {WIDTH}] }} }}]"
    ))?;
    let gauges =
        [Measure::Front { direction: Vec3::x() }, Measure::Height { x: 0.0, z: WIDTH / 2.0 }];
    let [front, height] = trial.record(&mut simulation, gauges, 0.002, CASE.seconds)?;

    let rate = (G / WIDTH).sqrt();
    let front_after = |delay: f64| -> Series {
        let scaled = front.iter().map(|&[time, x]| [time * rate * SQRT_2 + delay, x / WIDTH]);
        scaled.take_while(|at| at[0] < 3.8).collect()
    };
    let height: Series = height.iter().map(|&[time, y]| [time * rate, y / top]).collect();
    let (real_front, real_height) =
        (trial.laboratory.series(FRONT)?, trial.laboratory.series(HEIGHT)?);
    let check = |quantity, simulated: &Series, real: &Series, tolerance| {
        let errors = real.iter().map(|&[time, value]| value_at(simulated, time) / value - 1.0);
        Check::new(quantity, "%", 0.0, 100.0 * rms(errors), tolerance)
    };
    let (shifted, unshifted) = (front_after(GATE_DELAY), front_after(0.0));
    // Later the water is a film, whose height the laboratory gives to one or two digits.
    let front_ends = f64::from(FRONT.span[1]) / 100.0 / SQRT_2;
    let early = real_height.iter().copied().filter(|at| at[0] <= front_ends).collect();
    Ok(Outcome {
        particles: simulation.count(),
        checks: vec![
            check("front, RMS error with the shift", &shifted, &real_front, Tolerance::Amount(4.0)),
            check("front, RMS error without it", &unshifted, &real_front, Tolerance::None),
            check("height, RMS error over that time", &height, &early, Tolerance::Amount(5.0)),
            check("height, RMS error to the last film", &height, &real_height, Tolerance::None),
        ],
        figures: vec![
            Figure {
                title: "Front, with the shift".into(),
                axes: ["t √(2g/a)", "distance from the wall / a"],
                reference: Reference::Laboratory(real_front),
                simulated: shifted,
            },
            Figure {
                title: "Height at the wall".into(),
                axes: ["t √(g/a)", "height / 2a"],
                reference: Reference::Laboratory(real_height),
                simulated: height,
            },
        ],
    })
}
