//! What a body could touch within a step. rapier would try each of a mesh's triangles against every
//! wall, and a body against every triangle in its box, which costs more than all the water does.

use rapier3d::math::{Pose, Vector};
use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier3d::prelude::{SharedShape, TriMesh};

const DIRECTIONS: u32 = 64;

/// Spread evenly, by Fibonacci's lattice.
pub fn directions() -> impl Iterator<Item = Vector> {
    (0..DIRECTIONS).map(|n| {
        let (y, turn) = ((2 * n + 1) as f32 / DIRECTIONS as f32 - 1.0, 2.399_963 * n as f32);
        let level = (1.0 - y * y).sqrt();
        Vector::new(level * turn.cos(), y, level * turn.sin())
    })
}

/// Around a shape, in its own frame.
pub struct Envelope {
    points: Vec<Vector>,
    /// Each with its outward normal, and its distance from the origin.
    planes: Vec<(Vector, f32)>,
}

/// A body, and how far any part of it may go.
pub struct Sweep<'a> {
    pub envelope: &'a Envelope,
    pub pose: Pose,
    pub margin: f32,
    /// A point and a direction of its own, if it only turns.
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

impl Sweep<'_> {
    /// In the frame that has this pose.
    pub fn bounds(&self, frame: &Pose) -> Aabb {
        let pose = frame.inverse() * self.pose;
        Aabb::from_points(self.envelope.points.iter().map(|at| pose * *at)).loosened(self.margin)
    }

    /// The numbers of the triangles that it may meet, of a mesh that has this pose.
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
        // Of all that is within `reach` of the space between some corners.
        let is_clear = |corners: &[Vector], reach: f32| {
            let parts = |&(normal, offset): &(Vector, f32)| {
                corners.iter().all(|at| at.dot(normal) > offset + self.margin + reach)
            };
            cylinder.is_some_and(|misses| misses(corners, reach)) || planes.iter().any(parts)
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

/// The part of a mesh that any of them may meet.
pub fn part_within(
    sweeps: &[Option<Sweep>],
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
            let sweep = Sweep { envelope: &envelope, pose, margin: 0.03, axle: None };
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
