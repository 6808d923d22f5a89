//! Vertices are stored in single precision, and worked with in double.

use crate::scene::Vec3;

pub fn widen(vertex: [f32; 3]) -> Vec3 {
    vertex.map(f64::from).into()
}

/// The lowest and the highest corner of the vertices' bounding box.
pub fn bounds(vertices: &[[f32; 3]]) -> (Vec3, Vec3) {
    let nothing = (Vec3::repeat(f64::INFINITY), Vec3::repeat(f64::NEG_INFINITY));
    (vertices.iter().copied().map(widen))
        .fold(nothing, |(low, high), vertex| (low.inf(&vertex), high.sup(&vertex)))
}
