//! The collapse of a column of water, twice as high as it is wide (Martin and Moyce 1952).

use std::f64::consts::SQRT_2;

use anyhow::Result;

use crate::scene::{Measure, Scene, Vec3};
use crate::validation::case::{Case, G, Outcome};
use crate::validation::check::{Check, Tolerance};
use crate::validation::figure::{Figure, Reference};
use crate::validation::laboratory::Source;
use crate::validation::series::{Series, rms, value_at};
use crate::validation::setup::liquid;
use crate::validation::trial::Trial;

pub const CASE: Case = Case {
    name: "martin-moyce",
    about: "A collapsing column, against Martin and Moyce 1952; needs --data",
    length: WIDTH,
    divisions: [10, 20, 40],
    target_divisions: &[40],
    seconds: 0.57,
    sources: &[FRONT, HEIGHT],
    run,
};

/// The front's position in column widths, against T = t √(2g / width).
const FRONT: Source = Source {
    file: "martin_moyce_n2_front.csv",
    against: Some("T"),
    column: "Z",
    unit: "",
    span: [0.41, 3.33],
};
/// The height at the wall, as a fraction of the initial height, against τ = t √(g / width).
const HEIGHT: Source = Source {
    file: "martin_moyce_n2_height.csv",
    against: Some("tau"),
    column: "H",
    unit: "",
    span: [0.56, 7.4],
};

const WIDTH: f64 = 0.05715;
/// The real gate took time to lift. This is added to the simulated T, as Lethe's example does.
const GATE_DELAY: f64 = 0.175;

fn run(trial: &Trial) -> Result<Outcome> {
    // The tank is so long that nothing comes back from its far end.
    let mut scene = Scene::new([16.0 * WIDTH, 2.5 * WIDTH, WIDTH]);
    let top = 2.0 * WIDTH;
    scene.world.fluids.push(liquid([0.0; 3], [WIDTH, top, WIDTH]));
    let mut run = trial.start(scene)?;
    let gauges =
        [Measure::Front { direction: Vec3::x() }, Measure::Height { x: 0.0, z: WIDTH / 2.0 }];
    let [front, height] = run.record(gauges, 0.002, CASE.seconds)?;

    let rate = (G / WIDTH).sqrt();
    let front_after = |delay: f64| -> Series {
        let scaled = front.iter().map(|&[time, x]| [time * rate * SQRT_2 + delay, x / WIDTH]);
        scaled.take_while(|at| at[0] < 3.8).collect()
    };
    let height: Series = height.iter().map(|&[time, y]| [time * rate, y / top]).collect();
    let (lab_front, lab_height) =
        (trial.laboratory.series(FRONT)?, trial.laboratory.series(HEIGHT)?);
    let check = |quantity, simulated: &Series, laboratory: &Series, tolerance| {
        let errors =
            laboratory.iter().map(|&[time, value]| value_at(simulated, time) / value - 1.0);
        Check::new(quantity, "%", 0.0, 100.0 * rms(errors), tolerance)
    };
    let (shifted, unshifted) = (front_after(GATE_DELAY), front_after(0.0));
    let mut checks = vec![
        check("front, RMS error with the shift", &shifted, &lab_front, Tolerance::Absolute(4.0)),
        check("front, RMS error without it", &unshifted, &lab_front, Tolerance::None),
        check("height, RMS error to the last film", &height, &lab_height, Tolerance::Absolute(6.0)),
    ];
    if trial.is_sph() {
        // SPH leaves too thick a film, which would hide a change in the fall before it.
        let front_ends = FRONT.span[1] / SQRT_2;
        let early = lab_height.iter().copied().filter(|at| at[0] <= front_ends).collect();
        let quantity = "height, RMS error over that time";
        checks.insert(2, check(quantity, &height, &early, Tolerance::Absolute(5.0)));
    }
    Ok(Outcome {
        particles: run.count(),
        checks,
        figures: vec![
            Figure {
                title: "Front, with the shift".into(),
                axes: ["t √(2g/a)", "distance from the wall / a"],
                reference: Reference::Laboratory(lab_front),
                simulated: shifted,
            },
            Figure {
                title: "Height at the wall".into(),
                axes: ["t √(g/a)", "height / 2a"],
                reference: Reference::Laboratory(lab_height),
                simulated: height,
            },
        ],
    })
}
