//! Rigid-body dynamics: a body's mass properties, and its response to impulses.

use nalgebra::{Matrix3, UnitQuaternion};

use super::motion::SolidState;
use crate::scene::{MassProperties, Solid, Vec3, World};
use crate::sim::scheme::Scheme;

/// How fast a held body closes the gap to the hand, in 1/s.
const HOLD_RATE: f64 = 12.0;
/// A body gets all of the liquid's reaction while its virtual mass is under this many times its own.
/// It then takes about as many steps to do so.
const MAX_VIRTUAL_MASS_RATIO: f64 = 4.0;

/// A solid that the fluid moves. Vectors and matrices are in its own frame.
#[derive(Clone)]
pub struct Body {
    pub shape: MassProperties,
    pub density: f64,
    /// The density that its moments of inertia are taken at.
    pub turning_density: f64,
    /// The point that it turns about.
    pub pivot: Vec3,
    /// No part of the body is further than this from the pivot.
    reach: f64,
    /// The inverse of its inertia tensor about the pivot.
    own_inverse_inertia: Matrix3<f64>,
    /// Its mass as a share of that and the virtual mass, along the motion that it resists least.
    mass_share: f64,
    /// The direction of its hinge's axis, which passes through the pivot.
    pub axle: Option<Vec3>,
    /// For each of the tank's axes, 1 if it can move along it and 0 if not, and then the same for turning.
    pub freedom: [Vec3; 2],
}

impl Body {
    pub fn new(world: &World, scheme: Scheme, solid: &Solid, density: f64, spacing: f64) -> Self {
        let densest = world.materials_poured().map(|material| material.density).fold(0.0, f64::max);
        let turning_density = density.max(scheme.least_turning_density * densest);
        let mut shape = MassProperties::of(solid);
        if let Some(given) = solid.inertia {
            let least = scheme.least_turning_density * densest * shape.inertia.diagonal();
            shape.inertia = Matrix3::from_diagonal(&given.sup(&least)) / turning_density;
        }
        let mut moments = shape.inertia.symmetric_eigen();
        let least = scheme.least_gyration.map(|radius| shape.volume * (radius * spacing).powi(2));
        if let Some(least) = least.filter(|least| moments.eigenvalues.min() < *least) {
            moments.eigenvalues.apply(|moment| *moment = moment.max(least));
            shape.inertia = moments.recompose();
        }
        let (hinge, to_own) = (solid.joint(), solid.shape.pose.inverse());
        let axle = hinge.map(|hinge| (to_own * hinge.axis).normalize());
        let pivot = hinge.map_or(shape.centre, |hinge| {
            to_own * (hinge.point - solid.shape.pose.translation.vector)
        });
        let (low, high) = solid.shape.geometry.bounds();
        let reach = (low - pivot).abs().sup(&(high - pivot).abs()).norm();
        let inverse = match axle {
            Some(axle) => axle * axle.transpose() / shape.moment_about(pivot, axle),
            None => shape.inertia.try_inverse().unwrap_or_default(),
        };
        // A grid moves a layer of liquid with it, outside the pressure solve: half a cell on each side.
        let virtual_mass = densest * shape.side_area * scheme.cell.unwrap_or(0.0) * spacing;
        let body = Self {
            shape,
            density,
            turning_density,
            pivot,
            reach,
            own_inverse_inertia: inverse / turning_density,
            mass_share: 1.0,
            axle,
            freedom: solid.freedom(),
        };
        let inverse_inertia = body.inverse_inertia(UnitQuaternion::identity()).trace();
        let mobility = body.inverse_mass().max(inverse_inertia * reach * reach / 10.0);
        Self { mass_share: 1.0 / (1.0 + virtual_mass * mobility), ..body }
    }

    pub fn mass(&self) -> f64 {
        self.density * self.shape.volume
    }

    /// Along the axes that are not locked.
    pub fn inverse_mass(&self) -> f64 {
        if self.axle.is_some() || self.freedom[0] == Vec3::zeros() {
            0.0
        } else {
            1.0 / self.mass()
        }
    }

    /// The inertia tensor in the tank's frame, for a body with this rotation.
    pub fn inertia(&self, rotation: UnitQuaternion<f64>) -> Matrix3<f64> {
        let about =
            |axle: Vec3| axle * axle.transpose() * self.shape.moment_about(self.pivot, axle);
        let turn = rotation.to_rotation_matrix().into_inner();
        turn * self.axle.map_or(self.shape.inertia, about) * turn.transpose() * self.turning_density
    }

    pub fn inverse_inertia(&self, rotation: UnitQuaternion<f64>) -> Matrix3<f64> {
        if self.has_locked_turns() {
            // Ones stand in for the locked axes' rows and columns, so that the rest is inverted alone.
            let free = Matrix3::from_diagonal(&self.freedom[1]);
            let padded = free * self.inertia(rotation) * free + (Matrix3::identity() - free);
            return free * padded.try_inverse().unwrap_or_default() * free;
        }
        let turn = rotation.to_rotation_matrix().into_inner();
        turn * self.own_inverse_inertia * turn.transpose()
    }

    pub fn has_locked_turns(&self) -> bool {
        self.freedom[1].min() == 0.0
    }

    /// Applies an impulse at the pivot, and an angular impulse.
    pub fn apply_impulse(&self, state: &mut SolidState, linear: Vec3, angular: Vec3) {
        state.velocity += self.inverse_mass() * linear.component_mul(&self.freedom[0]);
        state.spin += self.inverse_inertia(state.pose.rotation) * angular;
    }

    /// Returns the part of the liquid's reaction that the body takes in this step, and keeps the rest
    /// for later ones. That liquid was moved at the body's old velocity, so a light body that took
    /// it all at once would be unstable (virtual mass: Schwarz, Kempe and Fröhlich 2015).
    pub fn take_reaction(&self, state: &mut SolidState, reaction: [Vec3; 2]) -> [Vec3; 2] {
        let share = self.mass_share / self.reaction_share();
        let owed = [0, 1].map(|part| state.pending[part] + reaction[part]);
        state.pending = owed.map(|it| (1.0 - share) * it);
        owed.map(|it| share * it)
    }

    /// The share of the reaction that it is given at all. A very light body would be thrown by the
    /// whole, long after it had left the liquid.
    pub fn reaction_share(&self) -> f64 {
        let share = self.mass_share;
        share / share.max(1.0 - MAX_VIRTUAL_MASS_RATIO * share)
    }

    /// Applies a change of velocity at the centre of mass, which an axle turns into spin.
    pub fn accelerate(&self, state: &mut SolidState, change: Vec3) {
        let impulse = self.mass() * change;
        let arm = state.pose.rotation * (self.shape.centre - self.pivot);
        self.apply_impulse(state, impulse, arm.cross(&impulse));
    }

    /// Integrates Euler's equations by the implicit midpoint rule, which conserves energy at any
    /// spin.
    pub fn apply_gyroscopic_torque(&self, state: &mut SolidState, dt: f64) {
        /// The largest turn in a substep, in radians, for which the rule's iteration converges.
        const MAX_TURN: f64 = 0.25;
        const MAX_SUBSTEPS: f64 = 64.0;
        if self.axle.is_some() {
            return;
        }
        let rotation = state.pose.rotation;
        let (inertia, inverse) = (self.inertia(rotation), self.inverse_inertia(rotation));
        let substeps = (state.spin.norm() * dt / MAX_TURN).ceil().min(MAX_SUBSTEPS);
        let substep = (dt / substeps).min(MAX_TURN / state.spin.norm());
        for _ in 0..substeps as usize {
            let change = |spin: Vec3| substep * inverse * (inertia * spin).cross(&spin);
            let middle = (0..8).fold(state.spin, |middle, _| state.spin + change(middle) / 2.0);
            state.spin += change(middle);
        }
    }

    /// The linear and angular acceleration that contacts gave the body in a step. `free` is its
    /// state without them. An impact doesn't repeat, so the result is limited to what the step's
    /// other forces did.
    pub fn steady_support(&self, [before, free, after]: [&SolidState; 3], dt: f64) -> [Vec3; 2] {
        let (linear, angular) = (after.velocity - free.velocity, after.spin - free.spin);
        let share = if linear == Vec3::zeros() {
            1.0
        } else {
            ((free.velocity - before.velocity).norm() / linear.norm()).min(1.0)
        };
        // A contact's torque is at most its force times the body's reach, plus the moment that a
        // hinge is held against. Any excess is the error of the last support, which would grow at
        // each step in a body that spins fast.
        let moment = |change: Vec3| (self.inertia(free.pose.rotation) * change).norm();
        let held = if self.axle.is_some() { moment(free.spin - before.spin) } else { 0.0 };
        let most = self.reach * self.mass() * share * linear.norm() + held;
        [linear * share / dt, angular * share.min(most / moment(angular)) / dt]
    }

    /// Drags the body towards a point. It keeps that velocity when it is let go.
    pub fn drag_towards(&self, state: &mut SolidState, target: Vec3, dt: f64) {
        if self.axle.is_none() {
            state.velocity = HOLD_RATE.min(1.0 / dt) * (target - state.pose.translation.vector);
            state.velocity.component_mul_assign(&self.freedom[0]);
            state.spin *= (-HOLD_RATE * dt).exp();
        }
    }
}
