//! A dam breaks onto a wet bed (Jánosi et al. 2004; SPHERIC test 5). The front is the foremost
//! place where the surface is 60 mm high. The laboratory's figures are derived from profiles that
//! were traced from photographs.

use anyhow::Result;

use crate::scene::{Scene, Shape, Solid};
use crate::validation::case::{Case, Outcome};
use crate::validation::check::{Check, Tolerance};
use crate::validation::figure::{Figure, Reference};
use crate::validation::series::{Series, rms, sample_times, value_at};
use crate::validation::setup::liquid;
use crate::validation::trial::Trial;

pub const CASE: Case = Case {
    name: "janosi",
    about: "A dam break onto a wet bed, against Jánosi et al. 2004",
    length: BED,
    divisions: [5, 10, 19],
    target_divisions: &[38],
    seconds: 0.7,
    sources: &[],
    run,
};

const BED: f64 = 0.038;
const CREST: f64 = 0.06;
const GATE: f64 = 0.38;
/// The laboratory's times, and the front's x at each.
const FRONT: [[f64; 2]; 8] = [
    [0.156, 0.442],
    [0.219, 0.512],
    [0.281, 0.584],
    [0.343, 0.652],
    [0.406, 0.723],
    [0.468, 0.815],
    [0.531, 0.897],
    [0.593, 0.983],
];

fn run(trial: &Trial) -> Result<Outcome> {
    // The real channel is longer, but no wave gets this far in time. The gate rises at 1.5 m/s.
    let width = 2.0 * trial.spacing;
    let mut scene = Scene::new([1.52, 0.228, width]);
    scene.world.fluids =
        vec![liquid([0.0; 3], [GATE, 0.15, width]), liquid([GATE, 0.0, 0.0], [1.52, BED, width])];
    let gate = Shape::cuboid_around([GATE + 0.001, 0.15, 0.0], [0.002, 0.3, 1.0]);
    scene.world.solids.push(Solid::new(gate));
    scene.add_track("solid.0.box.center.y", &[(0.0, 0.15), (0.2, 0.45)])?;
    let mut run = trial.start(scene)?;
    let mut fronts = Series::new();
    for time in sample_times(0.0, CASE.seconds, 70) {
        let particles = run.particles_at(time)?;
        let high =
            particles.iter().map(|it| it.position).filter(|at| at.y + trial.spacing / 2.0 > CREST);
        let mut places = Vec::from_iter(high.map(|at| at.x));
        // The two foremost particles are left out, so that a stray drop is not taken for the front.
        places.sort_by(|a, b| b.total_cmp(a));
        fronts.push([time, places.get(2).map_or(f64::NAN, |x| x + trial.spacing / 2.0)]);
    }

    // When the gate began to rise is not known, so one shift in time is fitted.
    let error = |shift: f64| rms(FRONT.map(|[time, x]| value_at(&fronts, time - shift) - x));
    let shift =
        sample_times(-0.1, 0.1, 200).min_by(|a, b| error(*a).total_cmp(&error(*b))).unwrap_or(0.0);
    Ok(Outcome {
        particles: run.count(),
        checks: vec![
            Check::new(
                "front, RMS error with the shift",
                "m",
                0.0,
                error(shift),
                Tolerance::Absolute(0.02),
            ),
            Check::new("front, RMS error without it", "m", 0.0, error(0.0), Tolerance::None),
            Check::new("the shift", "s", f64::NAN, shift, Tolerance::None),
        ],
        figures: vec![Figure {
            title: "The front".into(),
            axes: ["time, s", "x, m"],
            reference: Reference::Laboratory(FRONT.into()),
            simulated: fronts.iter().map(|[time, x]| [time + shift, *x]).collect(),
        }],
    })
}
