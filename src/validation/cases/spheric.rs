//! SPHERIC test 2: a dam break against a box, as measured at MARIN (Kleefsman et al. 2005).

use anyhow::Result;

use crate::scene::{Measure, Scene, Vec3};
use crate::validation::case::{Case, Outcome};
use crate::validation::check::{Check, Tolerance};
use crate::validation::figure::{Figure, Reference};
use crate::validation::laboratory::Source;
use crate::validation::series::{Series, mean_between, peak, rms};
use crate::validation::setup::{block, liquid};
use crate::validation::trial::Trial;

pub const CASE: Case = Case {
    name: "spheric-2",
    about: "A dam break against a box, against Kleefsman et al. 2005; needs --data",
    length: 0.55,
    divisions: [11, 22, 55],
    target_divisions: &[55, 110],
    seconds: 6.0 + WINDOW / 2.0,
    sources: &SOURCES,
    run,
};

const HEIGHT_GAUGES: [f64; 4] = [0.496, 0.992, 1.488, 2.638];
const SOURCES: [Source; 5] = [
    heights("h_x0.496"),
    heights("h_x0.992"),
    heights("h_x1.488"),
    heights("h_x2.638"),
    Source {
        file: "kleefsman_pressures.csv",
        against: None,
        column: "P1",
        unit: "Pa",
        span: [0.0, 6.0],
    },
];
/// The laboratory's values are means over this long, so the simulated ones are too.
const WINDOW: f64 = 0.02;

const fn heights(column: &'static str) -> Source {
    Source { file: "kleefsman_heights.csv", against: None, column, unit: "m", span: [0.0, 6.0] }
}

fn run(trial: &Trial) -> Result<Outcome> {
    // The real tank had no roof, so this one is twice as tall.
    let mut scene = Scene::new([3.22, 2.0, 1.0]);
    scene.world.fluids.push(liquid([1.992, 0.0, 0.0], [3.22, 0.55, 1.0]));
    scene.world.solids.push(block([0.6635, 0.0, 0.2985], [0.8245, 0.161, 0.7015]));
    let mut run = trial.start(scene)?;
    let gauges: [Measure; 5] = std::array::from_fn(|index| match HEIGHT_GAUGES.get(index) {
        Some(&x) => Measure::Height { x, z: 0.5 },
        None => Measure::Pressure { position: Vec3::new(0.8245, 0.021, 0.5) },
    });
    let records = run.record(gauges, WINDOW / 10.0, CASE.seconds)?;

    let (height_tolerance, peak_tolerance) = match trial.spacing {
        _ if trial.is_sph() => (0.04, 0.25),
        ..=0.005 => (0.03, 0.2),
        _ => (0.035, 0.2),
    };
    let (mut checks, mut figures) = (Vec::new(), Vec::new());
    for (index, (record, source)) in records.iter().zip(SOURCES).enumerate() {
        let laboratory = trial.laboratory.series(source)?;
        let around = |time: f64| mean_between(record, time - WINDOW / 2.0, time + WINDOW / 2.0);
        let simulated: Series = laboratory.iter().map(|&[time, _]| [time, around(time)]).collect();
        let error =
            rms(simulated.iter().zip(&laboratory).map(|(ours, theirs)| ours[1] - theirs[1]));
        let (title, y_label) = if let Some(x) = HEIGHT_GAUGES.get(index) {
            let quantity = format!("height at x = {x}, RMS error");
            checks.push(Check::new(
                quantity,
                "m",
                0.0,
                error,
                Tolerance::Absolute(height_tolerance),
            ));
            (format!("Height at x = {x} m"), "height, m")
        } else {
            let ([lab_time, lab_peak], [time, peak]) = (peak(&laboratory), peak(&simulated));
            checks.extend([
                Check::new("P1, peak", "Pa", lab_peak, peak, Tolerance::Relative(peak_tolerance)),
                Check::new("P1, time of the peak", "s", lab_time, time, Tolerance::Absolute(0.05)),
                Check::new("P1, RMS error", "Pa", 0.0, error, Tolerance::None),
            ]);
            ("Pressure at P1".into(), "pressure, Pa")
        };
        let reference = Reference::Laboratory(laboratory);
        figures.push(Figure { title, axes: ["time, s", y_label], reference, simulated });
    }
    Ok(Outcome { particles: run.count(), checks, figures })
}
