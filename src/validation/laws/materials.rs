//! Pastes, grains and what melts, with heat and salt.

use anyhow::Result;

use super::builder::{Random, SceneBuilder};
use super::law::{Finding, Law};
use super::splashes::{check_collapse, dam_and_obstacles};
use crate::scene::{Fluid, Material, Vec3};
use crate::validation::case::G;
use crate::validation::series::{mean, rms};
use crate::validation::setup::liquid;
use crate::validation::trial::{Particle, Trial};

/// A liquid, a paste, grains or a wax, whose stresses are of the order of the weight of this depth. In the time
/// that it takes to fall so far, heat and salt spread by up to a few spacings.
fn material(random: &mut Random, name: &str, depth: f64, spacing: f64) -> Material {
    let mut it = Material { density: random.uniform(800.0, 2000.0), ..Material::named(name) };
    let (weight, time) = (it.density * G * depth, (depth / G).sqrt());
    it.salt_diffusivity = random.log_uniform(0.01, 3.0) * spacing * spacing / time;
    it.heat_capacity = random.uniform(800.0, 4200.0);
    it.conductivity =
        random.log_uniform(0.01, 3.0) * spacing * spacing / time * it.density * it.heat_capacity;
    match random.one_of(&[0, 1, 2, 3]) {
        0 => it.viscosity = random.log_uniform(1e-6, 1.0) * weight * time,
        1 => {
            (it.yield_stress, it.flow_index) =
                (random.log_uniform(0.005, 0.2) * weight, random.uniform(0.4, 1.6));
            it.viscosity = random.log_uniform(0.002, 0.1) * weight * time.powf(it.flow_index);
        }
        2 => it.friction_angle = Some(random.uniform(20.0, 40.0)),
        _ => {
            (it.melting_point, it.thinning) =
                (Some(random.uniform(30.0, 70.0)), random.uniform(0.0, 0.05));
            it.latent_heat = random.uniform(0.0, 50.0) * it.heat_capacity;
        }
    }
    it
}

/// The dam break among obstacles, with a column of two materials at different temperatures and salinities.
pub fn layered_dam_break(trial: &Trial, random: &mut Random) -> Result<Vec<Finding>> {
    let (mut builder, height) = dam_and_obstacles(trial, random);
    let world = &mut builder.scene.world;
    world.materials =
        ["lower", "upper"].map(|name| material(random, name, height, trial.spacing)).into();
    let lower = liquid(
        [0.0; 3],
        [8.0 * trial.spacing, random.uniform(0.4, 0.8) * height, world.tank.size.z],
    );
    world.fluids = vec![lower, Fluid { material: 1, ..world.fluids[0].clone() }];
    for (fluid, temperatures) in world.fluids.iter_mut().zip([[10.0, 45.0], [55.0, 90.0]]) {
        fluid.temperature = Some(random.uniform(temperatures[0], temperatures[1]));
        fluid.salinity = Some(random.uniform(0.0, 40.0));
    }

    let materials = world.materials.clone();
    let heat = |it: &Particle| {
        let own = &materials[it.material];
        let latent = own.melting_point.map_or(0.0, |_| own.latent_heat * (1.0 - it.solid));
        own.density * (own.heat_capacity * it.temperature + latent)
    };
    let mut run = builder.start()?;
    let before = run.particles_at(0.0)?;
    let mut findings = check_collapse(&mut run, height, trial.spacing)?;
    let after = run.particles_at(run.time())?;
    // An error is set against what the particles have traded, which is far less than what they hold.
    let error = |amount: &dyn Fn(&Particle) -> f64| {
        let gains = || before.iter().zip(&after).map(|(old, new)| amount(new) - amount(old));
        if before.len() == after.len() {
            mean(gains()).abs() / mean(gains().map(f64::abs))
        } else {
            f64::NAN
        }
    };
    findings.extend([
        Law::Heat.with_error(error(&heat)),
        Law::Salt.with_error(error(&|it| it.salinity)),
    ]);
    Ok(findings)
}

/// A block of a paste, of damp grains or of a solid wax stands around a fixed solid, on a tilted floor. It is two to
/// ten times as strong as it needs to be. The error is how far it moves, in spacings, once it has taken its weight.
pub fn standing_block(trial: &Trial, random: &mut Random) -> Result<Vec<Finding>> {
    let tank = Vec3::new(random.uniform(24.0, 26.0), 20.0, random.uniform(18.0, 20.0));
    let (mut builder, height) = (SceneBuilder::new(trial, tank), random.uniform(6.0, 14.0));
    let corner = Vec3::new(random.uniform(3.0, 6.0), 0.0, random.uniform(3.0, 5.0));
    builder.water(
        corner,
        corner + Vec3::new(random.uniform(10.0, 15.0), height, random.uniform(8.0, 11.0)),
    );
    let width = random.log_uniform(3.0, 10.0);
    builder.solid(
        random.shape(width),
        Vec3::new(tank.x / 2.0, random.uniform(0.0, 4.0), tank.z / 2.0),
        None,
    );
    let time = builder.time_scale(height);
    let world = &mut builder.scene.world;
    world.tank.tilt = Vec3::new(random.uniform(-10.0, 10.0), 0.0, random.uniform(-10.0, 10.0));
    let own = &mut world.materials[0];
    let strength = random.log_uniform(1.0, 5.0) * own.density * G * height * trial.spacing;
    match random.one_of(&[0, 1, 2]) {
        0 => own.yield_stress = strength,
        1 => (own.friction_angle, own.cohesion) = (Some(random.uniform(25.0, 40.0)), strength),
        _ => (own.melting_point, own.strength) = (Some(50.0), strength),
    }
    let mut run = builder.start()?;
    let [before, after] = [run.particles_at(20.0 * time)?, run.particles_at(40.0 * time)?];
    let moved =
        rms(before.iter().zip(&after).map(|(old, new)| (new.position - old.position).norm()));
    Ok(vec![Law::Rest.with_error(moved / trial.spacing)])
}
