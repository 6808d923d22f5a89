//! External forces: attractors, vortices and the pointer.

use super::layout::ForceField;
use super::units::Units;
use crate::scene::{Force, Vec3};

/// The pointer's tool: a ball that carries the water inside it along, and pulls it in or pushes it
/// out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hand {
    pub position: Vec3,
    pub velocity: Vec3,
    pub radius: f64,
    /// The acceleration towards the centre, in m/s². A negative value pushes.
    pub pull: f64,
}

pub fn device_field(force: &Force, units: Units) -> ForceField {
    let (Force::Attractor { position, strength, radius }
    | Force::Vortex { position, strength, radius, .. }) = *force;
    let axis = if let Force::Vortex { axis, .. } = force { Some(*axis) } else { None };
    ForceField {
        centre: (position / units.length).into(),
        axis: axis.unwrap_or_default().into(),
        strength: (strength / units.length) as f32,
        radius: (radius / units.length) as f32,
        is_vortex: axis.is_some().into(),
        unused: 0,
    }
}

/// A force field's acceleration of a body. It must match `field_acceleration` in
/// `common/forces.cl`, which acts on particles.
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
