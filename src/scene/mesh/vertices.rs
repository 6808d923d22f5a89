//! Vertices are stored in single precision, and worked with in double.

use crate::scene::Vec3;

pub fn widen(vertex: [f32; 3]) -> Vec3 {
    vertex.map(f64::from).into()
}

/// The lowest and the highest corner of the vertices' bounding box.
pub fn bounds(vertices: &[[f32; 3]]) -> (Vec3, Vec3) {
    bounds_of(vertices.iter().copied().map(widen))
}

/// The same for any points. If there are none, the lowest corner is above the highest.
pub fn bounds_of(points: impl Iterator<Item = Vec3>) -> (Vec3, Vec3) {
    let nothing = (Vec3::repeat(f64::INFINITY), Vec3::repeat(f64::NEG_INFINITY));
    points.fold(nothing, |(low, high), point| (low.inf(&point), high.sup(&point)))
}
