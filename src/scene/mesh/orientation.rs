//! Makes the orientation of a mesh's faces consistent.

use super::vertices::widen;
use crate::scene::Vec3;

/// Makes neighbouring triangles face the same way. A patch that already does so is left as it is,
/// since it may be the wall of a cavity; any other is made to face outwards.
pub fn make_consistent(vertices: &[[f32; 3]], triangles: &mut [[u32; 3]]) {
    let neighbours = neighbours(triangles);
    let mut flipped: Vec<Option<bool>> = vec![None; triangles.len()];
    for first in 0..triangles.len() {
        if flipped[first].is_some() {
            continue;
        }
        flipped[first] = Some(false);
        let (mut patch, mut visited, mut mended) = (vec![first], 0, false);
        while let Some(&triangle) = patch.get(visited) {
            visited += 1;
            for &(other, disagrees) in neighbours[triangle].iter().flatten() {
                let other = other as usize;
                if flipped[other].is_none() {
                    flipped[other] = flipped[triangle].map(|flipped| flipped != disagrees);
                    if flipped[other] == Some(true) {
                        triangles[other].swap(1, 2);
                        mended = true;
                    }
                    patch.push(other);
                }
            }
        }
        if mended && volume(vertices, patch.iter().map(|&index| triangles[index])) < 0.0 {
            patch.iter().for_each(|&index| triangles[index].swap(1, 2));
        }
    }
    if volume(vertices, triangles.iter().copied()) < 0.0 {
        triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
    }
}

/// For each edge that exactly two triangles share, gives the other triangle and whether its
/// orientation is opposite.
fn neighbours(triangles: &[[u32; 3]]) -> Vec<[Option<(u32, bool)>; 3]> {
    let mut edges = Vec::with_capacity(3 * triangles.len());
    for (index, triangle) in triangles.iter().enumerate() {
        for side in 0..3 {
            let (from, to) = (triangle[side], triangle[(side + 1) % 3]);
            let ends = u64::from(from.min(to)) << 32 | u64::from(from.max(to));
            edges.push((ends, index as u32, side as u8, from < to));
        }
    }
    edges.sort_unstable_by_key(|edge| edge.0);
    let mut neighbours = vec![[None; 3]; triangles.len()];
    for shared in edges.chunk_by(|a, b| a.0 == b.0) {
        if let [(_, a, a_side, a_rises), (_, b, b_side, b_rises)] = *shared {
            neighbours[a as usize][usize::from(a_side)] = Some((b, a_rises == b_rises));
            neighbours[b as usize][usize::from(b_side)] = Some((a, a_rises == b_rises));
        }
    }
    neighbours
}

/// The signed volume. It is taken about the triangles' centroid, so that it is meaningful for an
/// open patch too.
pub fn volume(vertices: &[[f32; 3]], triangles: impl Iterator<Item = [u32; 3]> + Clone) -> f64 {
    let corners = triangles.map(|triangle| triangle.map(|index| widen(vertices[index as usize])));
    let middle = corners.clone().flatten().sum::<Vec3>() / (3 * corners.clone().count()) as f64;
    corners.map(|[a, b, c]| (a - middle).dot(&(b - a).cross(&(c - a)))).sum::<f64>() / 6.0
}
