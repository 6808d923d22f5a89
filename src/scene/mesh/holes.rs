//! Finds the holes in a mesh, and caps them.

use std::collections::BTreeMap;

use rayon::slice::ParallelSliceMut;

use super::triangle::{Triangle, Vector};

/// A connected set of boundary edges. A boundary edge is one that faces traverse more often in one
/// direction than in the other.
#[derive(Debug)]
pub struct Hole {
    /// The edges, in the direction that a face closing the hole would traverse them.
    pub rim: Vec<[u32; 2]>,
}

impl Hole {
    pub fn all(corners: usize, faces: &[[u32; 3]]) -> Vec<Self> {
        let sides = faces.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]);
        let mut sides = Vec::from_iter(
            sides.map(|(from, to)| ([from.min(to), from.max(to)], from.cmp(&to) as i32)),
        );
        sides.par_sort_unstable();
        let unmatched = sides.chunk_by(|a, b| a.0 == b.0).flat_map(|uses| {
            let ([low, high], net) = (uses[0].0, uses.iter().map(|(_, way)| way).sum::<i32>());
            let edge = if net > 0 { [low, high] } else { [high, low] };
            std::iter::repeat_n(edge, net.unsigned_abs() as usize)
        });
        let edges = Vec::from_iter(unmatched);
        let (groups, mut rims) = (components(corners, edges.iter().copied()), BTreeMap::new());
        for edge in edges {
            rims.entry(groups[edge[0] as usize]).or_insert_with(Vec::new).push(edge);
        }
        rims.into_values().map(|rim| Self { rim }).collect()
    }

    pub fn middle(&self, corners: &[Vector]) -> Vector {
        let sum: Vector = self.rim.iter().map(|[from, _]| corners[*from as usize]).sum();
        sum / self.rim.len() as f32
    }

    /// A fan of triangles that closes the hole.
    pub fn cap(&self, corners: &[Vector]) -> impl Iterator<Item = Triangle> {
        let middle = self.middle(corners);
        self.rim.iter().map(move |&[a, b]| [corners[a as usize], corners[b as usize], middle])
    }

    /// The hole's vector area: its normal times its area.
    pub fn area(&self, corners: &[Vector]) -> Vector {
        self.cap(corners).map(|[a, b, middle]| (a - middle).cross(b - middle) / 2.0).sum()
    }
}

/// Labels each vertex of a graph with the lowest vertex of its connected component, by union-find.
pub fn components(count: usize, links: impl Iterator<Item = [u32; 2]>) -> Vec<u32> {
    let mut parents = Vec::from_iter(0..count as u32);
    for link in links {
        let [a, b] = link.map(|mut vertex| {
            while parents[vertex as usize] != vertex {
                parents[vertex as usize] = parents[parents[vertex as usize] as usize];
                vertex = parents[vertex as usize];
            }
            vertex
        });
        parents[a.max(b) as usize] = a.min(b);
    }
    for vertex in 0..count {
        parents[vertex] = parents[parents[vertex] as usize];
    }
    parents
}
