//! A tank rolls along and is braked. The force on its walls is the water's loss of momentum
//! (Newton).

use anyhow::Result;

use crate::scene::Measure;
use crate::validation::case::{Case, Outcome, WATER_DENSITY};
use crate::validation::check::{Check, Tolerance};
use crate::validation::figure::{Figure, Reference};
use crate::validation::series::{Series, mean, rms};
use crate::validation::setup::pool;
use crate::validation::trial::Trial;

pub const CASE: Case = Case {
    name: "braking",
    about: "The force on a tank that a track brakes",
    length: 0.3,
    divisions: [10, 20, 40],
    target_divisions: &[80],
    seconds: 3.0,
    sources: &[],
    run,
};

/// Forces are means over about this many seconds.
const WINDOW: f64 = 0.1;

/// Times, and the tank's position at each.
const PATH: [(f64, f64); 5] = [(-2.0, -2.0), (-1.0, -1.0), (0.2, 0.2), (0.3, 0.3), (1.1, 0.7)];

fn run(trial: &Trial) -> Result<Outcome> {
    let mut scene = pool([1.2, 0.75, 0.3], 0.3);
    scene.add_track("tank.position.x", &PATH)?;
    scene.set("track.0.ease", "smooth")?;
    let mut run = trial.start(scene)?;
    run.keep_ledger();
    let (mass, gauge) = (
        WATER_DENSITY * run.count() as f64 * trial.spacing.powi(3),
        Measure::Force { solid: None },
    );
    let (mut on_walls, mut lost, mut momentum) = (Series::new(), Series::new(), None);
    while run.time() < CASE.seconds {
        let (start, mut impulse) = (run.time(), 0.0);
        while run.time() < start + WINDOW {
            run.step()?;
            impulse += run.read(&gauge)? * run.last_step();
        }
        let (time, step) = (run.time(), run.last_step());
        let [before, after] =
            [time - step, time].map(|time| run.scene().at(time).world.tank.position.x);
        // That difference is the tank's velocity in mid-step, so the water is read then too.
        let time = time - step / 2.0;
        let relative_speed =
            mean(run.particles_at(time)?.iter().map(|particle| particle.velocity.x));
        let now = mass * (relative_speed + (after - before) / step);
        if let Some(earlier) = momentum.replace(now) {
            on_walls.push([time, impulse / (time - start)]);
            lost.push([time, (earlier - now) / (time - start)]);
        }
    }
    let error = rms(on_walls.iter().zip(&lost).map(|(a, b)| a[1] - b[1]))
        / rms(lost.iter().map(|at| at[1]));
    Ok(Outcome {
        particles: run.count(),
        checks: vec![Check::new(
            "force less momentum's change, RMS",
            "%",
            0.0,
            100.0 * error,
            Tolerance::Absolute(3.0),
        )],
        figures: vec![Figure {
            title: "Along the tank".into(),
            axes: ["time, s", "force, N"],
            reference: Reference::Theory(lost),
            simulated: on_walls,
        }],
    })
}
