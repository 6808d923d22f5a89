//! Builds a signed distance field from triangles. Lengths here are in cells.
//!
//! Distances are exact near the surface, and are propagated from there over the coarse grid. The
//! sign comes from the winding number, which tolerates holes and overlapping parts.

mod block;
mod enclose;
mod resolution;
mod spread;
mod surface;

use rayon::prelude::*;

use self::block::{Block, block_of};
use self::enclose::enclose;
pub use self::resolution::Resolution;
use self::spread::{Node, spread};
use self::surface::{EXACT_REACH, PITCH, Surface};
use super::field::{BRICK_NODES, BRICK_SIZE, DistanceField, interpolate, node_of, position_of};
use super::remesh::{cut_slivers, merge_close_corners};
use super::tree::Tree;
use super::triangle::{Vector, crop, narrow};
use super::vertices::widen;
use super::winding::Winding;

/// Corners within a cube of this side are merged.
const MERGE_CELL: f32 = 0.5;
/// Interpolation overestimates the distance to a sheet by up to half a cell. Subtracting this keeps
/// it below zero.
const SHEET_DEPTH: f32 = 0.55;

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
        [closed, sheets].map(|faces| merge_close_corners(&corners, faces, MERGE_CELL));
    let triangles = closed.iter().chain(&sheets).map(|face| face.map(|at| corners[at as usize]));
    let around = (Vector::splat(-EXACT_REACH), field.extent() + EXACT_REACH);
    let mut triangles = cut_slivers(&crop(&Vec::from_iter(triangles), around, EXACT_REACH));
    let rays = [1, 2].map(|axis| field.extent()[axis] as usize + 1);
    let (tree, winding) =
        rayon::join(|| Tree::new(&mut triangles), || Winding::new(&corners, &closed, rays));
    let surface = Surface { tree, winding };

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
    let mut bricks: Vec<usize> = (0..count)
        .into_par_iter()
        .filter(|&first| surface.needs_brick(&nodes, size, first))
        .filter(|&first| !(sheets.is_empty() && surface.is_plane(&coarse, size, first)))
        .collect();
    let block = |first: &usize| block_of(node_of(size, *first));
    bricks.par_sort_by_cached_key(block);

    field.values = vec![0.0; 2 * count + bricks.len() * BRICK_NODES];
    let (tables, fine) = field.values.split_at_mut(2 * count);
    let mut work = Vec::from_iter(bricks.iter().zip(fine.chunks_mut(BRICK_NODES)));
    work.par_chunk_by_mut(|a, b| block(a.0) == block(b.0)).for_each(|bricks| {
        let mut block = Block::new(&surface);
        for (first, values) in bricks {
            let (nodes, corner) =
                (block.brick(node_of(size, **first)), PITCH * position_of(size, **first));
            let depth = |position| interpolate(&coarse, size, position / PITCH).abs();
            values.copy_from_slice(&spread(&nodes, BRICK_SIZE, corner, 1.0, depth));
        }
    });
    tables[..count].copy_from_slice(&coarse);
    if closed.is_empty() {
        tables[..count].iter_mut().chain(fine).for_each(|value| *value -= SHEET_DEPTH);
    }
    (1..).zip(bricks).for_each(|(number, first)| tables[count + first] = number as f32);
    enclose(&triangles, &mut field);
    field
}
