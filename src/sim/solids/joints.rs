//! Ropes, and the springs, dampers and shafts of hinges, as rapier's joints. The hinge itself is not a
//! joint: the body's mass properties let it only turn, so the pressure solve sees that constraint
//! too.

use rapier3d::math::{Pose, Rotation, Vector};
use rapier3d::prelude::{
    GenericJoint, GenericJointBuilder, JointAxesMask, JointAxis, MotorModel, PhysicsWorld,
    RigidBodyBuilder, RigidBodyHandle, RopeJointBuilder, SpringJointBuilder,
};

use super::images::Image;
use crate::scene::{Hinge, Rope, Scene, Solid, Vec3};
use crate::sim::rapier::{to_pose, vector};

/// Adds the joints to rapier's world. `images` has one entry for each body.
pub fn add(world: &mut PhysicsWorld, scene: &Scene, images: &[(Image, RigidBodyHandle)], dt: f64) {
    let solids =
        || images.iter().map(|(image, handle)| (&scene.world.solids[image.solid], *handle));
    let springs = solids().filter_map(|(solid, handle)| {
        let hinge = solid.joint().filter(|hinge| hinge.stiffness + hinge.damping > 0.0)?;
        // The predicted support makes a spring act half a step early, which would damp it. Shifting
        // its rest angle cancels that.
        let lag = world.bodies[handle].angvel().dot(vector(hinge.axis)) * dt as f32 / 2.0;
        Some((handle, spring(solid, hinge, lag)))
    });
    let ropes = scene
        .world
        .ropes
        .iter()
        .filter(|rope| scene.world.solids[rope.solid].is_body())
        .filter_map(|rope| {
            let &(image, handle) = images.iter().find(|(image, _)| image.solid == rope.solid)?;
            Some((handle, rope_joint(rope, image.shift, world.bodies[handle].position())?))
        });
    let joints = Vec::from_iter(springs.chain(ropes));
    if !joints.is_empty() {
        let tank = world.insert_body(RigidBodyBuilder::fixed());
        for (handle, joint) in joints {
            world.insert_impulse_joint(tank, handle, joint);
        }
    }
    for (body, own) in solids().filter(|(solid, _)| solid.joint().is_some()) {
        for (_, shaft) in solids().filter(|(other, _)| is_shaft_of(body, other)) {
            let joint = GenericJointBuilder::new(JointAxesMask::empty()).contacts_enabled(false);
            world.insert_impulse_joint(shaft, own, joint);
        }
    }
}

/// Whether the axis of a body's hinge runs inside both it and a fixed solid. They are then the two
/// parts of the joint, and don't collide: no contact could part them.
fn is_shaft_of(body: &Solid, other: &Solid) -> bool {
    const SAMPLES: i32 = 64;
    let Some(hinge) = body.joint().filter(|_| !other.is_body() && !other.shape.is_terrain()) else {
        return false;
    };
    // A flap that is hinged on a solid's face must still meet that solid.
    let holds = |solid: &Solid, point: Vec3| {
        let (low, high) = solid.shape.geometry.bounds();
        let own = solid.shape.pose.inverse_transform_point(&point.into());
        let distance = solid.shape.geometry.distance(own.coords);
        distance < -0.02 * (high - low).min() && solid.hollow.is_none_or(|wall| distance > -wall)
    };
    let ((low, high), axis) = (body.shape.geometry.bounds(), hinge.axis.normalize());
    let centre = body.shape.pose.transform_point(&low.lerp(&high, 0.5).into()).coords;
    let middle = hinge.point + axis * axis.dot(&(centre - hinge.point));
    let reach = 0.5 * (high - low).dot(&(body.shape.pose.inverse() * axis).abs());
    (-SAMPLES..=SAMPLES)
        .map(|step| middle + axis * reach * f64::from(step) / f64::from(SAMPLES))
        .any(|point| holds(other, point) && holds(body, point))
}

fn spring(solid: &Solid, hinge: Hinge, rest: f32) -> GenericJoint {
    let frame = Pose::from_parts(
        vector(hinge.point),
        Rotation::from_rotation_arc(Vector::X, vector(hinge.axis)),
    );
    GenericJointBuilder::new(JointAxesMask::empty())
        .local_frame1(frame)
        .local_frame2(to_pose(solid.shape.pose).inverse() * frame)
        .motor_model(JointAxis::AngX, MotorModel::ForceBased)
        .motor_position(JointAxis::AngX, rest, hinge.stiffness as f32, hinge.damping as f32)
        .build()
}

/// Returns `None` for an elastic rope that is slack, since its spring would push.
fn rope_joint(rope: &Rope, shift: Vec3, pose: &Pose) -> Option<GenericJoint> {
    let (anchor, attachment, length) =
        (vector(rope.anchor + shift), vector(rope.attachment), rope.length as f32);
    let Some(stiffness) = rope.stiffness else {
        return Some(
            RopeJointBuilder::new(length).local_anchor1(anchor).local_anchor2(attachment).into(),
        );
    };
    let spring = SpringJointBuilder::new(length, stiffness as f32, 0.0);
    (anchor.distance(*pose * attachment) > length)
        .then(|| spring.local_anchor1(anchor).local_anchor2(attachment).into())
}
