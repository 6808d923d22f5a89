//! Flows whose mean must not depend on where the cells fall, on the scene's size or on the step.

use anyhow::Result;
use nalgebra::UnitQuaternion;

use super::builder::{Random, SceneBuilder, Shape};
use super::law::{Finding, Law};
use crate::scene::{Solver, Vec3};
use crate::sim::Ledger;
use crate::validation::case::G;
use crate::validation::setup::FAR_END;
use crate::validation::trial::Trial;

/// How a scene is shifted and rotated against the solver's grid.
#[derive(Clone, Copy, Default)]
struct Placement {
    /// In spacings.
    shift: Vec3,
    turn: UnitQuaternion<f64>,
}

/// A mean that Froude scaling leaves unchanged, and the ledger of the steps that it covers.
type Measured = (f64, Ledger);

/// A jet of 3 to 8 spacings strikes a tilted plate of 0.5 to 6. It measures the force on the plate.
pub fn jet_on_a_plate(trial: &Trial, random: &mut Random) -> Result<Vec<Finding>> {
    let (diameter, thickness, tilt) =
        (random.uniform(3.0, 8.0), random.log_uniform(0.5, 6.0), random.uniform(-30.0, 30.0));
    let (froude, turn) = (random.uniform(4.0, 10.0), random.uniform(5.0, 85.0));
    let measure = |trial: &Trial, Placement { shift, turn }: Placement| {
        let mut builder = SceneBuilder::new(trial, Vec3::repeat(44.0));
        builder.scene.world.tank.open = [true; 6];
        let place = |x: f64| Vec3::repeat(22.0) + shift + turn * (Vec3::x() * x);
        let speed = froude * (G * diameter * trial.spacing).sqrt();
        builder.nozzle(place(-12.0), turn * Vec3::x(), diameter, speed);
        let plate = Shape::slab([thickness, 30.0, 30.0], Vec3::z(), tilt);
        builder.solid(Shape { rotation: turn * plate.rotation, ..plate }, place(6.0), None);

        let (mut run, crossing) = (builder.start()?, 44.0 * trial.spacing / speed);
        run.ledger_until(crossing)?;
        let ledger = run.ledger_until(4.0 * crossing)?;
        Ok(((turn.inverse() * ledger.load_on(Some(0))[0]).x / trial.spacing.powi(3), ledger))
    };
    compare(trial, random, Some(turn), measure)
}

/// A reservoir drains through a gap of 1 to 8 spacings, under a gate of 0.5 to 4. It measures
/// the discharge.
pub fn gate(trial: &Trial, random: &mut Random) -> Result<Vec<Finding>> {
    let (gap, thickness) = (random.log_uniform(1.0, 8.0), random.log_uniform(0.5, 4.0));
    let measure = |trial: &Trial, Placement { shift, .. }: Placement| {
        let mut builder = SceneBuilder::new(trial, Vec3::new(48.0, 24.0, 6.0));
        builder.scene.world.tank.open[FAR_END] = true;
        // The floor and the back wall are solids, so that they can be shifted too.
        let corner = Vec3::new(2.0 + shift.x, 2.0 + shift.y, 0.0);
        let mut block = |size: [f64; 2], middle: [f64; 2]| {
            let centre = corner + Vec3::new(middle[0], middle[1], 3.0);
            builder.solid(Shape::slab([size[0], size[1], 20.0], Vec3::y(), 0.0), centre, None);
        };
        block([120.0, 10.0], [20.0, -5.0]);
        block([10.0, 60.0], [-5.0, 10.0]);
        block([thickness, 30.0], [32.0 + thickness / 2.0, gap + 15.0]);
        builder.water(corner, corner + Vec3::new(32.0, 16.0, 6.0));

        // By Torricelli's law, about a third of it leaves in this time.
        let time = (32.0 * 16.0 / 3.0) / (0.6 * gap * 32f64.sqrt()) * builder.time_scale(1.0);
        let mut run = builder.start()?;
        let (first_count, ledger) = (run.count(), run.ledger_until(time)?);
        let gate = (corner.x + 32.0) * trial.spacing;
        let left = run.particles_at(time)?.iter().filter(|it| it.position.x < gate).count();
        Ok(((first_count - left) as f64, ledger))
    };
    compare(trial, random, None, measure)
}

/// Measures a scene as it is, and then shifted, rotated, scaled and at half the step. `turn` is in
/// degrees. It is `None` for a scene that uses the tank's sides, which can't be rotated.
fn compare(
    trial: &Trial,
    random: &mut Random,
    turn: Option<f64>,
    measure: impl Fn(&Trial, Placement) -> Result<Measured>,
) -> Result<Vec<Finding>> {
    let (baseline, ledger) = measure(trial, Placement::default())?;
    let shift = Vec3::from_fn(|_, _| random.uniform(0.1, 1.9));
    let turned = turn.map(|it| UnitQuaternion::from_scaled_axis(Vec3::y() * it.to_radians()));
    let half_step = ledger.seconds / ledger.steps as f64 / 2.0;
    let solver = Solver { time_step: Some(half_step), ..trial.solver.clone() };
    let variants = [
        Some((Law::Shifted, *trial, Placement { shift, ..Placement::default() })),
        turned.map(|turn| (Law::Rotated, *trial, Placement { turn, ..Placement::default() })),
        Some((
            Law::Scaled,
            Trial { spacing: trial.spacing * random.log_uniform(2.0, 20.0), ..*trial },
            Placement::default(),
        )),
        Some((Law::HalfStep, Trial { solver: &solver, ..*trial }, Placement::default())),
    ];
    let mut findings = vec![Law::Momentum.with_error(ledger.unaccounted_shares()[1])];
    for (law, trial, placement) in variants.into_iter().flatten() {
        let (other, _) = measure(&trial, placement)?;
        // If nothing flows in either run, the error is NaN, and the law counts as broken.
        findings.push(law.with_error((other - baseline).abs() / baseline.abs().max(other.abs())));
    }
    Ok(findings)
}
