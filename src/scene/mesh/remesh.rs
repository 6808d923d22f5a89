//! Reshapes triangles to suit a bounding volume hierarchy. Scans have far more triangles than a
//! grid can resolve, and CAD programs write long slivers, which boxes fit badly.

use std::collections::{HashMap, HashSet};

use super::triangle::{Triangle, Vector, longest_first};

/// Vertex clustering: merges the corners in each cube of this side into the first of them
/// (Rossignac and Borrel 1993).
pub fn merge_close_corners(corners: &[Vector], faces: &[[u32; 3]], cube: f32) -> Vec<[u32; 3]> {
    let mut by_cube = HashMap::with_capacity(corners.len());
    let merge = |(index, corner): (u32, &Vector)| {
        *by_cube.entry((*corner / cube).floor().as_ivec3()).or_insert(index)
    };
    let merged = Vec::from_iter((0..).zip(corners).map(merge));
    let (mut kept, collapsed): (Vec<_>, Vec<_>) = (faces.iter())
        .map(|face| face.map(|corner| merged[corner as usize]))
        .partition(|[a, b, c]| a != b && b != c && c != a);

    // A wire or a tiny part collapses completely, and must be kept as a line or a point.
    let mut is_held = vec![false; corners.len()];
    kept.as_flattened().iter().for_each(|&corner| is_held[corner as usize] = true);
    let mut lines = HashSet::new();
    kept.extend(collapsed.into_iter().filter(|&[a, b, c]| {
        let ends = [a.min(b).min(c), a.max(b).max(c)];
        ends.iter().any(|&end| !is_held[end as usize]) && lines.insert(ends)
    }));
    kept
}

/// Clusters corners until at most `most` faces remain. `area` is the faces' surface area.
pub fn simplify(
    vertices: &[[f32; 3]],
    faces: &[[u32; 3]],
    area: f64,
    most: usize,
) -> Vec<[u32; 3]> {
    let corners = Vec::from_iter(vertices.iter().copied().map(Vector::from));
    let (mut faces, mut cube) = (faces.to_vec(), (area / most as f64).sqrt() as f32);
    // The passes are limited, because thousands of tiny separate parts would never merge.
    for _ in 0..8 {
        if faces.len() > most {
            (faces, cube) = (merge_close_corners(&corners, &faces, cube), 1.3 * cube);
        }
    }
    faces
}

/// Cuts long thin triangles into short ones. Lengths are in cells.
pub fn cut_slivers(triangles: &[Triangle]) -> Vec<Triangle> {
    const THIN: f32 = 2.0;
    const SHORT: f32 = 4.0;
    const MAX_CUTS: f32 = 2e5;
    let turned = || triangles.iter().copied().map(longest_first);
    let all_lengths: f32 = turned().map(|[a, b, _]| a.distance(b)).sum();
    let short = SHORT.max(all_lengths / MAX_CUTS);

    let mut pieces = Vec::with_capacity(triangles.len());
    for [a, b, c] in turned() {
        let length = a.distance(b);
        if length < 2.0 * short || (b - a).cross(c - a).length() > THIN * length {
            pieces.push([a, b, c]);
            continue;
        }
        // The altitude splits the sliver into two right triangles, and each is cut into strips.
        let foot = a + (c - a).project_onto(b - a);
        for (tip, left, right) in [(a, foot, c), (b, c, foot)] {
            let strips = (tip.distance(foot) / short).ceil().max(1.0);
            let cut = |strip: f32| [left, right].map(|end| tip.lerp(end, strip / strips));
            for strip in (0..strips as u32).map(|strip| strip as f32) {
                let ([near_left, near_right], [far_left, far_right]) =
                    (cut(strip), cut(strip + 1.0));
                pieces.push([near_left, far_left, far_right]);
                pieces.extend((strip > 0.0).then_some([near_left, far_right, near_right]));
            }
        }
    }
    pieces
}
