//! Finds the sheets of a mesh: the parts that have an opening, and so no inside.

use std::collections::BTreeSet;
use std::f32::consts::PI;

use rayon::slice::ParallelSliceMut;

use super::holes::{Hole, components};
use super::orientation;
use super::tree::Tree;
use super::triangle::{self, Vector};
use super::vertices::bounds;

/// A hole larger than this fraction of the mesh's mean cross-section is a deliberate opening.
const LARGE: f64 = 0.25;
/// In the mouth of a hole the winding number is about a half, unless another hole covers it. A hole
/// is open if the number is at least this far from an integer.
const UNCOVERED: f32 = 0.25;

/// Returns whether each face is part of a sheet. The result is empty if there are no sheets.
pub fn find(vertices: &[[f32; 3]], faces: &[[u32; 3]], holes: &[Hole]) -> Vec<bool> {
    if holes.is_empty() {
        return Vec::new();
    }
    // The mesh is scaled to a standard size, which the tree's tolerances suit.
    let (low, high) = bounds(vertices);
    let scale = 100.0 / (high - low).max();
    let corners = Vec::from_iter(vertices.iter().map(|&at| Vector::from(at) * scale as f32));
    let section =
        orientation::volume(vertices, faces.iter().copied()).abs() * scale.powi(3) / 100.0;
    let caps = Tree::new(&mut Vec::from_iter(holes.iter().flat_map(|hole| hole.cap(&corners))));
    let mut openings = Vec::from_iter(holes.iter().filter(|hole| {
        let area = hole.area(&corners);
        // The capped mesh has an integer winding number, so the caps alone give the fractional part
        // of the mesh's.
        let mouth = hole.middle(&corners) + 0.05 * area / area.length().sqrt();
        let winding = || caps.solid_angle(mouth) / (4.0 * PI);
        f64::from(area.length()) > LARGE * section
            && (winding() - winding().round()).abs() > UNCOVERED
    }));
    if openings.is_empty() {
        return Vec::new();
    }

    let parts = Parts::of(faces);
    let closed = faces.iter().zip(parts.around(&openings)).filter(|(_, is_open)| !is_open);
    let mut closed = Vec::from_iter(closed.map(|(face, _)| face.map(|at| corners[at as usize])));
    if !closed.is_empty() {
        let closed = Tree::new(&mut closed);
        openings.retain(|hole| !is_buried(hole, &corners, &closed));
    }
    if openings.is_empty() { Vec::new() } else { parts.around(&openings) }
}

/// Whether a hole lies inside a closed part. Modellers push an eye or a leg into a body, and leave
/// out the hidden faces.
fn is_buried(hole: &Hole, corners: &[Vector], closed: &Tree) -> bool {
    let votes = hole.cap(corners).map(|piece @ [a, b, middle]| {
        let is_inside = closed.solid_angle((2.0 * (a + b) + middle) / 5.0).abs() > 2.0 * PI;
        triangle::area(&piece) * if is_inside { 1.0 } else { -3.0 }
    });
    votes.sum::<f32>() > 0.0
}

/// The groups of faces that are connected by edges. A shared corner doesn't connect two parts,
/// since it is usually a coincidence.
struct Parts {
    /// Each edge with a face that uses it, sorted by edge.
    edges: Vec<([u32; 2], u32)>,
    of_face: Vec<u32>,
}

impl Parts {
    fn of(faces: &[[u32; 3]]) -> Self {
        let sides = |(face, &[a, b, c]): (u32, &[u32; 3])| {
            [[a, b], [b, c], [c, a]].map(|edge| (ascending(edge), face))
        };
        let mut edges = Vec::from_iter((0..).zip(faces).flat_map(sides));
        edges.par_sort_unstable();
        let shared = edges.array_windows().filter(|[a, b]| a.0 == b.0);
        Self { of_face: components(faces.len(), shared.map(|[a, b]| [a.1, b.1])), edges }
    }

    /// For each face, whether its part borders on one of these holes.
    fn around(&self, holes: &[&Hole]) -> Vec<bool> {
        let part_at = |&edge: &[u32; 2]| {
            let first = self.edges.partition_point(|(other, _)| *other < ascending(edge));
            self.of_face[self.edges[first].1 as usize]
        };
        let open = BTreeSet::from_iter(holes.iter().flat_map(|hole| &hole.rim).map(part_at));
        self.of_face.iter().map(|part| open.contains(part)).collect()
    }
}

fn ascending([a, b]: [u32; 2]) -> [u32; 2] {
    [a.min(b), a.max(b)]
}
