//! Bodies that are too small for FLIP's grid. The liquid flows through their place, and moves them by its
//! pressure's gradient, added mass and drag (Maxey and Riley 1983). All here is in SI units.

use std::f64::consts::PI;

use nalgebra::Matrix3;

use crate::scene::{Geometry, MassProperties, Solid, Vec3};
use crate::sim::scheme::Scheme;

/// In spacings, of the ball that holds it. A cell is two, and the cut cells of a smaller body give it a
/// buoyancy that depends on where they fall.
const WIDEST: f64 = 4.0;
/// In spacings. A thinner rod of any length can slip between the faces, which then don't hold it back.
const THICKEST_ROD: f64 = 1.0;
/// In spacings. The liquid that a body feels reaches this far from its centre, and its width besides.
const LEAST_REACH: f64 = 2.0;
/// Against that reach, the radius of a ball that drags as that liquid does (Maxey and Patel 2001).
const WAKE_RADIUS: f64 = 0.59;

#[derive(Clone, Copy)]
pub struct Unresolved {
    pub reach: f64,
    /// Where its buoyancy acts, in its own frame.
    pub centroid: Vec3,
    /// What it displaces, and the radius of a ball of that volume.
    volume: f64,
    radius: f64,
    /// That ball's area over its own.
    sphericity: f64,
}

/// The liquid within a body's reach, at the end of a step.
#[derive(Clone, Copy)]
pub struct Surroundings {
    pub velocity: Vec3,
    /// How much of that the pressure and the viscosity have given it in the step.
    pub change: Vec3,
    pub density: f64,
    pub viscosity: f64,
    /// The change of that velocity for a unit of impulse.
    pub inverse_mass: f64,
    /// Of the body's centre under the surface, along `up`.
    pub depth: f64,
    pub up: Vec3,
}

/// A body as it would be at the end of a step without the liquid.
#[derive(Clone, Copy)]
pub struct Foreseen {
    pub velocity: Vec3,
    /// How much of that its contacts have given it in the step.
    pub support: Vec3,
    pub inverse_mass: f64,
    pub spin: Vec3,
}

/// What a body takes in a step.
pub struct Exchange {
    /// The impulse that the liquid in its place gets too, so that nothing recoils from it.
    pub buoyancy: Vec3,
    /// That of drag and added mass.
    pub resistance: Vec3,
    /// The angular impulse against each unit of its spin.
    pub braking: f64,
}

/// One such body in a step.
pub struct Immersed {
    /// Its index among the solids.
    pub solid: usize,
    pub law: Unresolved,
    /// Of its mass, and from there to its centroid.
    pub centre: Vec3,
    pub arm: Vec3,
    pub foreseen: Foreseen,
    pub inverse_inertia: Matrix3<f64>,
}

/// What a solid takes from the liquid, and no kernel has added up.
pub struct Impulse {
    pub solid: usize,
    pub linear: Vec3,
    pub angular: Vec3,
}

impl Immersed {
    pub fn answer(
        &self,
        &Exchange { buoyancy, resistance, braking }: &Exchange,
        dt: f64,
    ) -> Impulse {
        // Ballast rights it. By backward Euler, the stiffness of that brakes it too.
        let braking = braking + dt * self.arm.norm() * buoyancy.norm();
        let slowing = (Matrix3::identity() + braking * self.inverse_inertia).try_inverse();
        let angular = slowing.unwrap_or_default()
            * (self.arm.cross(&buoyancy) - braking * self.foreseen.spin);
        Impulse { solid: self.solid, linear: buoyancy + resistance, angular }
    }
}

impl Unresolved {
    /// `None` for a solid that the solver sees as it is.
    pub fn of(scheme: Scheme, solid: &Solid, spacing: f64) -> Option<Self> {
        let geometry = &solid.shape.geometry;
        let (low, high) = geometry.bounds();
        let size = high - low;
        let width = if let Geometry::Sphere { .. } = geometry { size.x } else { size.norm() };
        let is_free = solid.is_body() && solid.joint().is_none();
        let is_slender = size.sum() - size.max() - size.min() < THICKEST_ROD * spacing;
        let is_small = width <= 1.001 * WIDEST * spacing || is_slender;
        if !scheme.has_grid || !is_free || !is_small {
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
        // A shell keeps the liquid out of its hollow.
        let hollow = solid.hollow.filter(|_| solid.shell().is_none());
        let MassProperties { volume, centre: centroid, .. } =
            MassProperties::of(&Solid { hollow, center_of_mass: None, ..solid.clone() });
        let radius = (0.75 * volume / PI).cbrt();
        let sphericity = (4.0 * PI * radius * radius / area).min(1.0);
        let reach = LEAST_REACH * spacing + width.min(1.001 * WIDEST * spacing);
        Some(Self { reach, centroid, volume, radius, sphericity })
    }

    /// Backward Euler, so that the lightest body is stable. How much of it is under water at the step's end
    /// is one of the unknowns, and is found by bisection.
    pub fn exchange(&self, body: &Foreseen, liquid: &Surroundings, dt: f64) -> Exchange {
        let (mut least, mut most) = (0.0, 1.0);
        for _ in 0..40 {
            let wet = (least + most) / 2.0;
            let Exchange { buoyancy, resistance, .. } = self.exchange_if(wet, body, liquid, dt);
            let velocity = body.velocity + body.inverse_mass * (buoyancy + resistance);
            let depth = liquid.depth - dt * (velocity - liquid.velocity).dot(&liquid.up);
            let height = (0.5 + 0.5 * depth / self.radius).clamp(0.0, 1.0);
            // The share of a ball that is under a plane.
            *if height * height * (3.0 - 2.0 * height) > wet { &mut least } else { &mut most } =
                wet;
        }
        self.exchange_if(least, body, liquid, dt)
    }

    /// `wet` is the share of it that is under water.
    fn exchange_if(&self, wet: f64, body: &Foreseen, liquid: &Surroundings, dt: f64) -> Exchange {
        let displaced = wet * liquid.density * self.volume;
        // Half of a ball of its own area. Over all ways to face, a disc has a fifth more than that.
        let added = 0.5 * displaced / self.sphericity.powf(1.5);
        let buoyancy = displaced * liquid.change;
        let slip = liquid.velocity - body.velocity - body.inverse_mass * buoyancy;
        let growth = liquid.change - body.support - body.inverse_mass * buoyancy;
        let mobility = body.inverse_mass + liquid.inverse_mass;
        // The drag is that at the step's end, which each round comes nearer to.
        let (mut speed, mut resistance) = (slip.norm(), Vec3::zeros());
        for _ in 0..8 {
            let drag = wet * dt * self.drag(speed, liquid);
            resistance = (added * growth + drag * slip) / (1.0 + (added + drag) * mobility);
            speed = (speed + (slip - mobility * resistance).norm()) / 2.0;
        }
        // As Stokes's torque is to his drag.
        let arm_squared = 4.0 / 3.0 * self.radius * self.radius;
        let braking = wet * dt * arm_squared * self.drag(body.spin.norm() * self.radius, liquid);
        Exchange { buoyancy, resistance, braking }
    }

    /// The force for each unit of slip, by Ganser's (1993) law for bodies of any shape.
    fn drag(&self, speed: f64, &Surroundings { density, viscosity, .. }: &Surroundings) -> f64 {
        let stokes = 3.0 / (1.0 + 2.0 / self.sphericity.sqrt());
        let newton = 10f64.powf(1.8148 * (-self.sphericity.log10()).max(0.0).powf(0.5743));
        let viscosity = viscosity.max(1e-9);
        let reynolds = stokes * newton * density * speed * 2.0 * self.radius / viscosity;
        let viscous = 6.0 * PI * viscosity * self.radius * (1.0 + 0.1118 * reynolds.powf(0.6567));
        let face = PI * self.radius * self.radius;
        let inertial = 0.5 * density * speed * face * 0.4305 * reynolds / (reynolds + 3305.0);
        // The law is for the slip against liquid that is far away. What the body feels, it has drawn along.
        let radius = WAKE_RADIUS * self.reach;
        let wake = 6.0 * PI * viscosity * radius + 8.0 * density * speed * radius * radius;
        1.0 / (1.0 / (viscous / stokes + newton * inertial) - 1.0 / wake)
    }
}
