//! The box in which a solid can matter to the kernels, from its entry in their table.

use nalgebra::{Quaternion, UnitQuaternion};

use crate::launch::Float4;
use crate::scene::{BRICK, Vec3};
use crate::sim::layout::{SHAPE_FIELD, Solid};

/// Its lowest and highest corners, in spacings. It has room for the last step's motion, since a particle's path is
/// followed in the solid's own frame.
pub fn bounds(solid: &Solid) -> [Vec3; 2] {
    let (origin, reach) = (solid.origin.xyz(), f64::from(solid.reach));
    let (rotation, deforms) = (rotation_of(solid.rotation), solid.motion_size.0[0] > 0);
    let (middle, half_size) = match solid.shape {
        _ if deforms => (Vec3::zeros(), Vec3::repeat(reach)),
        SHAPE_FIELD => {
            let bricks = Vec3::from_fn(|axis, _| f64::from(solid.field_size.0[axis] - 1));
            let half_size = bricks * (BRICK as f64 * f64::from(solid.field_origin.w()) / 2.0);
            (solid.field_origin.xyz() + half_size, half_size)
        }
        _ => (Vec3::zeros(), solid.size.xyz()),
    };
    let (middle, extent) =
        (rotation * middle, rotation.to_rotation_matrix().matrix().abs() * half_size);
    let turn = rotation.angle_to(&rotation_of(solid.old_rotation));
    let margin = 2.0 * ((origin - solid.old_origin.xyz()).norm() + turn * reach);
    [-1.0, 1.0].map(|side| {
        let corner = (middle + side * extent).map(|at| at.clamp(-reach, reach));
        (origin + corner).add_scalar(side * margin)
    })
}

fn rotation_of(quaternion: Float4) -> UnitQuaternion<f64> {
    UnitQuaternion::new_normalize(Quaternion::from(quaternion.0.map(f64::from)))
}
