//! Moving the bodies: the fluid's impulses, the forces from outside, and contacts through rapier.
//!
//! rapier's world is made anew for each step. It then holds no state that a checkpoint, a rewind or
//! an edit would have to know about, and with so few bodies it costs little.

use nalgebra::{Isometry3, Matrix3, Quaternion, UnitQuaternion};
use rapier3d::math::{Matrix, Pose, Rotation, Vector};
use rapier3d::prelude::{
    ColliderBuilder, MassProperties, PhysicsWorld, RigidBodyBuilder, SharedShape,
};

use super::mass::Bulk;
use super::solids::SolidState;
use crate::scene::{Geometry, Scene, Solid, Vec3};

const FRICTION: f32 = 0.4;
/// How fast a held body closes the gap to the hand, in 1/s.
const HOLD_RATE: f64 = 12.0;

/// A solid that the fluid moves. Vectors and matrices are in its own frame.
#[derive(Clone)]
pub struct Body {
    pub bulk: Bulk,
    pub density: f64,
    pub axle: Option<Vec3>,
}

impl Body {
    pub fn new(solid: &Solid, bulk: Bulk, density: f64) -> Self {
        let axle = solid.axle.map(|axle| (solid.shape.pose.rotation.inverse() * axle).normalize());
        Self { bulk, density, axle }
    }

    pub fn mass(&self) -> f64 {
        self.density * self.bulk.volume
    }

    /// The point that it turns about.
    pub fn pivot(&self) -> Vec3 {
        if self.axle.is_some() { Vec3::zeros() } else { self.bulk.centre }
    }

    pub fn inverse_mass(&self) -> f64 {
        if self.axle.is_some() { 0.0 } else { 1.0 / self.mass() }
    }

    /// In the tank's frame, for a body that is turned like this.
    pub fn inverse_inertia(&self, rotation: UnitQuaternion<f64>) -> Matrix3<f64> {
        let own = match self.axle {
            Some(axle) => axle * axle.transpose() / self.bulk.moment_about(axle),
            None => self.bulk.inertia.try_inverse().unwrap_or_default(),
        };
        let turn = rotation.to_rotation_matrix().into_inner();
        turn * own * turn.transpose() / self.density
    }

    /// Applies an impulse at the pivot, and an angular impulse.
    pub fn kick(&self, state: &mut SolidState, linear: Vec3, angular: Vec3) {
        state.velocity += self.inverse_mass() * linear;
        state.spin += self.inverse_inertia(state.pose.rotation) * angular;
    }

    /// Applies a change of velocity at the centre of mass, which an axle turns into spin.
    pub fn accelerate(&self, state: &mut SolidState, change: Vec3) {
        let impulse = self.mass() * change;
        let arm = state.pose.rotation * (self.bulk.centre - self.pivot());
        self.kick(state, impulse, arm.cross(&impulse));
    }

    /// Carries the body towards a point. It keeps that velocity when it is let go.
    pub fn carry(&self, state: &mut SolidState, target: Vec3, dt: f64) {
        if self.axle.is_none() {
            state.velocity = HOLD_RATE.min(1.0 / dt) * (target - state.pose.translation.vector);
            state.spin *= (-HOLD_RATE * dt).exp();
        }
    }

    fn builder(&self) -> RigidBodyBuilder {
        let (pivot, mass) = (vector(self.pivot()), self.mass() as f32);
        let Some(axle) = self.axle else {
            let inertia =
                Matrix::from_cols_slice((self.density * self.bulk.inertia).cast().as_slice());
            let properties = MassProperties::with_inertia_matrix(pivot, mass, inertia);
            return RigidBodyBuilder::dynamic().additional_mass_properties(properties);
        };
        // To rapier a moment of zero is one that nothing can turn.
        let moments = Vector::Y * (self.density * self.bulk.moment_about(axle)) as f32;
        let frame = Rotation::from_rotation_arc(Vector::Y, vector(axle));
        RigidBodyBuilder::dynamic()
            .additional_mass_properties(MassProperties::with_principal_inertia_frame(
                pivot, mass, moments, frame,
            ))
            .lock_translations()
            .gyroscopic_forces_enabled(false)
    }
}

/// What bodies hit. A mesh that is itself a body is taken as its convex hull.
pub fn collider(solid: &Solid) -> Option<SharedShape> {
    let outer = |inset: f64| match &solid.shape.geometry {
        Geometry::Box { half_size } => {
            let half = vector(half_size.add_scalar(-inset));
            Some(SharedShape::cuboid(half.x, half.y, half.z))
        }
        Geometry::Sphere { radius } => Some(SharedShape::ball((radius - inset) as f32)),
        Geometry::Cylinder { radius, half_height } => {
            Some(SharedShape::cylinder((half_height - inset) as f32, (radius - inset) as f32))
        }
        Geometry::Mesh(mesh) => {
            let points: Vec<Vector> = mesh.vertices.iter().copied().map(Vector::from).collect();
            match solid.density {
                Some(_) => SharedShape::convex_hull(&points),
                None => SharedShape::trimesh(points, mesh.triangles.clone()).ok(),
            }
        }
    };
    let Some(thickness) = solid.hollow.filter(|_| solid.density.is_none()) else {
        return outer(0.0);
    };

    // Bodies can be on either side of a shell, so it is two surfaces of triangles.
    const SEGMENTS: u32 = 32;
    let (mut points, mut triangles) = (Vec::new(), Vec::new());
    for shape in [outer(0.0)?, outer(thickness)?] {
        let (more_points, more_triangles) =
            match (shape.as_cuboid(), shape.as_ball(), shape.as_cylinder()) {
                (Some(cuboid), ..) => cuboid.to_trimesh(),
                (_, Some(ball), _) => ball.to_trimesh(SEGMENTS, SEGMENTS / 2),
                (.., Some(cylinder)) => cylinder.to_trimesh(SEGMENTS),
                _ => return Some(shape),
            };
        triangles
            .extend(more_triangles.iter().map(|corners| corners.map(|n| n + points.len() as u32)));
        points.extend(more_points);
    }
    SharedShape::trimesh(points, triangles).ok()
}

/// One solid, as the contacts see it.
pub struct Participant<'a> {
    pub body: Option<&'a Body>,
    pub collider: Option<&'a SharedShape>,
    pub state: &'a mut SolidState,
}

/// Moves the bodies on by `dt`, keeping them out of the tank's walls and of every other solid.
pub fn collide(scene: &Scene, spacing: f64, dt: f64, mut solids: Vec<Participant>) {
    let mut world = PhysicsWorld::new();
    world.gravity = Vector::ZERO;
    world.integration_parameters.dt = dt as f32;
    // rapier's tolerances suit objects of about this size.
    world.integration_parameters.length_unit = 10.0 * spacing as f32;

    for side in (0..6).filter(|side| !scene.tank.open[*side]) {
        let (axis, is_high) = (side / 2, side % 2 == 1);
        let normal = vector(Vec3::ith(axis, if is_high { -1.0 } else { 1.0 }));
        let place = if is_high { vector(scene.tank.size) } else { Vector::ZERO };
        let wall = ColliderBuilder::new(SharedShape::halfspace(normal)).translation(place);
        world.insert_collider(wall.friction(FRICTION), None);
    }
    let handles: Vec<_> = (solids.iter())
        .map(|Participant { body, collider, state }| {
            let builder =
                body.map_or_else(RigidBodyBuilder::kinematic_velocity_based, Body::builder);
            let placed = builder
                .pose(to_pose(state.pose))
                .linvel(vector(state.velocity))
                .angvel(vector(state.spin));
            let handle = world.insert_body(placed.can_sleep(false));
            if let Some(shape) = collider {
                let collider =
                    ColliderBuilder::new((*shape).clone()).density(0.0).friction(FRICTION);
                world.insert_collider(collider, Some(handle));
            }
            handle
        })
        .collect();

    world.step();

    for (solid, handle) in solids.iter_mut().zip(handles).filter(|(solid, _)| solid.body.is_some())
    {
        let moved = &world.bodies[handle];
        solid.state.pose = from_pose(moved.position());
        solid.state.velocity = from_vector(moved.linvel());
        solid.state.spin = from_vector(moved.angvel());
    }
}

fn vector(v: Vec3) -> Vector {
    Vector::from_array(v.cast().into())
}

fn from_vector(v: Vector) -> Vec3 {
    v.to_array().map(f64::from).into()
}

fn to_pose(pose: Isometry3<f64>) -> Pose {
    Pose::from_parts(
        vector(pose.translation.vector),
        Rotation::from_array(pose.rotation.coords.cast().into()),
    )
}

fn from_pose(pose: &Pose) -> Isometry3<f64> {
    let rotation =
        UnitQuaternion::new_normalize(Quaternion::from(pose.rotation.to_array().map(f64::from)));
    Isometry3::from_parts(from_vector(pose.translation).into(), rotation)
}
