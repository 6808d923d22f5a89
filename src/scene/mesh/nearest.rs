//! The nearest point on a triangle, and SIMD distances from four points to a triangle or a box.

use rapier3d::glamx::Vec4;

use super::triangle::{Triangle, Vector};

/// A triangle whose normal has a smaller squared length is degenerate, and is treated as its edges.
const DEGENERATE: f32 = 1e-8;

/// The point on a triangle that is nearest to `point`. The triangle may be degenerate.
pub fn nearest_on(&[a, b, c]: &Triangle, point: Vector) -> Vector {
    let normal = (b - a).cross(c - a);
    let is_degenerate = normal.length_squared() < DEGENERATE;
    let mut best = (f32::INFINITY, a);
    for (from, to) in [(a, b), (b, c), (c, a)] {
        let (edge, offset) = (to - from, point - from);
        if is_degenerate || edge.cross(offset).dot(normal) < 0.0 {
            let share = edge.dot(offset) / edge.length_squared().max(f32::MIN_POSITIVE);
            let found = from + edge * share.clamp(0.0, 1.0);
            if found.distance_squared(point) < best.0 {
                best = (found.distance_squared(point), found);
            }
        }
    }
    if best.0.is_finite() { best.1 } else { point - (point - a).project_onto(normal) }
}

/// Four points, one in each SIMD lane. `to_box` and `to_triangle` return squared distances.
#[derive(Clone, Copy)]
pub struct Lanes([Vec4; 3]);

impl Lanes {
    pub fn of(points: [Vector; 4]) -> Self {
        Self([0, 1, 2].map(|axis| points.map(|point| point[axis]).into()))
    }

    #[inline]
    pub fn to_box(self, low: Vector, high: Vector) -> Vec4 {
        let beyond = |at: Vec4, low, high| at.max(Vec4::splat(low)).min(Vec4::splat(high)) - at;
        let [x, y, z] = self.0;
        Self([beyond(x, low.x, high.x), beyond(y, low.y, high.y), beyond(z, low.z, high.z)])
            .squares()
    }

    #[inline]
    pub fn to_triangle(self, &[a, b, c]: &Triangle) -> Vec4 {
        let normal = (b - a).cross(c - a);
        let (mut to_edges, mut inwards) = (Vec4::INFINITY, Vec4::INFINITY);
        for (from, to) in [(a, b), (b, c), (c, a)] {
            let (edge, offset) = (to - from, self.minus(from, Vec4::ONE));
            let share = offset.dot(edge) / edge.length_squared().max(f32::MIN_POSITIVE);
            to_edges =
                to_edges.min(offset.minus(edge, share.max(Vec4::ZERO).min(Vec4::ONE)).squares());
            inwards = inwards.min(offset.dot(normal.cross(edge)));
        }
        if normal.length_squared() < DEGENERATE {
            return to_edges;
        }
        let height = self.minus(a, Vec4::ONE).dot(normal);
        Vec4::select(inwards.cmplt(Vec4::ZERO), to_edges, height * height / normal.length_squared())
    }

    #[inline]
    fn minus(self, other: Vector, times: Vec4) -> Self {
        let [x, y, z] = self.0;
        Self([x - other.x * times, y - other.y * times, z - other.z * times])
    }

    #[inline]
    fn dot(self, other: Vector) -> Vec4 {
        let [x, y, z] = self.0;
        x * other.x + y * other.y + z * other.z
    }

    #[inline]
    fn squares(self) -> Vec4 {
        let [x, y, z] = self.0;
        x * x + y * y + z * z
    }
}

#[cfg(test)]
mod tests {
    use proptest::array::{uniform3, uniform4};
    use proptest::prelude::*;

    use super::*;
    use crate::scene::tests::seeded;

    proptest! {
        #![proptest_config(seeded(2000))]

        /// Choosing among a box's corners also gives degenerate triangles.
        #[test]
        fn four_at_once_are_as_far_as_one_by_one(
            corners: [[bool; 3]; 3],
            stretch in 0.1f32..9.0,
            points in uniform4(uniform3(-3f32..3.0)),
        ) {
            let triangle = corners.map(|at| Vector::from(at.map(f32::from)) * Vector::new(stretch, 1.0, 2.0));
            let points = points.map(Vector::from);
            let squares = Lanes::of(points).to_triangle(&triangle).to_array();
            for (point, square) in points.into_iter().zip(squares) {
                prop_assert!((nearest_on(&triangle, point).distance(point) - square.sqrt()).abs() < 1e-4);
            }
        }
    }
}
