//! Water at rest, around solids and behind a dam.

use anyhow::Result;

use super::builder::{Random, SceneBuilder, Shape};
use super::law::{Finding, Law};
use crate::scene::Vec3;
use crate::validation::case::{G, WATER_DENSITY};
use crate::validation::series::rms;
use crate::validation::setup::cell_centres;
use crate::validation::trial::{Run, Trial};

/// What hydrostatics gives for a solid.
struct Load {
    force: Vec3,
    /// A point on the line that the force acts along.
    through: Vec3,
    /// An error in the moment is relative to this length times the force.
    length: f64,
}

/// Two fixed solids of 0.3 to 10 spacings, under the surface or through it.
pub fn solids_in_a_pool(trial: &Trial, random: &mut Random) -> Result<Vec<Finding>> {
    let tank = Vec3::new(random.uniform(26.0, 28.0), 22.0, random.uniform(13.0, 15.0));
    let (mut builder, depth) = (SceneBuilder::new(trial, tank), random.uniform(12.0, 16.0).round());
    builder.water(Vec3::zeros(), Vec3::new(tank.x, depth, tank.z));
    let mut loads = Vec::new();
    for x in [0.25, 0.75] {
        let width = random.log_uniform(0.3, 10.0);
        let centre = Vec3::new(x * tank.x, random.uniform(width / 2.0 + 1.0, depth), tank.z / 2.0);
        let shape = random.shape(width);
        builder.solid(shape, centre, None);
        loads.push(buoyancy(shape, centre * trial.spacing, depth * trial.spacing, trial.spacing));
    }
    check_hydrostatics(builder.start()?, &loads, depth * trial.spacing)
}

/// A wall of 0.3 to 6 spacings stands across the tank at an angle, with water on one side.
pub fn dam(trial: &Trial, random: &mut Random) -> Result<Vec<Finding>> {
    let tank = Vec3::new(30.0, 18.0, random.uniform(8.0, 12.0));
    let (mut builder, depth) = (SceneBuilder::new(trial, tank), random.uniform(6.0, 14.0).round());
    let (thickness, middle) =
        (random.log_uniform(0.3, 6.0), Vec3::new(random.uniform(16.0, 18.0), 0.0, tank.z / 2.0));
    let wall = Shape::slab([thickness, 60.0, 40.0], Vec3::y(), random.uniform(-40.0, 40.0));
    builder.solid(wall, middle, None);
    builder.flood(Vec3::new(1.0, 1.0, tank.z / 2.0), depth);

    let (normal, spacing) = (wall.rotation * Vec3::x(), trial.spacing);
    let (wetted_length, depth) = (tank.z / normal.x * spacing, depth * spacing);
    let foot = (middle - Vec3::x() * thickness / 2.0 / normal.x) * spacing;
    let force = normal * WATER_DENSITY * G * depth * depth / 2.0 * wetted_length;
    check_hydrostatics(
        builder.start()?,
        &[Load { force, through: foot + Vec3::y() * depth / 3.0, length: depth }],
        depth,
    )
}

/// Archimedes' force, from sample points all through the shape. `centre` and `level` are in metres.
fn buoyancy(Shape { primitive, rotation }: Shape, centre: Vec3, level: f64, spacing: f64) -> Load {
    const SAMPLES: usize = 64;
    let size = primitive.size() * spacing;
    let cell = size / SAMPLES as f64;
    let inside =
        cell_centres(-size / 2.0, cell, SAMPLES).filter(|it| primitive.contains(it / spacing));
    let wet = Vec::from_iter(inside.map(|it| centre + rotation * it).filter(|it| it.y < level));
    Load {
        force: Vec3::y() * WATER_DENSITY * G * wet.len() as f64 * cell.product(),
        through: wet.iter().sum::<Vec3>() / wet.len() as f64,
        length: size.max(),
    }
}

/// Lets the water settle for about one period of the tank's longest wave, and measures over
/// another.
fn check_hydrostatics(mut run: Run, loads: &[Load], depth: f64) -> Result<Vec<Finding>> {
    let (wave_speed, length) = ((G * depth).sqrt(), run.scene().world.tank.size.x);
    let period = 2.0 * length / wave_speed;
    run.ledger_until(period)?;
    let ledger = run.ledger_until(2.0 * period)?;
    let speed = rms(run.particles_at(2.0 * period)?.iter().map(|it| it.velocity.norm()));
    let mut findings = vec![Law::Stillness.with_error(speed / wave_speed)];
    for (index, Load { force, through, length }) in loads.iter().enumerate() {
        let [found, moment] = ledger.load_on(Some(index));
        findings.push(Law::HydrostaticForce.with_error((found - force).norm() / force.norm()));
        let moment = moment - through.cross(&found);
        findings.push(Law::HydrostaticMoment.with_error(moment.norm() / (force.norm() * length)));
    }
    Ok(findings)
}
