//! Conversions between nalgebra's double-precision types and rapier's own.

use nalgebra::{Isometry3, Quaternion, UnitQuaternion};
use rapier3d::math::{Pose, Rotation, Vector};

use crate::scene::Vec3;

pub fn vector(v: Vec3) -> Vector {
    Vector::from_array(v.cast().into())
}

pub fn from_vector(v: Vector) -> Vec3 {
    v.to_array().map(f64::from).into()
}

pub fn to_pose(pose: Isometry3<f64>) -> Pose {
    Pose::from_parts(
        vector(pose.translation.vector),
        Rotation::from_array(pose.rotation.coords.cast().into()),
    )
}

pub fn from_pose(pose: &Pose) -> Isometry3<f64> {
    let rotation =
        UnitQuaternion::new_normalize(Quaternion::from(pose.rotation.to_array().map(f64::from)));
    Isometry3::from_parts(from_vector(pose.translation).into(), rotation)
}
