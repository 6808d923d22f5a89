//! Triangles that a tree of boxes holds well. CAD programs write thousands of long slivers, which
//! no box fits. Lengths here are in cells.

use std::collections::{HashMap, HashSet};

use super::triangle::{Triangle, Vector};

/// The same surface, to well within a cell.
pub struct Simplified {
    pub triangles: Vec<Triangle>,
    /// The edges around its holes, each as a flat triangle.
    pub rims: Vec<Triangle>,
}

impl Simplified {
    pub fn new(triangles: &[Triangle]) -> Self {
        let (corners, faces) = merge_close_corners(triangles);
        let triangle = |&[a, b, c]: &[usize; 3]| [corners[a], corners[b], corners[c]];
        Self {
            triangles: faces.iter().map(triangle).collect(),
            rims: rims(&faces).into_iter().map(|(from, to)| triangle(&[from, to, to])).collect(),
        }
    }
}

/// The edges that faces run along more often one way than the other.
fn rims(faces: &[[usize; 3]]) -> Vec<(usize, usize)> {
    let mut edges: Vec<_> = (faces.iter())
        .flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)])
        .map(|(from, to)| ((from.min(to), from.max(to)), from.cmp(&to) as i32))
        .collect();
    edges.sort_unstable_by_key(|&(ends, _)| ends);
    (edges.chunk_by(|a, b| a.0 == b.0))
        .filter(|uses| uses.iter().map(|(_, way)| way).sum::<i32>() != 0)
        .map(|uses| uses[0].0)
        .collect()
}

/// Corners that share a small cube become the first of them (Rossignac and Borrel 1993).
fn merge_close_corners(triangles: &[Triangle]) -> (Vec<Vector>, Vec<[usize; 3]>) {
    const CUBE: f32 = 0.5;
    let (mut corners, mut by_cube) = (Vec::new(), HashMap::new());
    let mut merge = |corner: Vector| {
        *by_cube.entry((corner / CUBE).to_array().map(|part| part as u16)).or_insert_with(|| {
            corners.push(corner);
            corners.len() - 1
        })
    };
    let (mut kept, collapsed): (Vec<_>, Vec<_>) = (triangles.iter())
        .map(|&[a, b, c]| [a, b, c].map(&mut merge))
        .partition(|[a, b, c]| a != b && b != c && c != a);

    // A wire or a crumb collapses whole, and must stay as a line or a point.
    let ends = |a: usize, b: usize| (a.min(b), a.max(b));
    let parts =
        |&[a, b, c]: &[usize; 3]| [ends(a, b), ends(b, c), ends(c, a), (a, a), (b, b), (c, c)];
    let mut held: HashSet<_> = kept.iter().flat_map(parts).collect();
    let adds_something = |&[a, b, c]: &[usize; 3]| held.insert(ends(a, if a == b { c } else { b }));
    kept.extend(collapsed.into_iter().filter(adds_something));
    (corners, kept)
}

/// Cuts long thin triangles into short ones.
pub fn cut_slivers(triangles: &[Triangle]) -> Vec<Triangle> {
    const THIN: f32 = 2.0;
    const SHORT: f32 = 4.0;
    const MOST_CUTS: f32 = 2e5;
    let longest_first = |&[a, b, c]: &Triangle| {
        let turns = [[a, b, c], [b, c, a], [c, a, b]].map(|turn| (turn[0].distance(turn[1]), turn));
        turns.into_iter().reduce(|best, next| if next.0 > best.0 { next } else { best })
    };
    let all_lengths: f32 =
        triangles.iter().filter_map(longest_first).map(|(length, _)| length).sum();
    let short = SHORT.max(all_lengths / MOST_CUTS);

    let mut pieces = Vec::with_capacity(triangles.len());
    for (length, [a, b, c]) in triangles.iter().filter_map(longest_first) {
        if length < 2.0 * short || (b - a).cross(c - a).length() > THIN * length {
            pieces.push([a, b, c]);
            continue;
        }
        // Its height parts it into two needles, each of which is cut across.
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
