//! Contacts between solids, through rapier. Reads the solids' states, and writes the bodies' poses
//! and velocities at the end of the step.
//!
//! rapier's world is rebuilt for each step. It therefore holds no state that a checkpoint, a rewind
//! or an edit would have to know about, and with so few bodies it costs little.

use std::sync::Arc;

use rapier3d::math::{Matrix, Pose, Rotation, Vector};
use rapier3d::prelude::{
    ColliderBuilder, Group, InteractionGroups, MassProperties, NarrowPhase, PhysicsWorld,
    RigidBodyBuilder, SharedShape,
};

use super::bodies::Body;
use super::envelope::{Envelope, SweptVolume, directions, part_within};
use super::field_contacts::FieldContacts;
use super::images::Image;
use super::joints;
use super::motion::SolidState;
use crate::scene::{Geometry, List, Playing, SampledSurface, Scene, Solid, Vec3, World};
use crate::sim::rapier::{from_pose, from_vector, to_pose, vector};
use crate::sim::scheme::Scheme;

const FRICTION: f32 = 0.4;

fn rigid_body(body: &Body) -> RigidBodyBuilder {
    let (pivot, mass) = (vector(body.pivot), body.mass() as f32);
    let Some(axle) = body.axle else {
        let inertia =
            Matrix::from_cols_slice((body.turning_density * body.shape.inertia).cast().as_slice());
        let properties = MassProperties::with_inertia_matrix(pivot, mass, inertia);
        let [[x, y, z], [about_x, about_y, about_z]] =
            body.freedom.map(|it| it.map(|it| it > 0.0).into());
        return RigidBodyBuilder::dynamic()
            .additional_mass_properties(properties)
            .enabled_translations(x, y, z)
            .enabled_rotations(about_x, about_y, about_z);
    };
    // rapier treats a moment of inertia of zero as infinite, which locks the other two axes.
    let moments =
        Vector::Y * (body.turning_density * body.shape.moment_about(body.pivot, axle)) as f32;
    let frame = Rotation::from_rotation_arc(Vector::Y, vector(axle));
    RigidBodyBuilder::dynamic()
        .additional_mass_properties(MassProperties::with_principal_inertia_frame(
            pivot, mass, moments, frame,
        ))
        .lock_translations()
}

/// Collision groups. A body that has a convex hull meets terrain with the hull, and everything else
/// with its own shape.
const TERRAIN: Group = Group::GROUP_1;
const OTHER: Group = Group::GROUP_2;

fn wall_group(side: usize) -> Group {
    Group::from_bits_retain(Group::GROUP_3.bits() << side)
}

/// A solid's collision shapes.
pub struct Collider {
    shape: SharedShape,
    /// A mesh body's convex hull, for terrain. Triangles that passed through the terrain's would
    /// lock with them for good.
    hull: Option<SharedShape>,
    group: Group,
    /// Only a body has an envelope.
    envelope: Option<Envelope>,
    samples: Option<Arc<SampledSurface>>,
}

/// Makes each solid's collider, or none if the scene has no bodies. A mesh caches its own collision
/// shape.
pub fn colliders(world: &World) -> Vec<Option<Collider>> {
    let has_bodies = world.solids.iter().any(Solid::is_body);
    world.solids.iter().map(|solid| has_bodies.then(|| Collider::of(world, solid))?).collect()
}

impl Collider {
    /// That of a mesh which changes its shape, as it is at a time.
    pub fn posed(playing: Playing, time: f64) -> Option<Self> {
        Some(Self {
            shape: playing.at(time).collider(false)?,
            hull: None,
            group: OTHER,
            envelope: None,
            samples: None,
        })
    }

    fn of(world: &World, solid: &Solid) -> Option<Self> {
        let shape = shape_of(world, solid)?;
        let has_ground = solid.is_body() && world.solids.iter().any(|it| it.shape.is_terrain());
        let hull = shape.as_trimesh().filter(|_| has_ground).and_then(|it| hull(it.vertices()));
        let group = if solid.shape.is_terrain() { TERRAIN } else { OTHER };
        // What is inside a hollow body must not be pushed out of it.
        let filled = solid.shape.as_mesh().filter(|_| solid.is_body() && solid.hollow.is_none());
        let (envelope, samples) =
            (solid.is_body().then(|| Envelope::of(&shape)), filled.and_then(|it| it.samples()));
        Some(Self { envelope, samples, shape, hull, group })
    }

    /// Builds rapier's colliders. `shape` is the solid's shape, or the part of it that a body can
    /// reach.
    fn parts(&self, shape: SharedShape, walls: Group) -> impl Iterator<Item = ColliderBuilder> {
        let met = walls | if self.hull.is_some() { OTHER } else { OTHER | TERRAIN };
        let hull = self.hull.iter().map(|hull| (hull.clone(), TERRAIN));
        hull.chain([(shape, met)]).map(|(shape, met)| {
            let groups = InteractionGroups::all().with_memberships(self.group).with_filter(met);
            ColliderBuilder::new(shape).collision_groups(groups)
        })
    }
}

fn hull(points: &[Vector]) -> Option<SharedShape> {
    let corners = directions().filter_map(|along| {
        points.iter().copied().max_by(|a, b| a.dot(along).total_cmp(&b.dot(along)))
    });
    SharedShape::convex_hull(&Vec::from_iter(corners))
}

fn shape_of(world: &World, solid: &Solid) -> Option<SharedShape> {
    let outer = |inset: f64| match &solid.shape.geometry {
        Geometry::Box { half_size } => {
            let half = vector(half_size.add_scalar(-inset));
            Some(SharedShape::cuboid(half.x, half.y, half.z))
        }
        Geometry::Sphere { radius } => Some(SharedShape::ball((radius - inset) as f32)),
        Geometry::Cylinder { radius, half_height } => {
            Some(SharedShape::cylinder((half_height - inset) as f32, (radius - inset) as f32))
        }
        Geometry::Mesh(mesh) => mesh.collider(solid.is_body()),
    };
    // A hollow body with nothing inside collides as a full one, so that nothing can tunnel into it.
    let holds = |other: &Solid| {
        let own =
            solid.shape.pose.inverse_transform_point(&other.shape.pose.translation.vector.into());
        !std::ptr::eq(other, solid) && solid.shape.geometry.distance(own.coords) < 0.0
    };
    let Some(thickness) =
        solid.hollow.filter(|_| !solid.is_body() || world.solids.iter().any(holds))
    else {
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
    pub image: Image,
    pub body: Option<&'a Body>,
    pub collider: Option<&'a Collider>,
    pub state: SolidState,
}

impl<'a> Participant<'a> {
    fn sweep(&self, margin: f32) -> Option<SweptVolume<'a>> {
        let (body, envelope) = (self.body?, self.collider?.envelope.as_ref()?);
        let axle = body.axle.map(|axle| (vector(body.pivot), vector(axle)));
        Some(SweptVolume { envelope, pose: to_pose(self.state.pose), margin, axle })
    }

    /// The shape to collide with. Of a mesh that is not a body, only the triangles that a body can
    /// reach are kept.
    fn shape(&self, sweeps: &[Option<SweptVolume>]) -> Option<SharedShape> {
        let (shape, SolidState { pose, velocity, spin, .. }) = (&self.collider?.shape, self.state);
        match shape.as_trimesh().filter(|_| self.body.is_none()) {
            Some(mesh) => {
                let is_still = [velocity, spin] == [Vec3::zeros(); 2];
                part_within(sweeps, mesh, &to_pose(pose), is_still)
            }
            None => Some(shape.clone()),
        }
    }
}

fn walls_within(sweep: &SweptVolume, tank: Vec3) -> Group {
    let (bounds, tank) = (sweep.bounds(&Pose::IDENTITY), vector(tank));
    let is_near = |side: &usize| match side % 2 {
        0 => bounds.mins[side / 2] < 0.0,
        _ => bounds.maxs[side / 2] > tank[side / 2],
    };
    (0..6).filter(is_near).map(wall_group).collect()
}

/// How far from its place a body may touch something in a step. An impact can send a light one off at twice the
/// speed of what hit it.
pub fn margin(travel: f64, spacing: f64) -> f64 {
    (2.0 * travel + 0.5) * spacing
}

/// Moves the bodies on by `dt`, keeping them out of the tank's walls and of every other solid.
/// `travel` is how far the fastest part of any solid is going, in spacings.
pub fn collide(
    scene: &Scene,
    scheme: Scheme,
    spacing: f64,
    dt: f64,
    travel: f64,
    solids: &mut [Participant],
) {
    // Collision detection is discrete, so no solid may move more than a spacing in a substep.
    let substeps = travel.ceil().clamp(1.0, scheme.most_contact_substeps) as u32;
    let margin = margin(travel, spacing) as f32;
    let sweeps = Vec::from_iter(solids.iter().map(|solid| solid.sweep(margin)));

    let mut world = PhysicsWorld::new();
    let colliders = solids.iter().filter_map(|solid| solid.collider);
    let sampled = colliders.filter_map(|it| Some((it.shape.clone(), it.samples.clone()?)));
    world.narrow_phase = NarrowPhase::with_query_dispatcher(FieldContacts(sampled.collect()));
    world.gravity = Vector::ZERO;
    world.integration_parameters.dt = dt as f32 / substeps as f32;
    // rapier's springs are implicit, and lose energy in proportion to the length of its internal
    // steps.
    if scene
        .world
        .solids
        .iter()
        .any(|solid| solid.joint().is_some_and(|hinge| hinge.stiffness > 0.0))
    {
        world.integration_parameters.num_solver_iterations *= 4;
    }
    // rapier's tolerances suit objects of about this size.
    world.integration_parameters.length_unit = 10.0 * spacing as f32;
    // rapier would cap speeds to prevent tunnelling, but the substeps already prevent it.
    world.integration_parameters.normalized_max_linear_velocity = f32::MAX;

    // A sea, or an outlet that holds a level, is a wall only to the pressure.
    let is_exit = |side| {
        scene.world.open_ends().any(|(list, _, own)| list != List::Inlet && own.index() == side)
    };
    for side in (0..6).filter(|&side| scene.world.tank.has_wall(side) && !is_exit(side)) {
        let (axis, is_high) = (side / 2, side % 2 == 1);
        let normal = vector(Vec3::ith(axis, if is_high { -1.0 } else { 1.0 }));
        let position = if is_high { vector(scene.world.tank.size) } else { Vector::ZERO };
        let wall = ColliderBuilder::new(SharedShape::halfspace(normal)).translation(position);
        let groups = InteractionGroups::all().with_memberships(wall_group(side));
        world.insert_collider(wall.collision_groups(groups).friction(FRICTION), None);
    }
    let handles: Vec<_> = (solids.iter().zip(&sweeps))
        .map(|(solid @ Participant { body, collider, state, .. }, sweep)| {
            let builder = body.map_or_else(RigidBodyBuilder::kinematic_velocity_based, rigid_body);
            let placed = builder
                .allow_fast_rotation(true)
                // `Body::apply_gyroscopic_torque` has applied these. Here they would be mistaken
                // for a contact's support.
                .gyroscopic_forces_enabled(false)
                .pose(to_pose(state.pose))
                .linvel(vector(state.velocity + dt * state.support[0]))
                .angvel(vector(state.spin + dt * state.support[1]));
            // A triangle mesh has no inside to push a body out of, so its contacts are predicted.
            let is_surface = collider.is_some_and(|it| it.shape.as_trimesh().is_some());
            let prediction_distance =
                if is_surface && body.is_some() { 2.0 * spacing as f32 } else { 0.0 };
            let handle =
                world.insert_body(placed.can_sleep(false).soft_ccd_prediction(prediction_distance));
            // The steady load on a contact or a rope is applied as a force throughout the step. As
            // one impulse at the start, it would make a body at rest seem to move.
            if let Some(body) = body {
                world.bodies[handle].add_force(vector(-body.mass() * state.support[0]), true);
                world.bodies[handle].add_torque(
                    vector(-body.inertia(state.pose.rotation) * state.support[1]),
                    true,
                );
            }
            let walls =
                sweep.as_ref().map_or(Group::NONE, |it| walls_within(it, scene.world.tank.size));
            let parts =
                collider.zip(solid.shape(&sweeps)).map(|(it, shape)| it.parts(shape, walls));
            for part in parts.into_iter().flatten() {
                world.insert_collider(part.density(0.0).friction(FRICTION), Some(handle));
            }
            handle
        })
        .collect();

    let images = Vec::from_iter(solids.iter().map(|it| it.image).zip(handles.iter().copied()));
    joints::add(&mut world, scene, &images, dt);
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
