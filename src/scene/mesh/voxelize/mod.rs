//! From triangles to a distance field. Lengths here are in cells.
//!
//! Near the surface distances are exact, and from there they are spread over the coarse grid. The sign
//! comes from the winding number, which forgives holes and parts that overlap.

mod enclose;
mod resolution;
mod spread;

use std::sync::LazyLock;

use rayon::prelude::*;

use self::enclose::enclose;
pub use self::resolution::Resolution;
use self::spread::{Node, spread};
use super::field::{
    BRICK, BRICK_NODES, BRICK_SIZE, DistanceField, index_of, interpolate, node_of, position_of,
};
use super::remesh::{cut_slivers, merge_close_corners};
use super::tree::Tree;
use super::triangle::{Vector, crop, narrow};
use super::vertices::widen;
use super::winding::Winding;

const PITCH: f32 = BRICK as f32;
/// How far from the surface the coarse nodes' distances are exact.
const EXACT_REACH: f32 = 10.0;
/// A coarse cell gets a brick if the surface is this near to its middle: over a cell past its corners.
const BRICK_REACH: f32 = 0.87 * PITCH + 1.2;
/// Corners within a cube of this side count as one.
const GRAIN: f32 = 0.5;
/// Interpolation lifts the distance to a sheet by up to half a cell, and it must stay below zero.
const SHEET_DEPTH: f32 = 0.55;

/// A brick's nodes, in groups that lie together. The last is filled up.
static FOURS: LazyLock<Vec<[usize; 4]>> = LazyLock::new(|| {
    let mut indices = Vec::from_iter(0..BRICK_NODES);
    indices.sort_by_key(|&index| {
        let node = node_of(BRICK_SIZE, index);
        (node.map(|along| along / BRICK), node.map(|along| along / 2))
    });
    indices.chunks(4).map(|four| std::array::from_fn(|k| four[k % four.len()])).collect()
});

/// Only `closed` faces have an inside.
pub fn field_of(
    vertices: &[[f32; 3]],
    [closed, sheets]: [&[[u32; 3]]; 2],
    resolution: Resolution,
) -> DistanceField {
    let (origin, cell, size) = (resolution.origin(), resolution.cell, resolution.size());
    let mut field = DistanceField { origin, cell, size, values: Vec::new() };
    let corners = Vec::from_iter(vertices.iter().map(|&at| narrow((widen(at) - origin) / cell)));
    let [closed, sheets] =
        [closed, sheets].map(|faces| merge_close_corners(&corners, faces, GRAIN));
    let triangles = closed.iter().chain(&sheets).map(|face| face.map(|at| corners[at as usize]));
    let around = (Vector::splat(-EXACT_REACH), field.extent() + EXACT_REACH);
    let mut triangles = cut_slivers(&crop(&Vec::from_iter(triangles), around, EXACT_REACH));
    let rays = [1, 2].map(|axis| field.extent()[axis] as usize + 1);
    let surface =
        Surface { tree: Tree::new(&mut triangles), winding: Winding::new(&corners, &closed, rays) };

    let count = size.iter().product();
    let four_nodes = |first: usize| {
        let positions =
            std::array::from_fn(|k| PITCH * position_of(size, (first + k).min(count - 1)));
        surface.nodes(positions, [EXACT_REACH; 4])
    };
    let mut nodes: Vec<Node> =
        (0..count).into_par_iter().step_by(4).flat_map_iter(four_nodes).collect();
    nodes.truncate(count);
    let coarse = spread(&nodes, size, Vector::ZERO, PITCH, |_| field.extent().length());
    let bricks: Vec<usize> = (0..count)
        .into_par_iter()
        .filter(|&first| surface.needs_brick(&nodes, size, first))
        .collect();

    field.values = vec![0.0; 2 * count + bricks.len() * BRICK_NODES];
    let (tables, fine) = field.values.split_at_mut(2 * count);
    fine.par_chunks_mut(BRICK_NODES).zip(&bricks).for_each(|(values, &first)| {
        let depth = |position| interpolate(&coarse, size, position / PITCH).abs();
        values.copy_from_slice(&surface.brick(PITCH * position_of(size, first), depth));
    });
    tables[..count].copy_from_slice(&coarse);
    if closed.is_empty() {
        tables[..count].iter_mut().chain(fine).for_each(|value| *value -= SHEET_DEPTH);
    }
    (1..).zip(bricks).for_each(|(number, first)| tables[count + first] = number as f32);
    enclose(&triangles, &mut field);
    field
}

struct Surface {
    tree: Tree,
    winding: Winding,
}

impl Surface {
    fn nodes(&self, positions: [Vector; 4], reach: [f32; 4]) -> [Node; 4] {
        let nearest = self.tree.nearest(positions, reach);
        std::array::from_fn(|k| self.node(positions[k], nearest[k], reach[k]))
    }

    fn node(&self, position: Vector, nearest: Option<Vector>, reach: f32) -> Node {
        let is_inside = self.winding.is_inside(position);
        // The nearest ray is less than this from any point.
        let beyond = |nearest: Vector| nearest + 0.9 * (nearest - position).normalize_or_zero();
        Node {
            nearest,
            distance: nearest.map_or(reach, |nearest| nearest.distance(position)),
            is_inside,
            is_buried: is_inside && nearest.is_some_and(|at| self.winding.is_inside(beyond(at))),
        }
    }

    /// Whether the coarse cell from this node on is near a face, or is cut by the lid over a hole.
    fn needs_brick(&self, nodes: &[Node], size: [usize; 3], first: usize) -> bool {
        let [x, y, z] = node_of(size, first);
        if x + 1 == size[0] || y + 1 == size[1] || z + 1 == size[2] {
            return false;
        }
        let corner = |k: usize| &nodes[index_of(size, [x + k % 2, y + k / 2 % 2, z + k / 4])];
        let middle = PITCH * (position_of(size, first) + 0.5);
        (1..8).any(|k| corner(k).is_inside != corner(0).is_inside)
            || (corner(0).nearest.is_some() && self.tree.comes_within(middle, BRICK_REACH))
    }

    fn brick(&self, first: Vector, coarse_distance: impl Fn(Vector) -> f32) -> Vec<f32> {
        let (mut nodes, mut last) = ([Node::default(); BRICK_NODES], None::<Vector>);
        for indices in &*FOURS {
            let positions = indices.map(|index| first + position_of(BRICK_SIZE, index));
            // A node's nearest point bounds the search for the next ones'.
            let reach = positions
                .map(|position| last.map_or(EXACT_REACH, |at| at.distance(position) + 0.01));
            for (&index, node) in indices.iter().zip(self.nodes(positions, reach)) {
                (nodes[index], last) = (node, node.nearest);
            }
        }
        spread(&nodes, BRICK_SIZE, first, 1.0, coarse_distance)
    }
}
