//! The values that hold for all the liquid during a step.

use super::layout::{CELL, Flow};
use super::stress;
use crate::launch::Float4;
use crate::scene::Vec3;
use crate::sim::environment::Environment;
use crate::sim::solver::Step;
use crate::sim::sources::stall_pressure;
use crate::sim::units::UNIT_DENSITY;

/// The combined acceleration of gravity, the force fields and surface tension at the scale of a
/// cell, in spacings a second squared.
pub fn acceleration(environment: &Environment) -> f64 {
    environment.strongest_acceleration() + environment.strongest_tension() / f64::from(CELL).powi(2)
}

pub fn flow(step: Step, max_speed: f64) -> Flow {
    let (Step { environment, world, dt, kick, .. }, cell) = (step, f64::from(CELL));
    let (gravity, (material, wetting)) = (world.gravity.xyz(), environment.materials.first);
    // The pressure is bounded by what stops and supports a column of liquid as long as the tank,
    // plus what a source can pump into a closed space.
    let speed = max_speed.max(environment.max_speed(dt)) + 2.0 * acceleration(environment) * kick;
    let heaviest = environment.materials.most(|material| material.density) / UNIT_DENSITY;
    let as_unknown = |pressure: f64| pressure / environment.units.pressure() * kick / cell;
    let stall = as_unknown(stall_pressure(&environment.scene.world));
    Flow {
        material,
        up: Float4::new(-gravity.try_normalize(1e-9).unwrap_or_else(Vec3::zeros), gravity.norm()),
        wetting,
        acceleration: acceleration(environment) as f32,
        most_pressure: (heaviest * speed * world.tank_size.xyz().max() / cell + 2.0 * stall) as f32,
        has_tension: (environment.strongest_tension() > 0.0).into(),
        is_thick: stress::is_thick(environment, kick).into(),
        is_sealed: environment.scene.world.tank.sealed.into(),
        vacuum: -as_unknown(environment.air_pressure()) as f32,
        stall: stall as f32,
        is_granular: environment.is_granular().into(),
        has_meshes: (environment.scene.world.solids.iter())
            .any(|it| it.shape.as_mesh().is_some())
            .into(),
        ..Flow::default()
    }
}
