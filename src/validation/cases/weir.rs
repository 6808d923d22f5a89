//! A river over a broad crest with a round nose passes at critical depth, and stands one and a half
//! times as high before it (Bélanger 1849).

use anyhow::Result;

use crate::scene::{Inlet, Measure, Outlet, Scene, Side, Solid};
use crate::validation::case::{Case, G, Outcome};
use crate::validation::check::{Check, Tolerance};
use crate::validation::figure::Figure;
use crate::validation::series::mean_between;
use crate::validation::setup::{block, cylinder_across, liquid};
use crate::validation::trial::Trial;

pub const CASE: Case = Case {
    name: "weir",
    about: "A river over a broad-crested weir",
    length: CREST,
    divisions: [10, 25, 60],
    target_divisions: &[360],
    seconds: 12.0,
    sources: &[],
    run,
};

/// The weir's height, and where its level part begins and ends.
const CREST: f64 = 0.2;
const SPAN: [f64; 2] = [1.2, 2.2];
/// The discharge per unit width, in m²/s.
const FLOW: f64 = 0.1;
const SETTLED: f64 = 8.0;

fn run(trial: &Trial) -> Result<Outcome> {
    // This is a slice of a wide river.
    let (width, [nose, end]) = (2.0 * trial.spacing, SPAN);
    let mut scene = Scene::new([2.4, 0.6, width]);
    scene.world.fluids.push(liquid([0.0; 3], [nose, 0.3, width]));
    scene.world.inlets.push(Inlet {
        side: Side::LowX,
        discharge: FLOW * width,
        ..Default::default()
    });
    scene.world.outlets.push(Outlet { side: Side::HighX, ..Default::default() });
    scene.world.solids = vec![
        Solid::new(cylinder_across([nose, 0.0, 0.0], CREST, 1.0)),
        block([nose, -1.0, -1.0], [end, CREST, 1.0]),
    ];
    let mut run = trial.start(scene)?;
    let (level, middle) = (|x| Measure::Level { x, z: width / 2.0 }, nose.midpoint(end));
    let through = Measure::Discharge { x: Some(middle), y: None, z: None };
    let [before, over, passed] =
        run.record([level(0.5), level(middle), through], 0.05, CASE.seconds)?;
    let steady = |series: &[[f64; 2]]| mean_between(series, SETTLED, CASE.seconds);

    let critical = (FLOW * FLOW / G).cbrt();
    // The approaching water's own speed is part of its head.
    let head = (0..5)
        .fold(0.0, |head: f64, _| 1.5 * critical - (FLOW / (CREST + head)).powi(2) / (2.0 * G));
    let tolerance = Tolerance::Relative(0.07);
    Ok(Outcome {
        particles: run.count(),
        checks: vec![
            Check::new(
                "level before it, over the crest",
                "m",
                head,
                steady(&before) - CREST,
                tolerance,
            ),
            Check::new("depth on the crest", "m", critical, steady(&over) - CREST, tolerance),
            Check::new(
                "discharge",
                "m²/s",
                FLOW,
                steady(&passed) / width,
                Tolerance::Relative(0.03),
            ),
        ],
        figures: vec![
            Figure::of_constant("Before the weir", ["time, s", "level, m"], CREST + head, before),
            Figure::of_constant("On its crest", ["time, s", "level, m"], CREST + critical, over),
        ],
    })
}
