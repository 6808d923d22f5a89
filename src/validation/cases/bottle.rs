//! A full tube that is closed at its top empties through a sharp hole in its floor. Air must get in by the
//! same hole, so it glugs, and takes 3.0 L / √(g D) · (D / d)^2.5 (Clanet and Searby 2004).

use std::f64::consts::PI;

use anyhow::Result;

use crate::scene::{Measure, Vec3};
use crate::validation::case::{Case, G, Outcome};
use crate::validation::check::{Check, Tolerance};
use crate::validation::figure::{Figure, Reference};
use crate::validation::series::{Series, crossings, mean_between};
use crate::validation::trial::Trial;

pub const CASE: Case = Case {
    name: "bottle",
    about: "How long a bottle takes to empty, against Clanet and Searby 2004",
    length: BORE,
    divisions: [16, 32, 48],
    judged_at: &[80],
    seconds: 20.0,
    sources: &[],
    run,
};

const BORE: f64 = 0.174;
const LENGTH: f64 = 0.4;
const WALL: f64 = 0.02;
/// The height of the floor's top, and its thickness.
const FLOOR: f64 = 0.1;
const PLATE: f64 = 0.003;
/// The hole is a polygon with the circle's area.
const SIDES: u32 = 12;
/// The level falls at a steady rate, which is taken until this much is left.
const LEFT: f64 = 0.2;

fn scene(hole: f64) -> String {
    let (outer, height, half_turn) =
        (BORE / 2.0 + WALL, FLOOR + LENGTH + WALL, PI / f64::from(SIDES));
    let apothem = hole / 2.0 * (half_turn / half_turn.tan()).sqrt();
    let plates = (0..SIDES).map(|side| {
        let (angle, reach) = (2.0 * half_turn * f64::from(side), (apothem + outer) / 2.0);
        let [x, z] = [angle.cos(), -angle.sin()].map(|it| outer + reach * it);
        let (y, long, wide) = (FLOOR - PLATE / 2.0, outer - apothem, 2.0 * outer * half_turn.tan());
        let turn = angle.to_degrees();
        format!("{{ box = {{ center = [{x}, {y}, {z}], size = [{long}, {PLATE}, {wide}], rotation = [0, {turn}, 0] }} }},")
    });
    let (plates, width, tube) = (String::from_iter(plates), 2.0 * outer, 2.0 * height);
    let (radius, middle) = (BORE / 2.0, FLOOR + LENGTH / 2.0);
    format!(
        "tank = {{ size = [{width}, {height}, {width}], open = ['-y'] }}
        materials.water.surface_tension = 0.072
        solid = [{plates}
            {{ cylinder = {{ center = [{outer}, 0, {outer}], radius = {outer}, height = {tube} }}, hollow = {WALL} }}]
        fluid = [{{ cylinder = {{ center = [{outer}, {middle}, {outer}], radius = {radius}, height = {LENGTH} }} }}]"
    )
}

fn run(trial: &Trial) -> Result<Outcome> {
    let mut outcome = Outcome { particles: 0, checks: Vec::new(), figures: Vec::new() };
    for narrowing in [2.0_f64, 3.0] {
        let mut run = trial.start(&scene(BORE / narrowing))?;
        let expected = 3.0 * LENGTH / (G * BORE).sqrt() * narrowing.powf(2.5);
        let axis = BORE / 2.0 + WALL;
        let gauge = Measure::Pressure { position: Vec3::new(axis, FLOOR + LENGTH - WALL, axis) };
        let (full, mut shares, mut pressures) = (run.count(), Series::new(), Series::new());
        while run.time() < 2.0 * expected && run.count() as f64 > LEFT * full as f64 {
            run.step_to(run.time() + 0.01)?;
            shares.push([run.time(), run.count() as f64 / full as f64]);
            pressures.push([run.time(), run.read(&gauge)?]);
        }
        let [time, left] = shares[shares.len() - 1];
        // A glug swings the air's pressure by more than the head of a tenth of the hole.
        let swings = pressures
            .iter()
            .map(|&[at, value]| [at, value - mean_between(&pressures, at - 0.25, at + 0.25)]);
        let glugs = crossings(&Vec::from_iter(swings), 100.0 * G * BORE / narrowing).len() / 2;

        let name = format!("hole of 1/{narrowing}");
        outcome.particles = full;
        outcome.checks.extend([
            Check::new(
                format!("{name}: time to empty"),
                "s",
                expected,
                time / (1.0 - left),
                Tolerance::Share(0.25),
            ),
            Check::new(
                format!("{name}: glugs a second"),
                "",
                f64::NAN,
                glugs as f64 / time,
                Tolerance::Between(1.0, 20.0),
            ),
        ]);
        outcome.figures.push(Figure {
            title: format!("A {name} of the bore"),
            axes: ["time, s", "share left"],
            reference: Reference::Theory(vec![[0.0, 1.0], [expected, 0.0]]),
            simulated: shares,
        });
    }
    Ok(outcome)
}
