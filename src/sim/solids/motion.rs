//! A solid's pose and velocity, and the motion that its scene prescribes.

use nalgebra::{Isometry3, Quaternion, UnitQuaternion};
use serde::{Deserialize, Serialize};

use crate::scene::{Hinge, Oscillation, Solid, Tank, Vec3};
use crate::sim::tank::{advance_phase, oscillation_at};

/// Where a solid is and how it moves.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "Stored", try_from = "Stored")]
pub struct SolidState {
    pub pose: Isometry3<f64>,
    /// The velocity of the point that it turns about.
    pub velocity: Vec3,
    /// The angular velocity, in radians a second.
    pub spin: Vec3,
    /// The phase of its oscillation, in turns. For a body that respawns, this is its age in
    /// seconds.
    pub phase: f64,
    /// The linear and the angular acceleration that steady contacts gave a body in the last step.
    pub support: [Vec3; 2],
    /// The part of its velocity and its spin that comes from a track.
    pub drift: [Vec3; 2],
    /// The linear and the angular impulse of the liquid's reaction that a body has yet to take.
    pub pending: [Vec3; 2],
}

/// The part of a solid that prescribes its motion at one time.
#[derive(Clone, Copy)]
pub struct Placement {
    pose: Isometry3<f64>,
    oscillate: Oscillation,
    spin: Vec3,
}

impl Placement {
    pub fn of(solid: &Solid) -> Self {
        Self { pose: solid.shape.pose, oscillate: solid.oscillate, spin: solid.spin }
    }
}

impl SolidState {
    pub fn first(solid: &Solid) -> Self {
        let spin = solid.spin.map(f64::to_radians);
        let mut state = Self {
            pose: solid.shape.pose,
            velocity: solid.velocity,
            spin,
            phase: 0.0,
            support: Default::default(),
            drift: Default::default(),
            pending: Default::default(),
        };
        state.constrain(solid);
        state
    }

    /// With the velocities that steady contacts add in `dt`.
    pub fn supported(self, dt: f64) -> Self {
        let [linear, angular] = self.support;
        Self { velocity: self.velocity + dt * linear, spin: self.spin + dt * angular, ..self }
    }

    pub fn shifted(mut self, shift: Vec3) -> Self {
        self.pose.translation.vector += shift;
        self
    }

    /// Sets the velocities that carry a solid from where it is `now` to where it is `next`.
    pub fn head_for(&mut self, now: Placement, next: &Solid, dt: f64) {
        if !next.is_body() {
            let next = Placement::of(next);
            let place = |at: Placement| {
                at.pose.translation.vector + oscillation_at(at.oscillate, self.phase)[0]
            };
            let turn = (now.pose.rotation.inverse() * next.pose.rotation).scaled_axis();
            self.drift = [(place(next) - place(now)) / dt, self.pose.rotation * turn / dt];
            self.follow(now);
        }
    }

    /// Advances a prescribed motion by `dt`. A body has been moved already, and is only
    /// constrained.
    pub fn advance(&mut self, solid: &Solid, dt: f64) {
        if !solid.is_body() {
            self.phase = advance_phase(solid.oscillate, self.phase, dt);
            if self.spin != Vec3::zeros() {
                self.pose.rotation = UnitQuaternion::new(self.spin * dt) * self.pose.rotation;
                self.pose.rotation.renormalize();
            }
        }
        self.constrain(solid);
    }

    /// Ages a body by `dt`, and returns whether it respawned.
    pub fn respawn(&mut self, solid: &Solid, tank: &Tank, dt: f64) -> bool {
        let Some(lifetime) = solid.respawn.filter(|_| solid.is_body()) else { return false };
        self.phase += dt;
        // A body above the tank has not left it, since it can still fall in.
        let (low, high) = solid.shape.geometry.bounds_at(self.pose);
        let home = tank.periods().shift_home((low + high) / 2.0);
        let has_left = (high + home).min() < 0.0 || (low + home - tank.size).xz().max() > 0.0;
        let is_over = self.phase >= lifetime || has_left;
        if is_over {
            *self = Self::first(solid);
        }
        is_over
    }

    /// Imposes the motion that the scene prescribes, or keeps a body to its hinge or its locks.
    pub fn constrain(&mut self, solid: &Solid) {
        match solid.joint() {
            None if solid.is_body() => {
                let [linear, angular] = solid.freedom();
                self.velocity.component_mul_assign(&linear);
                self.spin.component_mul_assign(&angular);
            }
            Some(Hinge { point, axis, .. }) => {
                let first = solid.shape.pose;
                let arm = self.pose.rotation
                    * first.rotation.inverse()
                    * (first.translation.vector - point);
                self.pose.translation.vector = point + arm;
                self.velocity = Vec3::zeros();
                self.spin = axis * self.spin.dot(&axis) / axis.norm_squared();
            }
            None => self.follow(Placement::of(solid)),
        }
    }

    fn follow(&mut self, placement: Placement) {
        let [shift, velocity, _] = oscillation_at(placement.oscillate, self.phase);
        self.pose.translation.vector = placement.pose.translation.vector + shift;
        self.velocity = velocity + self.drift[0];
        self.spin = placement.spin.map(f64::to_radians) + self.drift[1];
    }
}

/// A state as a checkpoint stores it, which doesn't depend on nalgebra's own format.
#[derive(Serialize, Deserialize)]
struct Stored {
    position: [f64; 3],
    /// A quaternion, in the order x, y, z, w.
    rotation: [f64; 4],
    velocity: [f64; 3],
    spin: [f64; 3],
    phase: f64,
    #[serde(default)]
    support: [[f64; 3]; 2],
    #[serde(default)]
    drift: [[f64; 3]; 2],
    #[serde(default)]
    pending: [[f64; 3]; 2],
}

impl From<SolidState> for Stored {
    fn from(state: SolidState) -> Self {
        Self {
            position: state.pose.translation.vector.into(),
            rotation: state.pose.rotation.coords.into(),
            velocity: state.velocity.into(),
            spin: state.spin.into(),
            phase: state.phase,
            support: state.support.map(Into::into),
            drift: state.drift.map(Into::into),
            pending: state.pending.map(Into::into),
        }
    }
}

impl TryFrom<Stored> for SolidState {
    type Error = &'static str;

    fn try_from(stored: Stored) -> Result<Self, Self::Error> {
        let rotation = Quaternion::from(stored.rotation);
        // Normalising it would change its last bits.
        if !(0.99..1.01).contains(&rotation.norm()) {
            return Err("a solid's rotation is not one");
        }
        let rotation = UnitQuaternion::new_unchecked(rotation);
        Ok(Self {
            pose: Isometry3::from_parts(stored.position.into(), rotation),
            velocity: stored.velocity.into(),
            spin: stored.spin.into(),
            phase: stored.phase,
            support: stored.support.map(Into::into),
            drift: stored.drift.map(Into::into),
            pending: stored.pending.map(Into::into),
        })
    }
}
