//! A bubble rises through a thick liquid in a closed box: case 2 of Hysing et al. 2009, and the
//! same in three dimensions (Adelsberger et al. 2014). The figures are those of other codes, whose
//! gas has a thousandth of the liquid's density.

use anyhow::Result;

use crate::scene::{Material, Scene, Shape, Vec3};
use crate::validation::case::{Case, Outcome};
use crate::validation::check::{Check, Tolerance};
use crate::validation::figure::Figure;
use crate::validation::series::{Series, peak, sample_times};
use crate::validation::setup::{add_bubble, cylinder_across, pool};
use crate::validation::trial::Trial;
use crate::validation::void::Void;

pub const IN_2D: Case = Case {
    name: "hysing",
    about: "A rising bubble in two dimensions, against Hysing et al. 2009",
    length: DIAMETER,
    divisions: [20, 40, 80],
    target_divisions: &[40],
    seconds: 3.0,
    sources: &[],
    run: run_2d,
};

pub const IN_3D: Case = Case {
    name: "hysing-3d",
    about: "The same bubble in three dimensions",
    length: DIAMETER,
    divisions: [10, 18, 32],
    target_divisions: &[40],
    seconds: 1.05,
    sources: &[],
    run: run_3d,
};

const DIAMETER: f64 = 0.5;

/// A sealed box that is full of the benchmark's liquid, but for the bubble.
fn scene(depth: f64, wall_friction: f64, bubble: Shape) -> Scene {
    let mut scene = pool([1.0, 2.0, depth], 2.0);
    scene.world.gravity.y = -0.98;
    scene.world.tank.sealed = true;
    scene.world.materials = vec![Material {
        viscosity: 10.0,
        surface_tension: 1.96,
        wall_friction,
        ..Default::default()
    }];
    add_bubble(&mut scene, bubble);
    scene
}

/// The benchmark has no slip at its floor and lid, and free slip at its sides. Here all walls slip.
fn run_2d(trial: &Trial) -> Result<Outcome> {
    let bubble = cylinder_across([0.5, 0.5, 0.0], DIAMETER / 2.0, 1.0);
    let scene = scene(2.0 * trial.spacing, 0.0, bubble);
    let (mut outcome, height) =
        rise(trial, scene, IN_2D.seconds, 0.2502, Tolerance::Relative(0.08))?;
    outcome.checks.push(Check::new("centre at 3 s", "m", 1.138, height, Tolerance::Relative(0.08)));
    Ok(outcome)
}

fn run_3d(trial: &Trial) -> Result<Outcome> {
    let scene = scene(1.0, 1.0, Shape::sphere([0.5; 3], DIAMETER / 2.0));
    Ok(rise(trial, scene, IN_3D.seconds, 0.370, Tolerance::Relative(0.12))?.0)
}

/// Checks the bubble's top speed. Also returns the height of its centre at the end.
fn rise(
    trial: &Trial,
    scene: Scene,
    seconds: f64,
    top_speed: f64,
    tolerance: Tolerance,
) -> Result<(Outcome, f64)> {
    let size = scene.world.tank.size;
    let (mut run, mut speeds) = (trial.start(scene)?, Series::new());
    let air_in_particles = size.product() / trial.spacing.powi(3) - run.count() as f64;
    for time in sample_times(0.0, seconds, (20.0 * seconds) as u32) {
        // As much liquid goes down as air goes up.
        let sinking: f64 = run.particles_at(time)?.iter().map(|it| it.velocity.y).sum();
        speeds.push([time, -sinking / air_in_particles]);
    }
    let void = Void::within(&run.particles_at(seconds)?, [Vec3::zeros(), size], trial.spacing);
    let outcome = Outcome {
        particles: run.count(),
        checks: vec![Check::new("top speed", "m/s", top_speed, peak(&speeds)[1], tolerance)],
        figures: vec![Figure::of_constant(
            "The bubble's speed",
            ["time, s", "speed, m/s"],
            top_speed,
            speeds,
        )],
    };
    Ok((outcome, void.centre.y))
}
