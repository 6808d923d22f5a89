//! Triangles stored as three corners, as the tree, the ray casts and the voxeliser use them.

use crate::scene::Vec3;

/// This vector fits a SIMD register, so it is fast even in a build with little optimisation.
pub type Vector = rapier3d::glamx::Vec3A;
pub type Triangle = [Vector; 3];

pub fn narrow(point: Vec3) -> Vector {
    Vector::from_array(point.cast::<f32>().into())
}

pub fn area(&[a, b, c]: &Triangle) -> f32 {
    (b - a).cross(c - a).length() / 2.0
}

/// Crops triangles to a box by subdividing them. The pieces may stick out by up to `slack`.
pub fn crop(triangles: &[Triangle], (low, high): (Vector, Vector), slack: f32) -> Vec<Triangle> {
    let (mut kept, mut left) = (Vec::new(), Vec::new());
    for &triangle in triangles {
        left.push(triangle);
        while let Some([a, b, c]) = left.pop() {
            let (from, to) = (a.min(b).min(c), a.max(b).max(c));
            if from.cmpgt(high).any() || to.cmplt(low).any() {
                continue;
            }
            // Far from the origin, single precision limits how short a side can become.
            let slack = slack.max(1e-5 * from.abs().max_element());
            if from.cmpge(low - slack).all() && to.cmple(high + slack).all() {
                kept.push([a, b, c]);
                continue;
            }
            let [a, b, c] = longest_first([a, b, c]);
            left.extend([[a, a.midpoint(b), c], [a.midpoint(b), b, c]]);
        }
    }
    kept
}

/// The same triangle, with its longest side between the first two corners.
pub fn longest_first([a, b, c]: Triangle) -> Triangle {
    let length = |[from, to, _]: Triangle| from.distance_squared(to);
    let longer = |best, next| if length(next) > length(best) { next } else { best };
    [[b, c, a], [c, a, b]].into_iter().fold([a, b, c], longer)
}
