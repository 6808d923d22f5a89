//! A ship's section sways, heaves and rolls in regular waves (Sundsdal, Greco, Hanssen and Lugni 2025).
//!
//! The hull is a box with round bilges. It has its shape's radius of gyration, 0.137 m against the real 0.144,
//! and the rig's damping is left out.

use std::f64::consts::{FRAC_PI_2, TAU};
use std::fmt::Write;

use anyhow::Result;

use crate::scene::{Files, Model, wavenumber};
use crate::validation::case::{Case, G, Outcome};
use crate::validation::check::{Check, Tolerance};
use crate::validation::figure::Figure;
use crate::validation::series::{Series, frames, harmonic};
use crate::validation::trial::Trial;

pub const CASE: Case = Case {
    name: "sundsdal",
    about: "A ship's section in waves, against Sundsdal et al. 2025",
    length: DRAUGHT,
    divisions: [3, 6, 12],
    judged_at: &[32],
    seconds: 75.0,
    sources: &[],
    run,
};

const BEAM: f64 = 0.4;
const DRAUGHT: f64 = 0.2;
const HEIGHT: f64 = 0.256;
const BILGE: f64 = 0.051;
/// Of its centre of mass, over the keel.
const CENTRE: f64 = 0.106;
/// Its mass and its springs' stiffness, for each metre of its length.
const MASS: f64 = 46.8 / 0.586;
const STIFFNESS: f64 = 60.0 / 0.586;
const DEPTH: f64 = 1.0;
/// From the paddle.
const PLACE: f64 = 7.0;
/// The periods that are measured. They end this long after the waves arrive, before any is back from the paddle.
const PERIODS: f64 = 5.0;
const WAIT: f64 = 11.0;
/// The waves' period and height, and the amplitudes of sway, of heave by the accelerometers, and of roll in degrees.
const RUNS: [[f64; 5]; 4] = [
    [1.516, 0.04, 0.0187, 0.025, 4.9],
    [1.21, 0.024, 0.0037, 0.0222, 11.8],
    [1.158, 0.024, 0.0037, 0.0232, 6.9],
    [0.897, 0.04, 0.0077, 0.007, 1.9],
];

/// As an OBJ file, about its centre of mass.
fn hull(length: f64) -> String {
    let bilge = (0..=8).map(|step| {
        let (sin, cos) = (FRAC_PI_2 * f64::from(step) / 8.0).sin_cos();
        [BEAM / 2.0 - BILGE * (1.0 - sin), BILGE * (1.0 - cos)]
    });
    let side = Vec::from_iter(bilge.chain([[BEAM / 2.0, HEIGHT]]));
    let outline =
        Vec::from_iter(side.iter().copied().chain(side.iter().rev().map(|[x, y]| [-x, *y])));
    let (mut text, count) = (String::new(), outline.len());
    for z in [length / 2.0, -length / 2.0] {
        outline.iter().for_each(|[x, y]| _ = writeln!(text, "v {x} {} {z}", y - CENTRE));
    }
    let face = |corners: Vec<usize>| {
        format!("f{}\n", String::from_iter(corners.iter().map(|it| format!(" {}", it + 1))))
    };
    text += &(face((0..count).collect()) + &face((count..2 * count).rev().collect()));
    let sides = (0..count).map(|at| [at, (at + 1) % count]);
    text.extend(sides.map(|[a, b]| face(vec![a, a + count, b + count, b])));
    text
}

fn run(trial: &Trial) -> Result<Outcome> {
    let mut outcome = Outcome { particles: 0, checks: Vec::new(), figures: Vec::new() };
    let width = 6.0 * trial.spacing;
    let (y, z, mass, stiffness) =
        (DEPTH - DRAUGHT + CENTRE, width / 2.0, MASS * width, STIFFNESS * width / 2.0);
    for [period, height, sway, heave, roll] in RUNS {
        let mut files = Files::default();
        let model = Model::read("hull.obj", "obj", hull(0.998 * width).as_bytes())?;
        files.models.insert("hull.obj".into(), model.into());
        // Two stretched ropes are its springs. It is a slice of the flume, whose sides have no friction.
        let rope = |x: f64| {
            format!(
                "{{ solid = 0, anchor = [{x}, {y}, {z}], length = 5.5, stiffness = {stiffness} }}"
            )
        };
        let (before, behind) = (rope(PLACE - 6.0), rope(PLACE + 6.0));
        let scene = format!(
            "tank.size = [13.6, 1.3, {width}]
            materials.water.wall_friction = 0
            fluid = [{{ box = {{ min = [0, 0, 0], max = [13.6, {DEPTH}, {width}] }} }}]
            waves = {{ height = {height}, period = {period}, absorb = 4 }}
            solid = [{{ mesh = {{ file = 'hull.obj', position = [{PLACE}, {y}, {z}] }}, mass = {mass}, center_of_mass = [0, 0, 0] }}]
            rope = [{before}, {behind}]"
        );
        let mut run = trial.start_with(&scene, files)?;
        let number = wavenumber(TAU / period, DEPTH, G);
        let group_speed =
            TAU / period / number * (0.5 + number * DEPTH / (2.0 * number * DEPTH).sinh());
        let (end, mut motions) = (PLACE / group_speed + WAIT, [const { Series::new() }; 3]);
        for time in frames(0.0, end + 0.1, (50.0 * end) as u32) {
            let place = run.solid_at(time)?;
            let values = [place.x - PLACE, place.y - y, run.roll_at(time)?];
            motions.iter_mut().zip(values).for_each(|(series, value)| series.push([time, value]));
        }
        let parts = [("sway", "m", sway), ("heave", "m", heave), ("roll", "°", roll)];
        for ((name, unit, real), series) in parts.into_iter().zip(&motions) {
            let found = harmonic(series, period, end - PERIODS * period, end);
            let quantity = format!("waves of {period} s: {name}");
            outcome.checks.push(Check::new(
                quantity,
                unit,
                real,
                found.re.hypot(found.im),
                Tolerance::Share(0.2),
            ));
        }
        let [.., rolling] = motions;
        let title = format!("In waves of {period} s");
        outcome.figures.push(Figure::of_constant(&title, ["time, s", "roll, °"], roll, rolling));
        outcome.particles = run.count();
    }
    Ok(outcome)
}
