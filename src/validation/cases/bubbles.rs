//! Large bubbles in water: how fast they rise (Davies and Taylor 1950), and that they keep their
//! air.

use std::f64::consts::PI;

use anyhow::Result;

use crate::scene::{Scene, Shape, Vec3};
use crate::validation::case::{Case, G, Outcome, WATER_DENSITY};
use crate::validation::check::{Check, Tolerance};
use crate::validation::figure::{Figure, Reference};
use crate::validation::fit::speed;
use crate::validation::series::{Series, mean, rms, sample_times};
use crate::validation::setup::{SURFACE_TENSION, add_bubble, flood, inverted_tube, pool, water};
use crate::validation::trial::Trial;
use crate::validation::void::Void;

pub const CAP: Case = Case {
    name: "cap-bubble",
    about: "A spherical cap of air rises through open water",
    length: CAP_DIAMETER,
    divisions: [4, 6, 10],
    target_divisions: &[16],
    seconds: 0.6,
    sources: &[],
    run: cap,
};

pub const LONG: Case = Case {
    name: "long-bubble",
    about: "Air rises into a full tube that is closed at its top",
    length: BORE,
    divisions: [12, 20, 32],
    target_divisions: &[48],
    seconds: 1.6,
    sources: &[],
    run: long,
};

pub const KEPT: Case = Case {
    name: "kept-air",
    about: "A bubble keeps its air while it rises a metre",
    length: KEPT_DIAMETER,
    divisions: [6, 9, 16],
    target_divisions: &[20],
    seconds: 3.0,
    sources: &[],
    run: kept,
};

/// These two are the diameters of spheres with the same volume.
const CAP_DIAMETER: f64 = 0.03;
const KEPT_DIAMETER: f64 = 0.06;
const LAST_READINGS: usize = 8;
const BORE: f64 = 0.1;

/// A spherical bubble would become a ring, so this one starts as a hemisphere on the floor.
fn dome_in_tank(diameter: f64, [width, depth]: [f64; 2]) -> Scene {
    let mut scene = pool([width, 1.1 * depth, width], depth);
    water(&mut scene).surface_tension = SURFACE_TENSION;
    let radius = diameter / 2.0 * 2f64.cbrt();
    add_bubble(&mut scene, Shape::sphere([width / 2.0, 0.0, width / 2.0], radius));
    scene
}

/// The speed is fitted to the second half of the path.
fn check_speed(particles: usize, path: Series, expected: f64) -> Outcome {
    let (late, [end, height]) = (&path[path.len() / 2..], path[path.len() - 1]);
    Outcome {
        particles,
        checks: vec![Check::new("speed", "m/s", expected, speed(late), Tolerance::Relative(0.12))],
        figures: vec![Figure {
            title: "The bubble's top".into(),
            axes: ["time, s", "height, m"],
            reference: Reference::Theory(vec![[0.0, height - expected * end], [end, height]]),
            simulated: path,
        }],
    }
}

fn cap(trial: &Trial) -> Result<Outcome> {
    let [width, depth] = [8.0, 11.0].map(|it| it * CAP_DIAMETER);
    let (mut run, mut path) =
        (trial.start(dome_in_tank(CAP_DIAMETER, [width, depth]))?, Series::new());
    let submerged = [Vec3::zeros(), Vec3::new(width, depth - CAP_DIAMETER, width)];
    for time in sample_times(0.0, CAP.seconds, 12) {
        path.push([time, Void::within(&run.particles_at(time)?, submerged, trial.spacing).top]);
    }
    Ok(check_speed(run.count(), path, 0.71 * (G * CAP_DIAMETER).sqrt()))
}

fn long(trial: &Trial) -> Result<Outcome> {
    const LENGTH: f64 = 8.0 * BORE;
    let (wall, radius) = (0.2 * BORE, BORE / 2.0);
    let (outer, height) = (radius + wall, LENGTH + wall);
    let mut scene = inverted_tube(outer, height, wall);
    water(&mut scene).surface_tension = SURFACE_TENSION;
    scene.world.fluids.push(flood([outer, BORE, outer], height));
    // A dome of air starts the bubble on the axis.
    add_bubble(&mut scene, Shape::sphere([outer, 0.0, outer], radius));
    let mut run = trial.start(scene)?;
    let (particles, mut path) = (run.count(), Series::new());
    let reach = radius / 2f64.sqrt();
    let core = [
        Vec3::new(outer - reach, 0.0, outer - reach),
        Vec3::new(outer + reach, LENGTH - wall, outer + reach),
    ];
    for time in sample_times(0.0, LONG.seconds, 32) {
        path.push([time, Void::within(&run.particles_at(time)?, core, trial.spacing).top]);
    }
    Ok(check_speed(particles, path, 0.35 * (G * BORE).sqrt()))
}

fn kept(trial: &Trial) -> Result<Outcome> {
    let [width, depth] = [4.0 * KEPT_DIAMETER, 1.2];
    let (mut run, mut shares) =
        (trial.start(dome_in_tank(KEPT_DIAMETER, [width, depth]))?, Series::new());
    let (submerged, air) =
        ([Vec3::zeros(), Vec3::new(width, depth - KEPT_DIAMETER, width)], run.scene().world.air);
    let first_volume = PI / 6.0 * KEPT_DIAMETER.powi(3);
    for time in sample_times(0.0, KEPT.seconds, 40) {
        let void = Void::within(&run.particles_at(time)?, submerged, trial.spacing);
        // The volume is converted to the atmosphere's pressure, at which the bubble began.
        let pressure_ratio = 1.0 + WATER_DENSITY * G * (depth - void.centre.y) / air.pressure;
        shares.push([
            time,
            100.0 * void.volume * pressure_ratio.powf(1.0 / air.gamma) / first_volume,
        ]);
        if void.top > 1.0 + KEPT_DIAMETER / 2.0 {
            break;
        }
    }
    // The measured volume fluctuates, so the last readings are averaged.
    let last = Vec::from_iter(shares.iter().rev().take(LAST_READINGS).map(|at| at[1]));
    let left = mean(last.iter().copied());
    Ok(Outcome {
        particles: run.count(),
        checks: vec![
            Check::new("air left a metre up", "%", 100.0, left, Tolerance::Absolute(3.0)),
            Check::new(
                "its wavering, RMS",
                "%",
                0.0,
                rms(last.iter().map(|it| it - left)),
                Tolerance::None,
            ),
        ],
        figures: vec![Figure::of_constant(
            "The bubble's air",
            ["time, s", "air, %"],
            100.0,
            shares,
        )],
    })
}
