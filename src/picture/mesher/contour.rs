//! The zero set of a sampled field as a manifold mesh, by dual marching cubes (Nielson 2004).
//!
//! Each patch that marching cubes would put in a cell becomes one vertex, and each crossed edge of the lattice
//! becomes a quad. Two cells that share a tunnel are treated as in Wenger's *Isosurfaces* (2013).

use std::sync::LazyLock;

use nalgebra::Vector3;

/// A crossing keeps this share of an edge away from its ends, so that no two vertices coincide.
const CLEARANCE: f32 = 0.02;

/// A cell's edge: its axis, and its lower corner. Bit k of a corner is its place along axis k.
type Edge = (usize, usize);

/// How the surface passes through a cell, for one choice of the corners that are inside.
struct Case {
    /// The edges that each patch crosses.
    patches: Vec<Vec<Edge>>,
    /// The axis and the side of the face that one patch passes twice. No case has two such faces.
    tunnel: Option<(usize, usize)>,
}

static CASES: LazyLock<[Case; 256]> = LazyLock::new(|| std::array::from_fn(Case::new));

impl Case {
    fn new(inside: usize) -> Self {
        let is_inside = |corner: usize| inside >> corner & 1 == 1;
        let edges = (0..3).flat_map(|axis| (0..8).map(move |corner| (axis, corner)));
        let crossed = Vec::from_iter(edges.filter(|&(axis, low)| {
            low >> axis & 1 == 0 && is_inside(low) != is_inside(low | 1 << axis)
        }));
        let inner_end = |(axis, low): Edge| if is_inside(low) { low } else { low | 1 << axis };
        let faces = || (0..6).map(|face| (face / 2, face % 2));
        let on_face = |edges: &[Edge], (across, side): (usize, usize)| {
            let lies_in = |&(axis, low): &Edge| axis != across && low >> across & 1 == side;
            Vec::from_iter(edges.iter().copied().filter(lies_in))
        };

        let mut patches = Vec::from_iter(crossed.iter().map(|&edge| vec![edge]));
        for edges in faces().map(|face| on_face(&crossed, face)) {
            for &edge in &edges {
                // On a face with four crossings, the two inner corners stay apart.
                let is_joined = |other: &Edge| {
                    edges.contains(other)
                        && (edges.len() == 2 || inner_end(*other) == inner_end(edge))
                };
                let joined = patches.extract_if(.., |patch| patch.iter().any(is_joined));
                let joined = joined.flatten().collect();
                patches.push(joined);
            }
        }
        let tunnel = faces().find(|&face| patches.iter().any(|it| on_face(it, face).len() == 4));
        Self { patches, tunnel }
    }
}

/// Vertices in units of the lattice, and triangles that go anticlockwise from outside. `field` runs along x first.
/// It is negative inside, and must not be so at the lattice's outermost nodes.
pub fn contour(field: &[f32], nodes: [usize; 3]) -> (Vec<[f32; 3]>, Vec<[u32; 3]>) {
    let (strides, cases) = ([1, nodes[0], nodes[0] * nodes[1]], &*CASES);
    let offsets: [usize; 8] =
        std::array::from_fn(|corner| (0..3).map(|axis| (corner >> axis & 1) * strides[axis]).sum());
    let inside_of = |cell: usize| {
        (0..8).fold(0, |bits, corner| {
            bits | usize::from(field[cell + offsets[corner]] < 0.0) << corner
        })
    };
    let (mut vertices, mut triangles) = (Vec::<Vector3<f32>>::new(), Vec::new());
    // The case and the first vertex of each cell in the last two layers.
    let mut recent = vec![(0u8, 0u32); 2 * strides[2]];
    let slot = |cell: usize| cell % (2 * strides[2]);

    for (y, z) in (0..nodes[2] - 1).flat_map(|z| (0..nodes[1] - 1).map(move |y| (y, z))) {
        for x in 0..nodes[0] - 1 {
            let cell = x + y * strides[1] + z * strides[2];
            let inside = inside_of(cell);
            if inside == 0 || inside == 255 {
                continue;
            }
            // Two tunnels that meet would put four triangles on one edge. In the opposite case, their
            // face joins its inner corners, and each patch falls in two.
            let meets_tunnel = cases[inside].tunnel.is_some_and(|(axis, side)| {
                let next = if side == 1 { cell + strides[axis] } else { cell - strides[axis] };
                cases[inside_of(next)].tunnel.is_some()
            });
            let case = if meets_tunnel { inside ^ 255 } else { inside };
            recent[slot(cell)] = (case as u8, vertices.len() as u32);

            let crossing = |&(axis, low): &Edge| {
                let [from, to] = [low, low | 1 << axis].map(|corner| field[cell + offsets[corner]]);
                let mut point = Vector3::from_fn(|axis, _| (low >> axis & 1) as f32);
                point[axis] = (from / (from - to)).clamp(CLEARANCE, 1.0 - CLEARANCE);
                point
            };
            vertices.extend(cases[case].patches.iter().map(|patch| {
                let mean = patch.iter().map(crossing).sum::<Vector3<f32>>() / patch.len() as f32;
                Vector3::new(x, y, z).cast() + mean
            }));

            // The other three cells around each edge at this cell's lowest corner are done.
            for axis in (0..3).filter(|axis| inside & 1 != inside >> (1 << axis) & 1) {
                let (u, v) = (1 << ((axis + 1) % 3), 1 << ((axis + 2) % 3));
                let mut quad = [u | v, v, 0, u].map(|corner| {
                    let (case, first) = recent[slot(cell - offsets[corner])];
                    let patches = cases[usize::from(case)].patches.iter();
                    first + patches.take_while(|it| !it.contains(&(axis, corner))).count() as u32
                });
                if inside & 1 == 0 {
                    quad.reverse();
                }
                triangles.extend(halves(quad, &vertices));
            }
        }
    }
    (vertices.into_iter().map(Into::into).collect(), triangles)
}

/// Cuts a quad along its shorter diagonal.
fn halves([a, b, c, d]: [u32; 4], vertices: &[Vector3<f32>]) -> [[u32; 3]; 2] {
    let length =
        |from: u32, to: u32| (vertices[from as usize] - vertices[to as usize]).norm_squared();
    if length(a, c) <= length(b, d) { [[a, b, c], [a, c, d]] } else { [[a, b, d], [b, c, d]] }
}

#[cfg(test)]
mod tests {
    use std::collections::{HashMap, HashSet};

    use super::*;

    /// Meshes a field within a border of air, checks that the mesh is a closed and oriented manifold, and
    /// returns its volume.
    fn volume_of(size: [usize; 3], mut field: impl FnMut([usize; 3]) -> f32) -> f32 {
        let nodes @ [width, height, depth] = size.map(|side| side + 2);
        let values = Vec::from_iter((0..width * height * depth).map(|index| {
            let at = [index % width, index / width % height, index / width / height];
            let is_within = (0..3).all(|axis| (1..=size[axis]).contains(&at[axis]));
            if is_within { field(at.map(|it| it - 1)) } else { 1.0 }
        }));
        let (vertices, triangles) = contour(&values, nodes);

        // Around a vertex, each triangle leads from one neighbour to the next.
        let mut fans = vec![HashMap::new(); vertices.len()];
        for &[a, b, c] in &triangles {
            for [middle, from, to] in [[a, b, c], [b, c, a], [c, a, b]] {
                assert!(fans[middle as usize].insert(from, to).is_none(), "an edge is shared");
            }
        }
        for fan in &fans {
            let start = *fan.keys().next().expect("a vertex is unused");
            let walk = std::iter::successors(Some(fan[&start]), |at| Some(fan[at]));
            let steps = walk.take(fan.len()).position(|at| at == start);
            assert!(fan.len() >= 3 && steps == Some(fan.len() - 1), "a vertex is pinched");
        }
        let places: HashSet<_> = vertices.iter().map(|it| it.map(f32::to_bits)).collect();
        assert_eq!(places.len(), vertices.len(), "two vertices coincide");

        let corners = triangles.iter().map(|it| it.map(|at| Vector3::from(vertices[at as usize])));
        corners.map(|[a, b, c]| a.dot(&b.cross(&c)) / 6.0).sum()
    }

    #[test]
    fn every_pair_of_cells_is_manifold() {
        for size in [[3, 2, 2], [2, 3, 2], [2, 2, 3]] {
            for inside in 1..1 << 12 {
                let bit = |[x, y, z]: [usize; 3]| inside >> (x + size[0] * (y + size[1] * z)) & 1;
                assert!(volume_of(size, |at| if bit(at) == 1 { -1.0 } else { 1.0 }) > 0.0);
            }
        }
    }

    #[test]
    fn random_fields_are_manifold() {
        for seed in 0..60 {
            let (mut random, share) = (fastrand::Rng::with_seed(seed), 0.2 + seed as f32 / 90.0);
            // Every third field has values that are zero, or almost so.
            let mut value = |_| match random.f32() - share {
                value if seed % 3 == 0 => [0.0, 1e-9, 1.0, 1.0][random.usize(..4)] * value,
                value => value,
            };
            assert!(volume_of([11, 9, 10], &mut value) > 0.0, "seed {seed}");
        }
    }

    #[test]
    fn a_ball_has_its_volume() {
        let distance =
            |at| (Vector3::<usize>::from(at).cast::<f32>().add_scalar(-14.3)).norm() - 12.0;
        let ball = 4.0 / 3.0 * std::f32::consts::PI * 12f32.powi(3);
        assert!((volume_of([30; 3], distance) / ball - 1.0).abs() < 0.01);
    }
}
