//! Carbopol slumps until its weight no longer overcomes its yield stress. The gel is Cochard and
//! Ancey's (2009), and the run-outs are those of thin-layer theory.

use std::f64::consts::PI;

use anyhow::Result;

use crate::scene::{Fluid, Scene, Shape, Vec3};
use crate::validation::case::{Case, G, Outcome};
use crate::validation::check::{Check, Tolerance};
use crate::validation::figure::{Figure, Reference};
use crate::validation::series::{Series, sample_times, value_at};
use crate::validation::setup::{liquid, water};
use crate::validation::trial::Trial;

pub const PLANE: Case = Case {
    name: "slump",
    about: "A slump of Carbopol from a wall, against Liu and Mei 1989",
    length: LOCK[1],
    divisions: [30, 60, 120],
    target_divisions: &[60],
    seconds: 2.0 * REST,
    sources: &[],
    run: plane,
};

pub const ROUND: Case = Case {
    name: "round-slump",
    about: "A round slump of Carbopol, against Roussel and Coussot 2005",
    length: CYLINDER[1],
    divisions: [20, 30, 50],
    target_divisions: &[50],
    seconds: 2.0 * REST,
    sources: &[],
    run: round,
};

const YIELD_STRESS: f64 = 89.0;
const DENSITY: f64 = 1000.0;
/// The length or the radius that it starts with, and its height.
const LOCK: [f64; 2] = [0.5, 0.3];
const CYLINDER: [f64; 2] = [0.25, 0.3];
/// When the run-out is read, in seconds. It is read again after as long again.
const REST: f64 = 5.0;

fn carbopol(tank: [f64; 3], fluid: Fluid) -> Scene {
    let mut scene = Scene::new(tank);
    let gel = water(&mut scene);
    (gel.density, gel.yield_stress, gel.viscosity, gel.flow_index) =
        (DENSITY, YIELD_STRESS, 47.68, 0.415);
    scene.world.fluids.push(fluid);
    scene
}

fn plane(trial: &Trial) -> Result<Outcome> {
    let ([length, height], width) = (LOCK, 2.0 * trial.spacing);
    let scene = carbopol([1.8, 0.4, width], liquid([0.0; 3], [length, height, width]));
    let expected = (9.0 * DENSITY * G * (length * height).powi(2) / (8.0 * YIELD_STRESS)).cbrt();
    run_out(trial, scene, expected, |at| at.x, |_| width)
}

fn round(trial: &Trial) -> Result<Outcome> {
    let ([radius, height], middle) = (CYLINDER, 0.75);
    let gel = Fluid::new(Shape::cylinder([middle, height / 2.0, middle], radius, height));
    let scene = carbopol([2.0 * middle, 0.4, 2.0 * middle], gel);
    let volume = PI * radius * radius * height;
    let expected =
        (225.0 * DENSITY * G * volume * volume / (128.0 * PI * PI * YIELD_STRESS)).powf(0.2);
    run_out(
        trial,
        scene,
        expected,
        |at| (at.x - middle).hypot(at.z - middle),
        |reach| 2.0 * PI * reach,
    )
}

/// The front is the foremost particle once as many are left out as make one row along it.
fn run_out(
    trial: &Trial,
    scene: Scene,
    expected: f64,
    reach: impl Fn(Vec3) -> f64,
    front_length: impl Fn(f64) -> f64,
) -> Result<Outcome> {
    let (mut run, mut fronts) = (trial.start(scene)?, Series::new());
    for time in sample_times(0.0, 2.0 * REST, 20) {
        let mut reaches =
            Vec::from_iter(run.particles_at(time)?.iter().map(|it| reach(it.position)));
        reaches.sort_by(|a, b| b.total_cmp(a));
        let row = (front_length(reaches[0]) / trial.spacing).round() as usize;
        fronts.push([time, reaches.get(row).map_or(f64::NAN, |it| it + trial.spacing / 2.0)]);
    }
    let [rest, later] = [REST, 2.0 * REST].map(|time| value_at(&fronts, time));
    Ok(Outcome {
        particles: run.count(),
        checks: vec![
            Check::new("run-out after 5 s", "m", expected, rest, Tolerance::Relative(0.12)),
            Check::new(
                "more in as long again",
                "%",
                0.0,
                100.0 * (later / rest - 1.0),
                Tolerance::Absolute(1.0),
            ),
        ],
        figures: vec![Figure {
            title: "The front".into(),
            axes: ["time, s", "reach, m"],
            reference: Reference::Theory(vec![[0.0, expected], [2.0 * REST, expected]]),
            simulated: fronts,
        }],
    })
}
