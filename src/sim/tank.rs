//! The tank's motion. The solver works in the tank's frame, and feels the motion as forces.

use std::f64::consts::TAU;

use nalgebra::{Isometry3, UnitQuaternion};

use crate::scene::{Oscillation, Tank, Vec3};

/// An oscillation's value and its first two derivatives, at a phase in turns.
pub fn oscillation_at(oscillation: Oscillation, phase: f64) -> [Vec3; 3] {
    let (rate, (sin, cos)) = (TAU * oscillation.frequency, (TAU * phase).sin_cos());
    [sin, rate * cos, -rate * rate * sin].map(|factor| oscillation.amplitude * factor)
}

/// The phase is accumulated, and not computed from the time, so that a new frequency causes no
/// jump.
pub fn advance_phase(oscillation: Oscillation, phase: f64, dt: f64) -> f64 {
    if oscillation.amplitude == Vec3::zeros() {
        0.0
    } else {
        (phase + oscillation.frequency * dt).fract()
    }
}

/// The tank's motion at one time. Vectors are in the tank's frame.
#[derive(Clone, Copy)]
pub struct TankMotion {
    /// The transform from the tank's frame to the room's.
    pub pose: Isometry3<f64>,
    pub pivot: Vec3,
    pub gravity: Vec3,
    pub spin: Vec3,
    pub spin_rate: Vec3,
}

impl TankMotion {
    pub fn at(tank: &Tank, gravity: Vec3, shake_phase: f64, rock_phase: f64) -> Self {
        let pivot = Vec3::new(tank.size.x, 0.0, tank.size.z) / 2.0;
        let [shift, _, acceleration] = oscillation_at(tank.shake, shake_phase);
        let [rock, spin, spin_rate] =
            oscillation_at(tank.rock, rock_phase).map(|degrees| degrees.map(f64::to_radians));
        // Rocking is applied first, so its axis is fixed in the tank and its rates need no
        // rotation.
        let rotation =
            UnitQuaternion::new(tank.tilt.map(f64::to_radians)) * UnitQuaternion::new(rock);
        Self {
            pose: Isometry3::from_parts(
                (tank.position + pivot + shift - rotation * pivot).into(),
                rotation,
            ),
            pivot,
            gravity: rotation.inverse() * (gravity - acceleration),
            spin,
            spin_rate,
        }
    }

    /// Takes the rates from finite differences of three poses, for a tank that follows tracks.
    /// `spans` are the times between the poses. If the first is zero, the tank is taken to have
    /// been moving at the same rate already.
    pub fn through(
        self,
        [before, now, next]: [Isometry3<f64>; 3],
        spans: [f64; 2],
        gravity: Vec3,
    ) -> Self {
        let rates = |from: Isometry3<f64>, to: Isometry3<f64>, span: f64| {
            let way =
                to.transform_point(&self.pivot.into()) - from.transform_point(&self.pivot.into());
            [way / span, (from.rotation.inverse() * to.rotation).scaled_axis() / span]
        };
        let [velocity, spin] = rates(now, next, spans[1]);
        let [old_velocity, old_spin] =
            if spans[0] > 0.0 { rates(before, now, spans[0]) } else { [velocity, spin] };
        let gravity = now.rotation.inverse() * (gravity - (velocity - old_velocity) / spans[1]);
        Self {
            pose: now,
            gravity,
            spin: (spin + old_spin) / 2.0,
            spin_rate: (spin - old_spin) / spans[1],
            ..self
        }
    }

    /// The acceleration of a free point in the tank's frame: gravity, and the Euler, Coriolis and
    /// centrifugal terms.
    pub fn acceleration(&self, point: Vec3, velocity: Vec3) -> Vec3 {
        let arm = point - self.pivot;
        self.gravity
            - self.spin_rate.cross(&arm)
            - self.spin.cross(&(2.0 * velocity + self.spin.cross(&arm)))
    }
}
