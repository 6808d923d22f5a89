//! Collision culling: finds what a body could touch within a step. Otherwise rapier would test each
//! of a mesh's triangles against every wall, and a body against every triangle in its bounding box,
//! which costs more than simulating the water.

use rapier3d::math::{Pose, Vector};
use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier3d::prelude::{SharedShape, TriMesh};

const DIRECTIONS: u32 = 64;

/// Unit vectors spread evenly over the sphere, on a Fibonacci lattice.
pub fn directions() -> impl Iterator<Item = Vector> {
    (0..DIRECTIONS).map(|n| {
        let (y, turn) = ((2 * n + 1) as f32 / DIRECTIONS as f32 - 1.0, 2.399_963 * n as f32);
        let level = (1.0 - y * y).sqrt();
        Vector::new(level * turn.cos(), y, level * turn.sin())
    })
}

/// A convex bound on a shape, in the shape's own frame.
pub struct Envelope {
    points: Vec<Vector>,
    /// The bounding planes, each as an outward normal and a distance from the origin.
    planes: Vec<(Vector, f32)>,
}

/// The space that a body can reach in a step: its envelope, grown by how far any part of it can
/// move.
pub struct SweptVolume<'a> {
    pub envelope: &'a Envelope,
    pub pose: Pose,
    pub margin: f32,
    /// The pivot and the axis of its hinge in the body's frame, if it has one.
    pub axle: Option<(Vector, Vector)>,
}

impl Envelope {
    pub fn of(shape: &SharedShape) -> Self {
        let corners = || shape.compute_local_aabb().vertices().into();
        let points = shape.as_trimesh().map_or_else(corners, |mesh| mesh.vertices().to_vec());
        let normals = Vector::AXES.into_iter().flat_map(|axis| [axis, -axis]).chain(directions());
        let planes = normals.map(|normal| (normal, furthest(&points, |at| at.dot(normal))));
        Self { planes: planes.collect(), points }
    }
}

fn furthest(points: &[Vector], measure: impl Fn(Vector) -> f32) -> f32 {
    points.iter().map(|point| measure(*point)).fold(f32::MIN, f32::max)
}

impl SweptVolume<'_> {
    /// The bounding box in the coordinates of `frame`.
    pub fn bounds(&self, frame: &Pose) -> Aabb {
        let pose = frame.inverse() * self.pose;
        Aabb::from_points(self.envelope.points.iter().map(|at| pose * *at)).loosened(self.margin)
    }

    /// The indices of the triangles that the body may touch, in a mesh that has this pose.
    pub fn triangles_of(&self, mesh: &TriMesh, pose: &Pose, is_still: bool) -> Vec<u32> {
        let Envelope { points, planes } = self.envelope;
        // A wheel stays within a cylinder, however fast it turns.
        let cylinder = self.axle.filter(|_| is_still).map(|(pivot, axis)| {
            let along = move |at: Vector| (at - pivot).dot(axis);
            let out = move |at: Vector| (at - pivot).reject_from_normalized(axis).length();
            let (high, low) = (furthest(points, along), -furthest(points, |at| -along(at)));
            let radius = furthest(points, out);
            move |corners: &[Vector], reach: f32| {
                let middle = corners.iter().sum::<Vector>() / corners.len() as f32;
                corners.iter().all(|at| along(*at) - reach > high)
                    || corners.iter().all(|at| along(*at) + reach < low)
                    || out(middle) - furthest(corners, |at| at.distance(middle)) - reach > radius
            }
        });
        // Tests whether the body misses everything within `reach` of the corners' convex hull.
        let is_clear = |corners: &[Vector], reach: f32| {
            let separates = |&(normal, offset): &(Vector, f32)| {
                corners.iter().all(|at| at.dot(normal) > offset + self.margin + reach)
            };
            cylinder.is_some_and(|misses| misses(corners, reach)) || planes.iter().any(separates)
        };
        let (to_own, bounds) = (self.pose.inverse() * *pose, self.bounds(pose));
        let near = mesh.bvh().leaves(|node| {
            let within = node.aabb();
            within.intersects(&bounds)
                && !is_clear(&[to_own * within.center()], within.half_extents().length())
        });
        near.filter(|number| {
            !is_clear(&mesh.triangle(*number).vertices().map(|at| to_own * at), 0.0)
        })
        .collect()
    }
}

/// The part of a mesh that any of the bodies may touch.
pub fn part_within(
    sweeps: &[Option<SweptVolume>],
    mesh: &TriMesh,
    pose: &Pose,
    is_still: bool,
) -> Option<SharedShape> {
    let near = sweeps.iter().flatten().flat_map(|sweep| sweep.triangles_of(mesh, pose, is_still));
    let mut numbers = Vec::from_iter(near);
    numbers.sort_unstable();
    numbers.dedup();
    let corners = numbers.iter().flat_map(|number| *mesh.triangle(*number).vertices());
    let faces = (0..numbers.len() as u32).map(|n| [3 * n, 3 * n + 1, 3 * n + 2]);
    SharedShape::trimesh(corners.collect(), faces.collect()).ok()
}

#[cfg(test)]
mod tests {
    use rapier3d::math::Rotation;
    use rapier3d::parry::query::distance;

    use super::*;

    #[test]
    fn every_triangle_within_reach_is_kept_and_most_others_are_not() {
        let (points, faces) = rapier3d::parry::shape::Ball::new(1.0).to_trimesh(48, 24);
        let (mesh, plank) =
            (TriMesh::new(points, faces).unwrap(), SharedShape::cuboid(0.5, 0.05, 0.2));
        let (envelope, place) = (Envelope::of(&plank), Pose::translation(3.0, 1.0, 0.0));
        let (mut within, mut kept) = (0, 0);
        for along in directions() {
            let pose = place
                * Pose::from_parts(
                    along,
                    Rotation::from_scaled_axis(2.0 * along.any_orthonormal_vector()),
                );
            let sweep = SweptVolume { envelope: &envelope, pose, margin: 0.03, axle: None };
            let found = sweep.triangles_of(&mesh, &place, true);
            for (number, triangle) in (0..).zip(mesh.triangles()) {
                if distance(&pose, &*plank, &place, &triangle).unwrap().distance < 0.029 {
                    assert!(found.contains(&number), "{number} from {along}");
                    within += 1;
                }
            }
            kept += found.len();
        }
        assert!(within > 500 && kept < 2 * within, "{kept} for {within}");
    }
}
