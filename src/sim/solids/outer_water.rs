//! The water beyond a sea, or an outlet that holds a level, as it acts on the part of a body that is out there.
//!
//! The grid ends at the side, so without this a float would tip over the edge and plug it. The water is still and
//! level. It gives Archimedes' lift, and damps bobbing as the waves that the body made would.

use nalgebra::{Matrix6, Vector6};

use super::bodies::Body;
use super::motion::SolidState;
use crate::scene::{Geometry, HeldLevel, Vec3, World, grid_points};

/// The samples along each side of a body.
const SAMPLES: usize = 8;

/// Changes a free body's velocities by what that water does in `dt`. Beyond an outlet there is water only for a body
/// that still reaches into the tank.
pub fn push(world: &World, geometry: &Geometry, body: &Body, state: &mut SolidState, dt: f64) {
    let (low, high) = geometry.bounds_at(state.pose);
    let beyond = |held: &HeldLevel, point: Vec3| {
        (held.side.corner(world.tank.size) - point).dot(&held.side.inwards())
    };
    let reaches = |held: &HeldLevel| {
        let [a, b] = [low, high].map(|corner| beyond(held, corner));
        a.max(b) > 0.0 && (held.is_sea || a.min(b) < 0.0)
    };
    let waters = Vec::from_iter(world.held_levels().filter(reaches));
    if waters.is_empty() || body.axle.is_some() {
        return;
    }

    let (first, last) = geometry.bounds();
    let (pitch, rotation) = ((last - first) / SAMPLES as f64, state.pose.rotation);
    let extent = rotation.to_rotation_matrix().matrix().abs() * pitch;
    let gravity = world.gravity.norm();
    let rate = (gravity / (high - low).y).sqrt();
    let (mut damping, mut lift) = (Matrix6::zeros(), Vector6::zeros());
    for own in displacing(geometry, first, pitch) {
        let point = state.pose.transform_point(&own.into()).coords;
        let displaced = |held: &HeldLevel| {
            let share = |depth: f64, extent: f64| (0.5 + depth / extent).clamp(0.0, 1.0);
            world.materials[held.material].density
                * share(beyond(held, point), extent[held.side.axis()])
                * share(held.level - point.y, extent.y)
        };
        let mass = pitch.product() * waters.iter().map(displaced).fold(0.0, f64::max);
        let lever = (rotation * (own - body.pivot)).cross(&Vec3::y());
        let upwards = Vector6::new(0.0, 1.0, 0.0, lever.x, lever.y, lever.z);
        damping += mass * rate * dt * upwards * upwards.transpose();
        lift += mass * gravity * dt * upwards;
    }

    // Backward Euler, so that the lightest body is stable.
    let mut inertia = Matrix6::from_diagonal_element(body.mass());
    inertia.fixed_view_mut::<3, 3>(3, 3).copy_from(&body.inertia(rotation));
    let motion = Vector6::from_iterator(state.velocity.iter().chain(&state.spin).copied());
    if let Some(motion) = (inertia + damping).lu().solve(&(inertia * motion + lift)) {
        (state.velocity, state.spin) = (motion.xyz(), motion.fixed_rows::<3>(3).into());
    }
}

/// The samples that keep water out. A mesh may be an open hull, so all that is above its bottom counts.
fn displacing(geometry: &Geometry, first: Vec3, pitch: Vec3) -> impl Iterator<Item = Vec3> {
    let is_mesh = matches!(geometry, Geometry::Mesh(_));
    grid_points(first, pitch, [SAMPLES, 1, SAMPLES]).flat_map(move |foot| {
        let column = (0..SAMPLES).map(move |layer| foot + layer as f64 * pitch.y * Vec3::y());
        let skin = if is_mesh { pitch.y / 2.0 } else { 0.0 };
        let is_inside = move |point: &Vec3| geometry.distance(*point) < skin;
        column.skip_while(move |it| !is_inside(it)).filter(move |it| is_mesh || is_inside(it))
    })
}
