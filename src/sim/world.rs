//! The forces from outside, and the other values that the kernels are given for a step.

use super::layout::{Field, Float4, Int4, World};
use super::simulation::Simulation;
use super::tank::TankMotion;
use super::units::{UNIT_DENSITY, Units};
use crate::scene::{Force, Vec3};

/// Further from the tank than any wall's reach, in spacings.
const FAR: f64 = 1e6;
/// How fast full smoothing calms faint noise, against the time it takes to fall one spacing.
const SETTLING: f64 = 1.0;

/// A ball that carries the water in it along, and pulls it in or pushes it out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hand {
    pub position: Vec3,
    pub velocity: Vec3,
    pub radius: f64,
    /// Towards the centre, in m/s². Negative pushes.
    pub pull: f64,
}

pub fn device_field(force: &Force, units: Units) -> Field {
    let (Force::Attractor { position, strength, radius }
    | Force::Vortex { position, strength, radius, .. }) = *force;
    let axis = if let Force::Vortex { axis, .. } = force { Some(*axis) } else { None };
    Field {
        centre: (position / units.length).into(),
        axis: axis.unwrap_or_default().into(),
        strength: (strength / units.length) as f32,
        radius: (radius / units.length) as f32,
        is_vortex: axis.is_some().into(),
        unused: 0,
    }
}

/// For bodies, what `field_acceleration` in `external.cl` is for particles.
pub fn field_acceleration(force: &Force, point: Vec3) -> Vec3 {
    match *force {
        Force::Attractor { position, strength, radius } => {
            let inwards = (position - point) / radius;
            strength * inwards / inwards.norm().max(1.0).powi(3)
        }
        Force::Vortex { position, axis, strength, radius } => {
            let around = ((position - point) / radius).cross(&axis);
            strength * around / around.norm_squared().max(1.0)
        }
    }
}

impl Simulation {
    pub(super) fn tank_motion(&self) -> TankMotion {
        TankMotion::at(&self.setup.scene, self.progress.shake_phase, self.progress.rock_phase)
    }

    /// A bound on the steady accelerations, in spacings a second squared.
    pub(super) fn strongest_acceleration(&self) -> f64 {
        let strength = |force: &Force| {
            let (Force::Attractor { strength, .. } | Force::Vortex { strength, .. }) = force;
            strength.abs()
        };
        let fields: f64 = self.setup.scene.forces.iter().map(strength).sum();
        (self.tank_motion().gravity.norm() + fields) / self.spacing()
    }

    pub(super) fn world(&self, dt: f64) -> World {
        let (scene, units, tank) = (&self.setup.scene, self.setup.units, self.tank_motion());
        let length = units.length;
        let size = scene.tank.size / length;
        let is_open = |axis: usize, high: usize| scene.tank.open[2 * axis + high];
        let [x, y, z] = self.setup.cells.map(|count| count as i32);
        let (hand, hand_velocity) = self.hand.map_or_else(Default::default, |hand| {
            let velocity = Float4::new(hand.velocity / length, hand.pull / length);
            (Float4::new(hand.position / length, hand.radius / length), velocity)
        });
        World {
            cells: Int4([x, y, z, x * y * z]),
            tank_size: size.into(),
            low_wall: Vec3::from_fn(|axis, _| if is_open(axis, 0) { -FAR } else { 0.0 }).into(),
            high_wall: Vec3::from_fn(|axis, _| if is_open(axis, 1) { FAR } else { size[axis] })
                .into(),
            gravity: (tank.gravity / length).into(),
            pivot: (tank.pivot / length).into(),
            spin: tank.spin.into(),
            spin_rate: tank.spin_rate.into(),
            hand,
            hand_velocity,
            dt: dt as f32,
            time: self.time() as f32,
            spacing: length as f32,
            smoothing: scene.solver.smoothing as f32,
            settling_rate: (SETTLING * self.strongest_acceleration().sqrt()) as f32,
            lightest_mass: (self.setup.lightest_density() / UNIT_DENSITY) as f32,
            stiffness: (scene.solver.stiffness / units.pressure()) as f32,
            density_diffusion: scene.solver.density_diffusion as f32,
            solids: scene.solids.len() as u32,
            drains: scene.drains.len() as u32,
            force_fields: scene.forces.len() as u32,
            is_rocking: (scene.tank.rock.amplitude != Vec3::zeros()).into(),
            is_thin: self.is_thin(dt).into(),
            ..Default::default()
        }
    }
}
