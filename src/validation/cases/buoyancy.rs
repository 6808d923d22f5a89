//! A floating block displaces its own weight of water (Archimedes).

use anyhow::Result;

use super::{Case, Check, Figure, Outcome, Reference, Tolerance, Trial, WATER, frames};
use crate::sim::Snapshot;
use crate::validation::series::{Series, mean_between};

pub const CASE: Case = Case {
    name: "buoyancy",
    about: "How deep a block floats",
    spacings: [0.03, 0.015, 0.01],
    seconds: 3.0,
    sources: &[],
    run,
};

const POOL: f64 = 0.6;
const SIDE: f64 = 0.36;
const HEIGHT: f64 = 0.18;
const DENSITY: f64 = 500.0;

fn run(trial: &mut Trial) -> Result<Outcome> {
    // It is let go a third under.
    let mut simulation = trial.start(&format!(
        "tank.size = [{POOL}, {POOL}, {POOL}]
        fluid = [{{ box = {{ min = [0, 0, 0], max = [{POOL}, 0.27, {POOL}] }} }}]
        solid = [{{ box = {{ center = [0.3, 0.3, 0.3], size = [{SIDE}, {HEIGHT}, {SIDE}] }}, density = {DENSITY} }}]"
    ))?;
    let (particles, mut snapshot) = (simulation.count(), Snapshot::new(trial.context)?);
    let water = particles as f64 * trial.spacing().powi(3);
    let mut under = Series::new();
    for time in frames(0.0, CASE.seconds, 150) {
        trial.step_to(&mut simulation, time)?;
        simulation.snapshot(time, &mut snapshot)?;
        // The mean level follows from the volumes: water + block's area × draught = floor × level.
        let keel = snapshot.solids[0].translation.y - HEIGHT / 2.0;
        let level = (water - SIDE * SIDE * keel) / (POOL * POOL - SIDE * SIDE);
        under.push([time, 100.0 * (level - keel) / HEIGHT]);
    }
    let (expected, settled) = (100.0 * DENSITY / WATER, mean_between(&under, 1.5, CASE.seconds));
    Ok(Outcome {
        particles,
        checks: vec![Check::new(
            "volume under water",
            "%",
            expected,
            settled,
            Tolerance::Amount(5.0),
        )],
        figures: vec![Figure {
            title: "A floating block".into(),
            axes: ["time, s", "volume under water, %"],
            reference: Reference::Theory(vec![[0.0, expected], [CASE.seconds, expected]]),
            simulated: under,
        }],
    })
}
