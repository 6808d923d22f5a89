//! Water and bodies that are let go, with nothing but gravity to drive them.

use anyhow::Result;

use super::builder::{Random, SceneBuilder, Shape};
use super::law::{Finding, Law};
use crate::scene::Vec3;
use crate::validation::case::{G, WATER_DENSITY};
use crate::validation::series::rms;
use crate::validation::trial::{Particle, Run, Trial};

/// The largest speed allowed, as a multiple of that of a fall through the whole tank. A dam break's
/// front has √2 times the speed of its own fall (Ritter 1892), and a jet from its impact about
/// twice that.
const MAX_SPEED_RATIO: f64 = 3.0;

/// A column collapses onto a slope and an obstacle, under up to three bodies of 0.3 to 10 spacings
/// and 20 to 8,000 kg/m³.
pub fn dam_break(trial: &Trial, random: &mut Random) -> Result<Vec<Finding>> {
    let (builder, height) = dam_and_obstacles(trial, random);
    check_collapse(&mut builder.start()?, height, trial.spacing)
}

/// The scene of [`dam_break`], and the column's height in metres.
pub fn dam_and_obstacles<'a>(trial: &'a Trial, random: &mut Random) -> (SceneBuilder<'a>, f64) {
    let tank = Vec3::new(random.uniform(36.0, 38.0), 32.0, random.uniform(11.0, 13.0));
    let (mut builder, height) = (SceneBuilder::new(trial, tank), random.uniform(10.0, 18.0));
    builder.water(Vec3::zeros(), Vec3::new(random.uniform(10.0, 15.0), height, tank.z));
    let slope = Shape::slab(
        [80.0, random.log_uniform(0.3, 10.0), 30.0],
        Vec3::z(),
        random.uniform(0.0, 25.0),
    );
    builder.solid(slope, Vec3::new(random.uniform(18.0, 30.0), -1.0, tank.z / 2.0), None);
    let (width, centre) =
        (random.log_uniform(0.3, 10.0), Vec3::new(22.0, 4.0, random.uniform(0.0, tank.z)));
    builder.solid(random.shape(width), centre, None);
    for body in 2..2 + random.one_of(&[0, 1, 2, 3]) {
        let (width, centre) = (
            random.log_uniform(0.3, 10.0),
            Vec3::new(12.0 * body as f64 - 18.0, 24.0, tank.z / 2.0),
        );
        builder.solid(random.shape(width), centre, Some(random.log_uniform(20.0, 8000.0)));
    }
    (builder, height * trial.spacing)
}

/// Runs that scene until it has calmed down.
pub fn check_collapse(run: &mut Run, height: f64, spacing: f64) -> Result<Vec<Finding>> {
    let (bodies, top) = (2..run.scene().world.solids.len(), run.scene().world.tank.size.y);
    let energy = WATER_DENSITY * run.count() as f64 * spacing.powi(3) * G * height / 2.0;
    let (mut most_lost, mut gained, mut fastest, mut volume_error) =
        (0.0_f64, 0.0_f64, 0.0_f64, 0.0_f64);
    let mut ledger = run.ledger_until(0.0)?;
    while run.time() < 12.0 * (height / G).sqrt() {
        ledger.extend(&run.ledger_until(run.time() + 1e-6)?);
        most_lost = most_lost.max(ledger.energy_lost());
        gained = gained.max(most_lost - ledger.energy_lost());
        volume_error = volume_error.max(ledger.unaccounted_shares()[0].abs());
        let mut velocities =
            Vec::from_iter(run.particles_at(run.time())?.iter().map(|it| it.velocity));
        for body in bodies.clone() {
            velocities.push(run.velocity_of(body)?);
        }
        fastest = velocities.iter().map(Vec3::norm).fold(fastest, f64::max);
    }
    Ok(vec![
        Law::Momentum.with_error(ledger.unaccounted_shares()[1]),
        Law::Volume.with_error(volume_error),
        Law::Energy.with_error(gained / energy),
        Law::Speed
            .with_error((fastest / (MAX_SPEED_RATIO * (2.0 * G * top).sqrt()) - 1.0).max(0.0)),
    ])
}

/// A wall of 0.3 to 6 spacings, at an angle, has waves on one side and still water on the other.
pub fn harbour(trial: &Trial, random: &mut Random) -> Result<Vec<Finding>> {
    let tank = Vec3::new(40.0, 24.0, random.uniform(6.0, 9.0));
    let (mut builder, depth) = (SceneBuilder::new(trial, tank), random.uniform(6.0, 10.0).round());
    let middle = Vec3::new(random.uniform(22.0, 24.0), 0.0, tank.z / 2.0);
    let wall = Shape::slab(
        [random.log_uniform(0.3, 6.0), 80.0, 40.0],
        Vec3::y(),
        random.uniform(-40.0, 40.0),
    );
    builder.solid(wall, middle, None);
    builder.water(Vec3::zeros(), Vec3::new(6.0, depth + 5.0, tank.z));
    for x in [10.0, 39.0] {
        builder.flood(Vec3::new(x, 1.0, tank.z / 2.0), depth);
    }

    let (mut run, mut peak_rms_speeds) = (builder.start()?, [0.0_f64; 2]);
    let is_behind = |it: &Particle| {
        (it.position - middle * trial.spacing).dot(&(wall.rotation * Vec3::x())) > 0.0
    };
    for moment in 1..=15 {
        let particles = run.particles_at(f64::from(moment) * builder.time_scale(depth))?;
        for (most, side) in peak_rms_speeds.iter_mut().zip([false, true]) {
            *most = most.max(rms(particles
                .iter()
                .filter(|it| is_behind(it) == side)
                .map(|it| it.velocity.norm())));
        }
    }
    Ok(vec![Law::Separation.with_error(peak_rms_speeds[1] / peak_rms_speeds[0])])
}

/// A body of 0.3 to 10 spacings is released under water. It is compared with a ball of its density,
/// which has half its displacement as added mass, and a drag coefficient of 1.
pub fn body_in_a_pool(trial: &Trial, random: &mut Random) -> Result<Vec<Finding>> {
    /// How far the ball would move, in spacings.
    const DISTANCE: f64 = 3.0;
    let tank = Vec3::new(random.uniform(15.0, 17.0), 26.0, random.uniform(15.0, 17.0));
    let mut builder = SceneBuilder::new(trial, tank);
    builder.water(Vec3::zeros(), Vec3::new(tank.x, 22.0, tank.z));
    let densities = [random.log_uniform(20.0, 900.0), random.log_uniform(1100.0, 8000.0)];
    let (width, density) = (random.log_uniform(0.3, 10.0), random.one_of(&densities));
    let centre = tank / 2.0 + Vec3::from_fn(|_, _| random.uniform(-1.0, 1.0)) - 2.0 * Vec3::y();
    let shape = random.shape(width);
    builder.solid(shape, centre, Some(density));

    let mut run = builder.start()?;
    let thickness = shape.primitive.size().min() * trial.spacing;
    let (excess, distance) = (density / WATER_DENSITY - 1.0, DISTANCE * trial.spacing);
    let acceleration = G * excess.abs() / (excess + 1.5);
    // A plate sinks or rises face first, so its thickness sets its terminal speed.
    let terminal_speed = (4.0 / 3.0 * G * excess.abs() * thickness).sqrt();
    let time = (2.0 * distance / acceleration).sqrt() + distance / terminal_speed;
    let fallen = centre.y * trial.spacing - run.solid_position_at(time)?.y;
    Ok(vec![Law::Buoyancy.with_error((1.0 - fallen * excess.signum() / distance).max(0.0))])
}
