//! A mesh's holes, and which of its parts they make sheets.

use std::collections::BTreeMap;
use std::f32::consts::PI;

use rayon::slice::ParallelSliceMut;

use super::orientation;
use super::tree::Tree;
use super::triangle::{Triangle, Vector};
use super::vertices::bounds;

/// A hole that is more than this share of the mesh's mean cross-section is meant to be there.
const LARGE: f64 = 0.25;
/// In the mouth of a hole the winding number is about a half. Another part can cover it, though.
const UNCOVERED: f32 = 0.25;

/// Edges that hang together, and that faces run along more often one way than the other.
#[derive(Debug)]
pub struct Hole {
    /// In the direction that a face which closed the hole would take.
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

    /// A fan that closes it.
    pub fn cap(&self, corners: &[Vector]) -> impl Iterator<Item = Triangle> {
        let middle = self.middle(corners);
        self.rim.iter().map(move |&[a, b]| [corners[a as usize], corners[b as usize], middle])
    }

    /// Its normal, times its area.
    pub fn area(&self, corners: &[Vector]) -> Vector {
        self.cap(corners).map(|[a, b, middle]| (a - middle).cross(b - middle) / 2.0).sum()
    }
}

#[derive(Debug)]
pub struct Topology {
    pub holes: Vec<Hole>,
    /// For each vertex, the number of its connected part. Empty, if there are no holes.
    parts: Vec<u32>,
    /// The parts with a large hole that nothing covers, in order.
    sheets: Vec<u32>,
}

impl Topology {
    pub fn of(vertices: &[[f32; 3]], faces: &[[u32; 3]]) -> Self {
        let holes = Hole::all(vertices.len(), faces);
        if holes.is_empty() {
            return Self { holes, parts: Vec::new(), sheets: Vec::new() };
        }
        let links = faces.iter().flat_map(|&[a, b, c]| [[a, b], [b, c]]);
        let parts = components(vertices.len(), links);

        // At this size the tree's tolerances suit any mesh.
        let (low, high) = bounds(vertices);
        let scale = 100.0 / (high - low).max();
        let corners = Vec::from_iter(vertices.iter().map(|&at| Vector::from(at) * scale as f32));
        let section =
            orientation::volume(vertices, faces.iter().copied()).abs() * scale.powi(3) / 100.0;
        let caps = Tree::new(&mut Vec::from_iter(holes.iter().flat_map(|hole| hole.cap(&corners))));
        let is_opening = |hole: &&Hole| {
            let area = hole.area(&corners);
            // With the caps the winding number is whole, so theirs has the same fraction as the mesh's.
            let mouth = hole.middle(&corners) + 0.05 * area / area.length().sqrt();
            let winding = || caps.solid_angle(mouth) / (4.0 * PI);
            f64::from(area.length()) > LARGE * section
                && (winding() - winding().round()).abs() > UNCOVERED
        };
        let part = |hole: &Hole| parts[hole.rim[0][0] as usize];
        let mut sheets = Vec::from_iter(holes.iter().filter(is_opening).map(part));
        sheets.sort_unstable();
        Self { holes, parts, sheets }
    }

    pub fn part_of(&self, hole: &Hole) -> u32 {
        self.parts[hole.rim[0][0] as usize]
    }

    pub fn has_sheets(&self) -> bool {
        !self.sheets.is_empty()
    }

    pub fn is_in_sheet(&self, &[corner, ..]: &[u32; 3]) -> bool {
        self.has_sheets() && self.sheets.binary_search(&self.parts[corner as usize]).is_ok()
    }
}

/// For each vertex, the lowest one that it is linked to.
fn components(count: usize, links: impl Iterator<Item = [u32; 2]>) -> Vec<u32> {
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
