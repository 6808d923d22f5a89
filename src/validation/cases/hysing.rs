//! A bubble rises through a thick liquid in a closed box: case 2 of Hysing et al. 2009, and the same in three
//! dimensions (Adelsberger et al. 2014). The figures are those of other codes, whose gas has a thousandth of the
//! liquid's density.

use anyhow::Result;

use crate::scene::Vec3;
use crate::validation::case::{Case, Outcome};
use crate::validation::check::{Check, Tolerance};
use crate::validation::figure::Figure;
use crate::validation::series::{Series, frames, peak};
use crate::validation::trial::Trial;
use crate::validation::void::Void;

pub const FLAT: Case = Case {
    name: "hysing",
    about: "A rising bubble in two dimensions, against Hysing et al. 2009",
    length: DIAMETER,
    divisions: [20, 40, 80],
    judged_at: &[40],
    seconds: 3.0,
    sources: &[],
    run: flat,
};

pub const ROUND: Case = Case {
    name: "hysing-3d",
    about: "The same bubble in three dimensions",
    length: DIAMETER,
    divisions: [10, 18, 32],
    judged_at: &[40],
    seconds: 1.05,
    sources: &[],
    run: round,
};

const DIAMETER: f64 = 0.5;

/// The real case's floor and lid have no slip. Here all walls are like its sides.
fn flat(trial: &Trial) -> Result<Outcome> {
    let bubble =
        "cylinder = { center = [0.5, 0.5, 0], radius = 0.25, height = 1, rotation = [90, 0, 0] }";
    let (mut outcome, height) =
        rise(trial, bubble, [2.0 * trial.spacing, 0.0], FLAT.seconds, [0.2502, 0.08])?;
    outcome.checks.push(Check::new("centre at 3 s", "m", 1.138, height, Tolerance::Share(0.08)));
    Ok(outcome)
}

fn round(trial: &Trial) -> Result<Outcome> {
    let bubble = "sphere = { center = [0.5, 0.5, 0.5], radius = 0.25 }";
    Ok(rise(trial, bubble, [1.0, 1.0], ROUND.seconds, [0.370, 0.12])?.0)
}

/// Also returns the height of the bubble's centre at the end.
fn rise(
    trial: &Trial,
    bubble: &str,
    [depth, friction]: [f64; 2],
    seconds: f64,
    [top_speed, share]: [f64; 2],
) -> Result<(Outcome, f64)> {
    let mut run = trial.start(&format!(
        "gravity = [0, -0.98, 0]
        tank = {{ size = [1, 2, {depth}], sealed = true }}
        materials.water = {{ viscosity = 10, surface_tension = 1.96, wall_friction = {friction} }}
        fluid = [{{ box = {{ min = [0, 0, 0], max = [1, 2, {depth}] }} }}, {{ material = 'air', {bubble} }}]"
    ))?;
    let (size, mut speeds) = (Vec3::new(1.0, 2.0, depth), Series::new());
    let air = size.product() / trial.spacing.powi(3) - run.count() as f64;
    for time in frames(0.0, seconds, (20.0 * seconds) as u32) {
        // As much liquid goes down as air goes up.
        let sinking: f64 = run.particles_at(time)?.iter().map(|it| it.velocity.y).sum();
        speeds.push([time, -sinking / air]);
    }
    let void = Void::within(&run.particles_at(seconds)?, [Vec3::zeros(), size], trial.spacing);
    let outcome = Outcome {
        particles: run.count(),
        checks: vec![Check::new(
            "top speed",
            "m/s",
            top_speed,
            peak(&speeds)[1],
            Tolerance::Share(share),
        )],
        figures: vec![Figure::of_constant(
            "The bubble's speed",
            ["time, s", "speed, m/s"],
            top_speed,
            speeds,
        )],
    };
    Ok((outcome, void.centre.y))
}
