//! A full tube that is closed at its top empties through a sharp hole in its floor. Air must get in
//! by the same hole, so it glugs, and takes 3.0 L / √(g D) · (D / d)^2.5 (Clanet and Searby 2004).

use std::f64::consts::PI;

use anyhow::Result;

use crate::scene::{Fluid, Measure, Scene, Shape, Solid, Vec3};
use crate::validation::case::{Case, G, Outcome};
use crate::validation::check::{Check, Tolerance};
use crate::validation::figure::{Figure, Reference};
use crate::validation::series::{Series, crossings, mean_between};
use crate::validation::setup::{SURFACE_TENSION, inverted_tube, water};
use crate::validation::trial::Trial;

pub const CASE: Case = Case {
    name: "bottle",
    about: "How long a bottle takes to empty, against Clanet and Searby 2004",
    length: BORE,
    divisions: [16, 32, 48],
    target_divisions: &[80],
    seconds: 20.0,
    sources: &[],
    run,
};

const BORE: f64 = 0.174;
const LENGTH: f64 = 0.4;
const WALL: f64 = 0.02;
const OUTER_RADIUS: f64 = BORE / 2.0 + WALL;
/// The height of the floor's top, and its thickness.
const FLOOR: f64 = 0.1;
const PLATE: f64 = 0.003;
/// The hole is a polygon with the circle's area.
const SIDES: u32 = 12;
/// The level falls at a steady rate, so a run stops with this fraction left, and is extrapolated.
const FINAL_FRACTION: f64 = 0.2;

fn scene(hole: f64) -> Scene {
    let mut scene = inverted_tube(OUTER_RADIUS, FLOOR + LENGTH + WALL, WALL);
    scene.world.solids.splice(..0, floor_plates(hole));
    water(&mut scene).surface_tension = SURFACE_TENSION;
    let middle = [OUTER_RADIUS, FLOOR + LENGTH / 2.0, OUTER_RADIUS];
    scene.world.fluids.push(Fluid::new(Shape::cylinder(middle, BORE / 2.0, LENGTH)));
    scene
}

/// A ring of plates, one for each side of a hole with this diameter.
fn floor_plates(hole: f64) -> impl Iterator<Item = Solid> {
    let half_angle = PI / f64::from(SIDES);
    let apothem = hole / 2.0 * (half_angle / half_angle.tan()).sqrt();
    let size = [OUTER_RADIUS - apothem, PLATE, 2.0 * OUTER_RADIUS * half_angle.tan()];
    let from_axis = (apothem + OUTER_RADIUS) / 2.0;
    (0..SIDES).map(move |side| {
        let angle = 2.0 * half_angle * f64::from(side);
        let [x, z] = [angle.cos(), -angle.sin()].map(|it| OUTER_RADIUS + from_axis * it);
        let plate = Shape::cuboid_around([x, FLOOR - PLATE / 2.0, z], size);
        Solid::new(plate.rotated([0.0, angle.to_degrees(), 0.0]))
    })
}

fn run(trial: &Trial) -> Result<Outcome> {
    let mut outcome = Outcome { particles: 0, checks: Vec::new(), figures: Vec::new() };
    for bore_ratio in [2.0_f64, 3.0] {
        let mut run = trial.start(scene(BORE / bore_ratio))?;
        let expected = 3.0 * LENGTH / (G * BORE).sqrt() * bore_ratio.powf(2.5);
        let position = Vec3::new(OUTER_RADIUS, FLOOR + LENGTH - WALL, OUTER_RADIUS);
        let gauge = Measure::Pressure { position };
        let (full, mut fractions_left, mut pressures) = (run.count(), Series::new(), Series::new());
        while run.time() < 2.0 * expected && run.count() as f64 > FINAL_FRACTION * full as f64 {
            run.step_to(run.time() + 0.01)?;
            fractions_left.push([run.time(), run.count() as f64 / full as f64]);
            pressures.push([run.time(), run.read(&gauge)?]);
        }
        let [time, left] = fractions_left[fractions_left.len() - 1];
        // A glug swings the air's pressure by more than the head of a tenth of the hole.
        let swings = pressures
            .iter()
            .map(|&[at, value]| [at, value - mean_between(&pressures, at - 0.25, at + 0.25)]);
        let glugs = crossings(&Vec::from_iter(swings), 100.0 * G * BORE / bore_ratio).len() / 2;

        let name = format!("hole of 1/{bore_ratio}");
        outcome.particles = full;
        outcome.checks.extend([
            Check::new(
                format!("{name}: time to empty"),
                "s",
                expected,
                time / (1.0 - left),
                Tolerance::Relative(0.25),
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
            simulated: fractions_left,
        });
    }
    Ok(outcome)
}
