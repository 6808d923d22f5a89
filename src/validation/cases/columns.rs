//! Three columns of grains collapse in two dimensions. The reference was computed disc by disc
//! (Lagrée, Staron and Popinet 2011), and the friction is the one that they fitted to it.

use anyhow::Result;

use crate::scene::Scene;
use crate::validation::case::{Case, Outcome};
use crate::validation::check::{Check, Tolerance};
use crate::validation::figure::{Figure, Reference};
use crate::validation::laboratory::Source;
use crate::validation::series::{Series, rms};
use crate::validation::setup::{liquid, water};
use crate::validation::trial::Trial;

pub const CASE: Case = Case {
    name: "columns",
    about: "Collapsing columns of grains, against Lagrée et al. 2011",
    length: HEIGHT,
    divisions: [30, 60, 120],
    target_divisions: &[60],
    seconds: 3.0 * SECONDS,
    sources: &[ASPECTS, HEIGHTS],
    run,
};

const HEIGHT: f64 = 0.3;
const SECONDS: f64 = 2.5;
/// Each column's height over its half width, and its height in grains.
const COLUMNS: [[f64; 2]; 3] = [[0.5, 30.0], [1.42, 65.0], [6.26, 134.0]];
const HEIGHTS: Source = Source {
    file: "lagree_deposits.csv",
    against: Some("x_over_H0"),
    column: "height_over_H0",
    unit: "",
    span: [0.0, 3.95],
};
const ASPECTS: Source = Source { column: "aspect", ..HEIGHTS };
/// The reference's points are this far apart, in heights.
const PITCH: f64 = 0.1;

fn run(trial: &Trial) -> Result<Outcome> {
    let (aspects, heights) = (trial.laboratory.series(ASPECTS)?, trial.laboratory.series(HEIGHTS)?);
    let mut outcome = Outcome { particles: 0, checks: Vec::new(), figures: Vec::new() };
    for [aspect, grains] in COLUMNS {
        let (middle, width) = (5.0 * HEIGHT, 2.0 * trial.spacing);
        let mut scene = Scene::new([2.0 * middle, 1.2 * HEIGHT, width]);
        let discs = water(&mut scene);
        (discs.friction_angle, discs.grain) = (Some(0.32_f64.atan().to_degrees()), HEIGHT / grains);
        let half = HEIGHT / aspect;
        scene.world.fluids.push(liquid([middle - half, 0.0, 0.0], [middle + half, HEIGHT, width]));
        let particles = trial.start(scene)?.particles_at(SECONDS)?;

        // The height is the volume under a tent, and the mean of the heap's two halves.
        let height_at = |x: f64| {
            let tent = |at: f64| (1.0 - (at - x).abs() / PITCH).max(0.0);
            let places = particles.iter().map(|it| (it.position.x - middle) / HEIGHT);
            places.map(|at| tent(at) + tent(-at)).sum::<f64>() * (trial.spacing / HEIGHT).powi(2)
                / (4.0 * PITCH)
        };
        let own = aspects.iter().zip(&heights).filter(|(of, _)| of[1] == aspect);
        let reference: Series = own.map(|(_, point)| *point).collect();
        let simulated: Series = reference.iter().map(|&[x, _]| [x, height_at(x)]).collect();
        let error = rms(reference.iter().zip(&simulated).map(|(a, b)| a[1] - b[1]));
        let top = reference.iter().map(|at| at[1]).fold(0.0, f64::max);
        let quantity = format!("aspect {aspect}: RMS, of the heap's top");
        outcome.checks.push(Check::new(
            quantity,
            "%",
            0.0,
            100.0 * error / top,
            Tolerance::Absolute(8.0),
        ));
        outcome.figures.push(Figure {
            title: format!("Aspect {aspect}"),
            axes: ["x / H", "height / H"],
            reference: Reference::Laboratory(reference),
            simulated,
        });
        outcome.particles = outcome.particles.max(particles.len());
    }
    Ok(outcome)
}
