//! Solids that are too small for FLIP's grid. The liquid flows through them, and pushes them by the
//! pressure gradient, added mass and drag (Maxey and Riley 1983). Everything here is in SI units.

use std::f64::consts::PI;

use nalgebra::Matrix3;

use crate::scene::{Geometry, MassProperties, Solid, Vec3};
use crate::sim::scheme::Scheme;

/// The largest diameter of a free body's bounding ball, in spacings. A cell is two spacings wide,
/// and on the grid a smaller body's buoyancy would depend on where the cells fall.
const MAX_WIDTH: f64 = 4.0;
/// The same for a solid that is no body. A larger one may be meant to stop the liquid.
const MAX_FIXED_WIDTH: f64 = 2.0;
/// A free rod thinner than this, in spacings, is left off the grid at any length. It can slip between
/// the faces, which then don't hold it back.
const MAX_ROD_THICKNESS: f64 = 1.0;
/// A body samples the liquid within this many spacings of its centre, plus its own width.
const MIN_REACH: f64 = 2.0;
/// The radius of a ball with the same drag as the sampled liquid, as a fraction of the reach (Maxey
/// and Patel 2001).
const WAKE_RADIUS: f64 = 0.59;

#[derive(Clone, Copy)]
pub struct Unresolved {
    pub reach: f64,
    /// Where its buoyancy acts, in its own frame.
    pub centroid: Vec3,
    /// The volume that it displaces, and the radius of a ball of that volume.
    volume: f64,
    radius: f64,
    /// Its added mass, as a share of the mass that it displaces.
    added_mass: f64,
    /// Ganser's factors for its shape, in viscous flow and in inertial flow. Both are 1 for a ball.
    stokes: f64,
    newton: f64,
}

/// The liquid within a body's reach, at the end of a step.
#[derive(Clone, Copy)]
pub struct Surroundings {
    pub velocity: Vec3,
    /// The part of that velocity that pressure and viscosity added in the step.
    pub change: Vec3,
    pub density: f64,
    pub viscosity: f64,
    /// Its yield stress, with that of friction between grains.
    pub strength: f64,
    /// The change of that velocity for a unit of impulse.
    pub inverse_mass: f64,
    /// The depth of the body's centre under the surface, along `up`.
    pub depth: f64,
    pub up: Vec3,
}

/// A body as it would be at the end of a step without the liquid.
#[derive(Clone, Copy)]
pub struct PredictedMotion {
    pub velocity: Vec3,
    /// The part of that velocity that its contacts added in the step.
    pub support: Vec3,
    pub inverse_mass: f64,
    pub spin: Vec3,
}

/// The impulses that a body receives from the liquid in a step.
pub struct Exchange {
    /// The impulse of the pressure gradient. The liquid in the body's place gets it too, so it has
    /// no reaction.
    pub buoyancy: Vec3,
    /// The impulse of drag and added mass.
    pub resistance: Vec3,
    /// The angular impulse that opposes each unit of its spin.
    pub angular_drag: f64,
}

/// An unresolved body during one step.
pub struct Immersed {
    /// Its index among the solids.
    pub solid: usize,
    pub law: Unresolved,
    /// Its centre of mass, and the vector from there to its centre of buoyancy.
    pub centre: Vec3,
    pub arm: Vec3,
    pub predicted: PredictedMotion,
    /// The same if it were held, and the axes along which it is, each as a 1.
    pub held: (PredictedMotion, Vec3),
    pub inverse_inertia: Matrix3<f64>,
}

/// An impulse from the liquid on a solid, which the host computes instead of a kernel.
pub struct Impulse {
    pub solid: usize,
    pub linear: Vec3,
    pub angular: Vec3,
}

impl Immersed {
    pub fn exchange(&self, liquid: &Surroundings, dt: f64) -> Exchange {
        let (mut exchange, (held, axes)) =
            (self.law.exchange(&self.predicted, liquid, dt), &self.held);
        if *axes != Vec3::zeros() {
            let change = self.law.exchange(held, liquid, dt).resistance - exchange.resistance;
            exchange.resistance += change.component_mul(axes);
        }
        exchange
    }

    pub fn impulse(
        &self,
        &Exchange { buoyancy, resistance, angular_drag }: &Exchange,
        dt: f64,
    ) -> Impulse {
        // Ballast turns the body upright. Under backward Euler, that torque's stiffness also damps
        // the spin.
        let angular_drag = angular_drag + dt * self.arm.norm() * buoyancy.norm();
        let slowing = (Matrix3::identity() + angular_drag * self.inverse_inertia).try_inverse();
        let angular = slowing.unwrap_or_default()
            * (self.arm.cross(&buoyancy) - angular_drag * self.predicted.spin);
        Impulse { solid: self.solid, linear: buoyancy + resistance, angular }
    }
}

impl Unresolved {
    /// Returns `None` for a solid that the solver resolves.
    pub fn of(scheme: Scheme, solid: &Solid, spacing: f64) -> Option<Self> {
        let geometry = &solid.shape.geometry;
        let (low, high) = geometry.bounds();
        let size = high - low;
        let width = if let Geometry::Sphere { .. } = geometry { size.x } else { size.norm() };
        let is_slender = size.sum() - size.max() - size.min() < MAX_ROD_THICKNESS * spacing;
        let is_small = match solid.is_body() {
            true => width <= 1.001 * MAX_WIDTH * spacing || is_slender,
            false => width <= 1.001 * MAX_FIXED_WIDTH * spacing,
        };
        if scheme.cell.is_none()
            || !is_small
            || solid.joint().is_some()
            || solid.deforming().is_some()
        {
            return None;
        }
        let area = match geometry {
            Geometry::Sphere { .. } => PI * size.x * size.x,
            Geometry::Cylinder { .. } => PI * size.x * (size.x / 2.0 + size.y),
            Geometry::Box { .. } => 2.0 * (size.x * size.y + size.y * size.z + size.z * size.x),
            Geometry::Mesh(mesh) => (mesh.triangles.iter().map(|face| mesh.corners(face)))
                .map(|[a, b, c]| (b - a).cross(&(c - a)).norm() / 2.0)
                .sum(),
        };
        // A shell displaces the liquid from its hollow too.
        let hollow = solid.hollow.filter(|_| solid.shell().is_none());
        let MassProperties { volume, centre: centroid, .. } =
            MassProperties::of(&Solid { hollow, center_of_mass: None, ..solid.clone() });
        let radius = (0.75 * volume / PI).cbrt();
        let sphericity = (4.0 * PI * radius * radius / area).min(1.0);
        let reach = MIN_REACH * spacing + width.min(1.001 * MAX_WIDTH * spacing);
        // The added mass is that of a ball with the same surface area. Averaged over all
        // orientations, a disc's is a fifth more than this.
        let added_mass = 0.5 / sphericity.powf(1.5);
        let stokes = 3.0 / (1.0 + 2.0 / sphericity.sqrt());
        let newton = 10f64.powf(1.8148 * (-sphericity.log10()).max(0.0).powf(0.5743));
        Some(Self { reach, centroid, volume, radius, added_mass, stokes, newton })
    }

    /// Integrates by backward Euler, so that even the lightest body is stable. The submerged
    /// fraction at the end of the step is one of the unknowns.
    pub fn exchange(&self, body: &PredictedMotion, liquid: &Surroundings, dt: f64) -> Exchange {
        let wet = root_in_unit_range(|wet| {
            let Exchange { buoyancy, resistance, .. } =
                self.exchange_at_fraction(wet, body, liquid, dt);
            let velocity = body.velocity + body.inverse_mass * (buoyancy + resistance);
            let depth = liquid.depth - dt * (velocity - liquid.velocity).dot(&liquid.up);
            let height = (0.5 + 0.5 * depth / self.radius).clamp(0.0, 1.0);
            // This cubic is the fraction of a ball that is under a plane.
            height * height * (3.0 - 2.0 * height) - wet
        });
        self.exchange_at_fraction(wet, body, liquid, dt)
    }

    /// The impulses on the body if the fraction `wet` of it is under water.
    fn exchange_at_fraction(
        &self,
        wet: f64,
        body: &PredictedMotion,
        liquid: &Surroundings,
        dt: f64,
    ) -> Exchange {
        let displaced = wet * liquid.density * self.volume;
        let added = self.added_mass * displaced;
        let buoyancy = displaced * liquid.change;
        let slip = liquid.velocity - body.velocity - body.inverse_mass * buoyancy;
        let growth = liquid.change - body.support - body.inverse_mass * buoyancy;
        let mobility = body.inverse_mass + liquid.inverse_mass;
        // The drag depends on the slip at the end of the step, which a fixed-point iteration finds.
        let (mut speed, mut resistance) = (slip.norm(), Vec3::zeros());
        for _ in 0..8 {
            let drag = wet * dt * self.drag(speed, liquid);
            resistance = (added * growth + drag * slip) / (1.0 + (added + drag) * mobility);
            speed = (speed + (slip - mobility * resistance).norm()) / 2.0;
        }
        // A yield stress holds the body up to a force of 14π r² τ (Beris et al. 1985). What is held bears the load on
        // its own bed, and so doesn't recoil.
        let hold = wet * dt * 14.0 * PI * self.radius.powi(2) * liquid.strength;
        if hold > 0.0 {
            let mobility = if body.inverse_mass > 0.0 { body.inverse_mass } else { mobility };
            resistance += (slip / mobility - resistance).cap_magnitude(hold);
        }
        // Torque relates to drag as it does in Stokes flow.
        let arm_squared = 4.0 / 3.0 * self.radius * self.radius;
        let angular_drag =
            wet * dt * arm_squared * self.drag(body.spin.norm() * self.radius, liquid)
                + hold * self.radius / body.spin.norm().max(1e-3);
        Exchange { buoyancy, resistance, angular_drag }
    }

    /// The force for each unit of slip, by Ganser's (1993) law for bodies of any shape.
    fn drag(&self, speed: f64, &Surroundings { density, viscosity, .. }: &Surroundings) -> f64 {
        let (Self { stokes, newton, .. }, viscosity) = (self, viscosity.max(1e-9));
        let reynolds = stokes * newton * density * speed * 2.0 * self.radius / viscosity;
        let viscous = 6.0 * PI * viscosity * self.radius * (1.0 + 0.1118 * reynolds.powf(0.6567));
        let face = PI * self.radius * self.radius;
        let inertial = 0.5 * density * speed * face * 0.4305 * reynolds / (reynolds + 3305.0);
        // The law takes the slip relative to distant liquid. The body has dragged the sampled
        // liquid along, so that liquid's own drag is divided out.
        let radius = WAKE_RADIUS * self.reach;
        let wake = 6.0 * PI * viscosity * radius + 8.0 * density * speed * radius * radius;
        1.0 / (1.0 / (viscous / stokes + newton * inertial) - 1.0 / wake)
    }
}

/// Where a function that is at least zero at 0, and at most zero at 1, crosses zero. This is regula falsi in its
/// Illinois form (Dowell and Jarratt 1971).
fn root_in_unit_range(function: impl Fn(f64) -> f64) -> f64 {
    const TOLERANCE: f64 = 1e-7;
    let (mut old, mut new) = ((0.0, function(0.0)), (1.0, function(1.0)));
    if old.1 <= 0.0 {
        return 0.0;
    }
    for _ in 0..60 {
        if new.1.abs() < TOLERANCE {
            break;
        }
        let at = (old.0 * new.1 - new.0 * old.1) / (new.1 - old.1);
        let value = function(at);
        old = if value * new.1 < 0.0 { new } else { (old.0, old.1 / 2.0) };
        new = (at, value);
    }
    new.0
}
