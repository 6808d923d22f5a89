//! A ship's section sways, heaves and rolls in regular waves (Sundsdal, Greco, Hanssen and Lugni
//! 2025).
//!
//! The hull is a box with round bilges. It has its shape's radius of gyration, 0.137 m against the
//! real 0.144, and the rig's damping is left out.

use std::f64::consts::{FRAC_PI_2, TAU};

use anyhow::Result;

use crate::scene::{Rope, Scene, Shape, Solid, Vec3, Waves, wavenumber};
use crate::validation::case::{Case, G, Outcome};
use crate::validation::check::{Check, Tolerance};
use crate::validation::figure::Figure;
use crate::validation::series::{Series, harmonic, sample_times};
use crate::validation::setup::{pool, water};
use crate::validation::trial::Trial;

pub const CASE: Case = Case {
    name: "sundsdal",
    about: "A ship's section in waves, against Sundsdal et al. 2025",
    length: DRAUGHT,
    divisions: [3, 6, 12],
    target_divisions: &[32],
    seconds: 75.0,
    sources: &[],
    run,
};

const BEAM: f64 = 0.4;
const DRAUGHT: f64 = 0.2;
const HEIGHT: f64 = 0.256;
const BILGE: f64 = 0.051;
/// The height of its centre of mass over the keel.
const CENTRE_OF_MASS: f64 = 0.106;
/// Its mass and its springs' stiffness, for each metre of its length.
const MASS: f64 = 46.8 / 0.586;
const STIFFNESS: f64 = 60.0 / 0.586;
const DEPTH: f64 = 1.0;
/// The height of the centre of mass over the floor, in still water.
const RESTING_HEIGHT: f64 = DEPTH - DRAUGHT + CENTRE_OF_MASS;
/// The hull's distance from the paddle.
const DISTANCE: f64 = 7.0;
/// How many periods are measured.
const PERIODS: f64 = 5.0;
/// They end this long after the waves arrive, before any reflection returns from the paddle.
const WAIT: f64 = 11.0;
/// The waves' period and height, and the laboratory's amplitudes of sway, heave and roll. The heave
/// is from the accelerometers, and the roll is in degrees.
const RUNS: [[f64; 5]; 4] = [
    [1.516, 0.04, 0.0187, 0.025, 4.9],
    [1.21, 0.024, 0.0037, 0.0222, 11.8],
    [1.158, 0.024, 0.0037, 0.0232, 6.9],
    [0.897, 0.04, 0.0077, 0.007, 1.9],
];

/// A prism with the section's outline. Its origin is its centre of mass.
fn hull(length: f64) -> Result<Shape> {
    let bilge = (0..=8).map(|step| {
        let (sin, cos) = (FRAC_PI_2 * f64::from(step) / 8.0).sin_cos();
        [BEAM / 2.0 - BILGE * (1.0 - sin), BILGE * (1.0 - cos)]
    });
    let side = Vec::from_iter(bilge.chain([[BEAM / 2.0, HEIGHT]]));
    let outline =
        Vec::from_iter(side.iter().copied().chain(side.iter().rev().map(|[x, y]| [-x, *y])));
    let end = |z: f64| outline.iter().map(move |&[x, y]| Vec3::new(x, y - CENTRE_OF_MASS, z));
    let vertices = Vec::from_iter(end(length / 2.0).chain(end(-length / 2.0)));

    let count = outline.len() as u32;
    let mut faces = vec![Vec::from_iter(0..count), Vec::from_iter((count..2 * count).rev())];
    let edges = (0..count).map(|at| [at, (at + 1) % count]);
    faces.extend(edges.map(|[a, b]| vec![a, a + count, b + count, b]));
    Ok(Shape::mesh(&vertices, &faces)?)
}

/// A slice of the flume. Its sides are not the real ones, so they have no friction.
fn scene(width: f64, period: f64, height: f64) -> Result<Scene> {
    let mut scene = pool([13.6, 1.3, width], DEPTH);
    water(&mut scene).wall_friction = 0.0;
    scene.world.waves = Some(Waves { height, period, absorb: Some(4.0), ..Default::default() });
    scene.world.solids.push(Solid {
        mass: Some(MASS * width),
        center_of_mass: Some(Vec3::zeros()),
        ..Solid::new(hull(0.998 * width)?.at([DISTANCE, RESTING_HEIGHT, width / 2.0]))
    });
    // Two stretched ropes stand for the rig's springs.
    scene.world.ropes.extend([DISTANCE - 6.0, DISTANCE + 6.0].map(|x| Rope {
        anchor: Vec3::new(x, RESTING_HEIGHT, width / 2.0),
        length: 5.5,
        stiffness: Some(STIFFNESS * width / 2.0),
        ..Rope::on(0)
    }));
    Ok(scene)
}

fn run(trial: &Trial) -> Result<Outcome> {
    let mut outcome = Outcome { particles: 0, checks: Vec::new(), figures: Vec::new() };
    for [period, height, sway, heave, roll] in RUNS {
        let mut run = trial.start(scene(6.0 * trial.spacing, period, height)?)?;
        let k = wavenumber(TAU / period, DEPTH, G);
        let group_speed = TAU / period / k * (0.5 + k * DEPTH / (2.0 * k * DEPTH).sinh());
        let (end, mut motions) = (DISTANCE / group_speed + WAIT, [const { Series::new() }; 3]);
        for time in sample_times(0.0, end + 0.1, (50.0 * end) as u32) {
            let place = run.solid_position_at(time)?;
            let values = [place.x - DISTANCE, place.y - RESTING_HEIGHT, run.roll_at(time)?];
            motions.iter_mut().zip(values).for_each(|(series, value)| series.push([time, value]));
        }
        let parts = [("sway", "m", sway), ("heave", "m", heave), ("roll", "°", roll)];
        for ((name, unit, expected), series) in parts.into_iter().zip(&motions) {
            let found = harmonic(series, period, end - PERIODS * period, end);
            let quantity = format!("waves of {period} s: {name}");
            outcome.checks.push(Check::new(
                quantity,
                unit,
                expected,
                found.re.hypot(found.im),
                Tolerance::Relative(0.2),
            ));
        }
        let [.., rolling] = motions;
        let title = format!("In waves of {period} s");
        outcome.figures.push(Figure::of_constant(&title, ["time, s", "roll, °"], roll, rolling));
        outcome.particles = run.count();
    }
    Ok(outcome)
}
