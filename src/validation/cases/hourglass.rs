//! Sand leaves a silo at a rate that doesn't depend on how much is left (Beverloo et al. 1961).
//! Water's rate would fall by two fifths over the same span.

use anyhow::Result;

use crate::scene::{Material, Scene};
use crate::validation::case::{Case, G, Outcome};
use crate::validation::check::{Check, Tolerance};
use crate::validation::figure::{Figure, Reference};
use crate::validation::series::{Series, crossings, mean, worst};
use crate::validation::setup::{BOTTOM, block, liquid};
use crate::validation::trial::Trial;

pub const CASE: Case = Case {
    name: "hourglass",
    about: "The steady rate of sand through a slot",
    length: SLOT,
    divisions: [10, 16, 24],
    target_divisions: &[16],
    seconds: 2.5,
    sources: &[],
    run,
};

const SLOT: f64 = 0.04;
const WIDTH: f64 = 0.16;
const SHELF: [f64; 2] = [0.06, 0.08];
const TOP: f64 = 0.68;
/// The rate is measured between each of these shares of the sand and the next.
const LEFT: [f64; 5] = [0.85, 0.7, 0.55, 0.4, 0.25];

fn run(trial: &Trial) -> Result<Outcome> {
    let depth = 2.0 * trial.spacing;
    let mut scene = Scene::new([WIDTH, TOP + 0.04, depth]);
    scene.world.tank.open[BOTTOM] = true;
    scene.world.materials = vec![Material::named("sand")];
    scene.world.fluids.push(liquid([0.0, SHELF[1], 0.0], [WIDTH, TOP, depth]));
    scene.world.solids = vec![
        block([-1.0, SHELF[0], -1.0], [(WIDTH - SLOT) / 2.0, SHELF[1], 1.0]),
        block([(WIDTH + SLOT) / 2.0, SHELF[0], -1.0], [1.0, SHELF[1], 1.0]),
    ];
    let mut run = trial.start(scene)?;
    let (particles, mut left) = (run.count(), Series::new());
    while run.time() < CASE.seconds {
        run.step()?;
        left.push([run.time(), run.count() as f64 / particles as f64]);
    }
    let times = LEFT.map(|share| crossings(&left, share).first().copied().unwrap_or(f64::NAN));
    let rates = Vec::from_iter(
        (1..LEFT.len()).map(|at| (LEFT[at - 1] - LEFT[at]) / (times[at] - times[at - 1])),
    );
    let rate = mean(rates.iter().copied());
    let swing = worst(rates.iter().map(|it| it / rate - 1.0));
    let coefficient = rate * WIDTH * (TOP - SHELF[1]) / (G * SLOT.powi(3)).sqrt();
    Ok(Outcome {
        particles,
        checks: vec![
            Check::new(
                "the rate's worst change",
                "%",
                0.0,
                100.0 * swing,
                Tolerance::Absolute(10.0),
            ),
            Check::new("the rate, over √(g D³)", "", f64::NAN, coefficient, Tolerance::None),
        ],
        figures: vec![Figure {
            title: "What is left".into(),
            axes: ["time, s", "share"],
            reference: Reference::Theory(vec![[times[0], LEFT[0]], [times[4], LEFT[4]]]),
            simulated: left,
        }],
    })
}
