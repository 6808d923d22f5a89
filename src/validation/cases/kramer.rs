//! A sphere that floats half under is lifted and let go (Kramer et al. 2021). The expected values
//! are derived from a third party's copy of their series. The first period is twice the time that
//! the sphere first spends below its resting position.

use anyhow::Result;

use crate::scene::{Shape, Solid};
use crate::validation::case::{Case, Outcome};
use crate::validation::check::{Check, Tolerance};
use crate::validation::figure::Figure;
use crate::validation::series::{Series, crossings, sample_times};
use crate::validation::setup::pool;
use crate::validation::trial::Trial;

pub const CASE: Case = Case {
    name: "kramer",
    about: "A floating sphere that is dropped, against Kramer et al. 2021",
    length: DIAMETER,
    divisions: [4, 8, 15],
    target_divisions: &[56],
    seconds: 3.0 * SECONDS,
    sources: &[],
    run,
};

const DIAMETER: f64 = 0.3;
const DEPTH: f64 = 0.9;
/// The basin is so wide that no wave returns from its walls before the sphere's first crest.
const BASIN: f64 = 2.1;
const SECONDS: f64 = 1.1;
/// Each run's lift, and the laboratory's first period and first trough.
const DROPS: [[f64; 3]; 3] = [[0.029, 0.787, 0.025], [0.089, 0.809, 0.076], [0.150, 0.867, 0.129]];

fn run(trial: &Trial) -> Result<Outcome> {
    let mut outcome = Outcome { particles: 0, checks: Vec::new(), figures: Vec::new() };
    for [lift, period, trough] in DROPS {
        let mut scene = pool([BASIN, 1.35, BASIN], DEPTH);
        let sphere = Shape::sphere([BASIN / 2.0, DEPTH + lift, BASIN / 2.0], DIAMETER / 2.0);
        scene.world.solids.push(Solid { density: Some(500.0), ..Solid::new(sphere) });
        let mut run = trial.start(scene)?;
        let mut heave = Series::new();
        for time in sample_times(0.0, SECONDS, 550) {
            heave.push([time, run.solid_position_at(time)?.y - DEPTH]);
        }
        let first_period = match crossings(&heave, 0.0)[..] {
            [down, up, ..] => 2.0 * (up - down),
            _ => f64::NAN,
        };
        let deepest = heave.iter().map(|at| -at[1]).fold(f64::MIN, f64::max);
        let name = format!("lifted {} mm", 1e3 * lift);
        outcome.checks.extend([
            Check::new(
                format!("{name}: first period"),
                "s",
                period,
                first_period,
                Tolerance::Relative(0.04),
            ),
            Check::new(
                format!("{name}: first trough"),
                "m",
                trough,
                deepest,
                Tolerance::Relative(0.12),
            ),
        ]);
        outcome.figures.push(Figure::of_constant(&name, ["time, s", "heave, m"], -trough, heave));
        outcome.particles = run.count();
    }
    Ok(outcome)
}
