//! Flows whose mean must not depend on where the cells fall, on the scene's size or on the step.

use anyhow::Result;
use nalgebra::UnitQuaternion;

use super::draft::{Dice, Draft, Shape};
use super::law::{Finding, Law};
use crate::scene::{Solver, Vec3};
use crate::sim::Ledger;
use crate::validation::case::G;
use crate::validation::setup::FAR_END;
use crate::validation::trial::Trial;

/// Where a scene lies among the cells.
#[derive(Clone, Copy, Default)]
struct Placing {
    /// In spacings.
    shift: Vec3,
    turn: UnitQuaternion<f64>,
}

/// A mean in the units of Froude's law, and the steps that it is of.
type Measured = (f64, Ledger);

/// A jet of 3 to 8 spacings strikes a tilted plate of 0.5 to 6. The mean is the force on that.
pub fn jet_on_a_plate(trial: &Trial, dice: &mut Dice) -> Result<Vec<Finding>> {
    let (diameter, thickness, tilt) =
        (dice.between(3.0, 8.0), dice.scale(0.5, 6.0), dice.between(-30.0, 30.0));
    let (froude, turn) = (dice.between(4.0, 10.0), dice.between(5.0, 85.0));
    let measure = |trial: &Trial, Placing { shift, turn }: Placing| {
        let mut draft = Draft::new(trial, Vec3::repeat(44.0));
        draft.scene.world.tank.open = [true; 6];
        let place = |x: f64| Vec3::repeat(22.0) + shift + turn * (Vec3::x() * x);
        let speed = froude * (G * diameter * trial.spacing).sqrt();
        draft.nozzle(place(-12.0), turn * Vec3::x(), diameter, speed);
        let plate = Shape::slab([thickness, 30.0, 30.0], Vec3::z(), tilt);
        draft.solid(Shape { rotation: turn * plate.rotation, ..plate }, place(6.0), None);

        let (mut run, crossing) = (draft.start()?, 44.0 * trial.spacing / speed);
        run.ledger_until(crossing)?;
        let ledger = run.ledger_until(4.0 * crossing)?;
        Ok(((turn.inverse() * ledger.load_on(Some(0))[0]).x / trial.spacing.powi(3), ledger))
    };
    compare(trial, dice, Some(turn), measure)
}

/// A reservoir drains through a gap of 1 to 8 spacings, under a gate of 0.5 to 4. The mean is the discharge.
pub fn gate(trial: &Trial, dice: &mut Dice) -> Result<Vec<Finding>> {
    let (gap, thickness) = (dice.scale(1.0, 8.0), dice.scale(0.5, 4.0));
    let measure = |trial: &Trial, Placing { shift, .. }: Placing| {
        let mut draft = Draft::new(trial, Vec3::new(48.0, 24.0, 6.0));
        draft.scene.world.tank.open[FAR_END] = true;
        // The floor and the back wall are solids, so that they can be shifted too.
        let corner = Vec3::new(2.0 + shift.x, 2.0 + shift.y, 0.0);
        let mut block = |size: [f64; 2], middle: [f64; 2]| {
            let centre = corner + Vec3::new(middle[0], middle[1], 3.0);
            draft.solid(Shape::slab([size[0], size[1], 20.0], Vec3::y(), 0.0), centre, None);
        };
        block([120.0, 10.0], [20.0, -5.0]);
        block([10.0, 60.0], [-5.0, 10.0]);
        block([thickness, 30.0], [32.0 + thickness / 2.0, gap + 15.0]);
        draft.water(corner, corner + Vec3::new(32.0, 16.0, 6.0));

        // By Torricelli's law, about a third of it leaves in this time.
        let time = (32.0 * 16.0 / 3.0) / (0.6 * gap * 32f64.sqrt()) * draft.time_scale(1.0);
        let mut run = draft.start()?;
        let (first_count, ledger) = (run.count(), run.ledger_until(time)?);
        let gate = (corner.x + 32.0) * trial.spacing;
        let left = run.particles_at(time)?.iter().filter(|it| it.position.x < gate).count();
        Ok(((first_count - left) as f64, ledger))
    };
    compare(trial, dice, None, measure)
}

/// `turn` is in degrees, for a scene that doesn't lean on the tank's sides.
fn compare(
    trial: &Trial,
    dice: &mut Dice,
    turn: Option<f64>,
    measure: impl Fn(&Trial, Placing) -> Result<Measured>,
) -> Result<Vec<Finding>> {
    let (plain, ledger) = measure(trial, Placing::default())?;
    let shift = Vec3::from_fn(|_, _| dice.between(0.1, 1.9));
    let turned = turn.map(|it| UnitQuaternion::from_scaled_axis(Vec3::y() * it.to_radians()));
    let half_step = ledger.seconds / ledger.steps as f64 / 2.0;
    let solver = Solver { time_step: Some(half_step), ..trial.solver.clone() };
    let variants = [
        Some((Law::Shifted, *trial, Placing { shift, ..Placing::default() })),
        turned.map(|turn| (Law::Turned, *trial, Placing { turn, ..Placing::default() })),
        Some((
            Law::Scaled,
            Trial { spacing: trial.spacing * dice.scale(2.0, 20.0), ..*trial },
            Placing::default(),
        )),
        Some((Law::HalfStep, Trial { solver: &solver, ..*trial }, Placing::default())),
    ];
    let mut findings = vec![Law::Momentum.off_by(ledger.unaccounted_shares()[1])];
    for (law, trial, placing) in variants.into_iter().flatten() {
        let (other, _) = measure(&trial, placing)?;
        // If nothing flows in either, that is NaN.
        findings.push(law.off_by((other - plain).abs() / plain.abs().max(other.abs())));
    }
    Ok(findings)
}
