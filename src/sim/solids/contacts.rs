//! Contacts between solids, through rapier.
//!
//! rapier's world is made anew for each step. It then holds no state that a checkpoint, a rewind or
//! an edit would have to know about, and with so few bodies it costs little.

use nalgebra::{Isometry3, Quaternion, UnitQuaternion};
use rapier3d::math::{Matrix, Pose, Rotation, Vector};
use rapier3d::prelude::{
    ColliderBuilder, MassProperties, PhysicsWorld, RigidBodyBuilder, SharedShape,
};

use super::bodies::Body;
use super::motion::SolidState;
use crate::scene::{Geometry, Scene, Solid, Vec3};

const FRICTION: f32 = 0.4;

fn rigid_body(body: &Body) -> RigidBodyBuilder {
    let (pivot, mass) = (vector(body.pivot()), body.mass() as f32);
    let Some(axle) = body.axle else {
        let inertia =
            Matrix::from_cols_slice((body.turning_density * body.shape.inertia).cast().as_slice());
        let properties = MassProperties::with_inertia_matrix(pivot, mass, inertia);
        return RigidBodyBuilder::dynamic().additional_mass_properties(properties);
    };
    // To rapier a moment of zero is one that nothing can turn.
    let moments = Vector::Y * (body.turning_density * body.shape.moment_about(axle)) as f32;
    let frame = Rotation::from_rotation_arc(Vector::Y, vector(axle));
    RigidBodyBuilder::dynamic()
        .additional_mass_properties(MassProperties::with_principal_inertia_frame(
            pivot, mass, moments, frame,
        ))
        .lock_translations()
        .gyroscopic_forces_enabled(false)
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
pub fn collide(scene: &Scene, spacing: f64, dt: f64, substeps: u32, mut solids: Vec<Participant>) {
    let mut world = PhysicsWorld::new();
    world.gravity = Vector::ZERO;
    world.integration_parameters.dt = dt as f32 / substeps as f32;
    // rapier's tolerances suit objects of about this size.
    world.integration_parameters.length_unit = 10.0 * spacing as f32;

    for side in (0..6).filter(|side| !scene.tank.open[*side]) {
        let (axis, is_high) = (side / 2, side % 2 == 1);
        let normal = vector(Vec3::ith(axis, if is_high { -1.0 } else { 1.0 }));
        let position = if is_high { vector(scene.tank.size) } else { Vector::ZERO };
        let wall = ColliderBuilder::new(SharedShape::halfspace(normal)).translation(position);
        world.insert_collider(wall.friction(FRICTION), None);
    }
    let handles: Vec<_> = (solids.iter())
        .map(|Participant { body, collider, state }| {
            let builder = body.map_or_else(RigidBodyBuilder::kinematic_velocity_based, rigid_body);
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

    for _ in 0..substeps {
        world.step();
    }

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
