//! Water and bodies that are let go, with nothing but gravity to drive them.

use anyhow::Result;

use super::draft::{Dice, Draft, Shape};
use super::law::{Finding, Law};
use crate::scene::Vec3;
use crate::validation::case::{G, WATER};
use crate::validation::series::rms;
use crate::validation::trial::{Particle, Trial};

/// Against a fall through the whole tank. A dam break's front has √2 times the speed of its own fall
/// (Ritter 1892), and a jet from its impact about twice that.
const FASTEST: f64 = 3.0;

/// A column collapses onto a slope and an obstacle, under up to three bodies of 0.3 to 10 spacings and
/// 20 to 8,000 kg/m³.
pub fn dam_break(trial: &Trial, dice: &mut Dice) -> Result<Vec<Finding>> {
    let tank = Vec3::new(dice.between(36.0, 38.0), 32.0, dice.between(11.0, 13.0));
    let (mut draft, height) = (Draft::new(trial, tank), dice.between(10.0, 18.0));
    draft.water(Vec3::zeros(), Vec3::new(dice.between(10.0, 15.0), height, tank.z));
    let slope =
        Shape::slab([80.0, dice.scale(0.3, 10.0), 30.0], Vec3::z(), dice.between(0.0, 25.0));
    draft.solid(slope, Vec3::new(dice.between(18.0, 30.0), -1.0, tank.z / 2.0), None);
    let (width, centre) = (dice.scale(0.3, 10.0), Vec3::new(22.0, 4.0, dice.between(0.0, tank.z)));
    draft.solid(dice.shape(width), centre, None);
    let bodies = 2..2 + dice.one_of(&[0, 1, 2, 3]);
    for body in bodies.clone() {
        let (width, centre) =
            (dice.scale(0.3, 10.0), Vec3::new(12.0 * body as f64 - 18.0, 24.0, tank.z / 2.0));
        draft.solid(dice.shape(width), centre, Some(dice.scale(20.0, 8000.0)));
    }

    let mut run = draft.start()?;
    let (height, top) = (height * trial.spacing, tank.y * trial.spacing);
    let energy = WATER * run.count() as f64 * trial.spacing.powi(3) * G * height / 2.0;
    let (mut most_lost, mut gained, mut fastest, mut swelling) =
        (0.0_f64, 0.0_f64, 0.0_f64, 0.0_f64);
    let mut whole = run.ledger_until(0.0)?;
    while run.time() < 12.0 * (height / G).sqrt() {
        whole.extend(&run.ledger_until(run.time() + 1e-6)?);
        most_lost = most_lost.max(whole.energy_lost());
        gained = gained.max(most_lost - whole.energy_lost());
        swelling = swelling.max(whole.unaccounted_shares()[0].abs());
        let mut velocities =
            Vec::from_iter(run.particles_at(run.time())?.iter().map(|it| it.velocity));
        for body in bodies.clone() {
            velocities.push(run.velocity_of(body)?);
        }
        fastest = velocities.iter().map(Vec3::norm).fold(fastest, f64::max);
    }
    Ok(vec![
        Law::Momentum.off_by(whole.unaccounted_shares()[1]),
        Law::Volume.off_by(swelling),
        Law::Energy.off_by(gained / energy),
        Law::Speed.off_by((fastest / (FASTEST * (2.0 * G * top).sqrt()) - 1.0).max(0.0)),
    ])
}

/// A wall of 0.3 to 6 spacings, at an angle, has waves on one side and still water on the other.
pub fn harbour(trial: &Trial, dice: &mut Dice) -> Result<Vec<Finding>> {
    let tank = Vec3::new(40.0, 24.0, dice.between(6.0, 9.0));
    let (mut draft, depth) = (Draft::new(trial, tank), dice.between(6.0, 10.0).round());
    let middle = Vec3::new(dice.between(22.0, 24.0), 0.0, tank.z / 2.0);
    let wall =
        Shape::slab([dice.scale(0.3, 6.0), 80.0, 40.0], Vec3::y(), dice.between(-40.0, 40.0));
    draft.solid(wall, middle, None);
    draft.water(Vec3::zeros(), Vec3::new(6.0, depth + 5.0, tank.z));
    for x in [10.0, 39.0] {
        draft.flood(Vec3::new(x, 1.0, tank.z / 2.0), depth);
    }

    let (mut run, mut stirred) = (draft.start()?, [0.0_f64; 2]);
    let is_behind = |it: &Particle| {
        (it.position - middle * trial.spacing).dot(&(wall.rotation * Vec3::x())) > 0.0
    };
    for moment in 1..=15 {
        let particles = run.particles_at(f64::from(moment) * draft.time_scale(depth))?;
        for (most, side) in stirred.iter_mut().zip([false, true]) {
            *most = most.max(rms(particles
                .iter()
                .filter(|it| is_behind(it) == side)
                .map(|it| it.velocity.norm())));
        }
    }
    Ok(vec![Law::Separation.off_by(stirred[1] / stirred[0])])
}

/// A body of 0.3 to 10 spacings is let go under water. It is held to the way that a ball of its density
/// would go, with half its displacement as added mass, and with a drag coefficient of 1.
pub fn body_in_a_pool(trial: &Trial, dice: &mut Dice) -> Result<Vec<Finding>> {
    const WAY: f64 = 3.0;
    let tank = Vec3::new(dice.between(15.0, 17.0), 26.0, dice.between(15.0, 17.0));
    let mut draft = Draft::new(trial, tank);
    draft.water(Vec3::zeros(), Vec3::new(tank.x, 22.0, tank.z));
    let densities = [dice.scale(20.0, 900.0), dice.scale(1100.0, 8000.0)];
    let (width, density) = (dice.scale(0.3, 10.0), dice.one_of(&densities));
    let centre = tank / 2.0 + Vec3::from_fn(|_, _| dice.between(-1.0, 1.0)) - 2.0 * Vec3::y();
    let shape = dice.shape(width);
    draft.solid(shape, centre, Some(density));

    let mut run = draft.start()?;
    let thickness = shape.form.size().min() * trial.spacing;
    let (excess, way) = (density / WATER - 1.0, WAY * trial.spacing);
    let acceleration = G * excess.abs() / (excess + 1.5);
    // A plate goes broadside on, and so its thickness counts.
    let top_speed = (4.0 / 3.0 * G * excess.abs() * thickness).sqrt();
    let time = (2.0 * way / acceleration).sqrt() + way / top_speed;
    let fallen = centre.y * trial.spacing - run.solid_at(time)?.y;
    Ok(vec![Law::Buoyancy.off_by((1.0 - fallen * excess.signum() / way).max(0.0))])
}
