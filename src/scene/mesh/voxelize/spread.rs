//! Propagates the signed distance to the outer surface to every node of a grid. Faces that are
//! buried in the solid are ignored, and the caps over holes count as surface. Lengths here are in
//! cells.

use crate::scene::mesh::field::{node_of, position_of};
use crate::scene::mesh::triangle::Vector;

const NOWHERE: Vector = Vector::splat(1e9);
/// Propagated points lie about a node apart, so they overestimate a short distance by less than
/// this.
const SLACK: f32 = 0.35;

#[derive(Clone, Copy, Default)]
pub struct Node {
    /// The nearest point on any triangle, if one is within reach.
    pub nearest: Option<Vector>,
    /// The distance to `nearest`, or a lower bound if there is none.
    pub distance: f32,
    pub is_inside: bool,
    /// Whether `nearest` is buried: the solid seems to continue behind it.
    pub is_buried: bool,
}

/// The nodes are `pitch` apart, starting at `first`. `most` gives an upper bound on the distance,
/// for a surface that this grid doesn't reach.
pub fn spread(
    nodes: &[Node],
    size: [usize; 3],
    first: Vector,
    pitch: f32,
    most: impl Fn(Vector) -> f32,
) -> Vec<f32> {
    let own = |node: &Node| node.nearest.filter(|_| !node.is_buried);
    let on_grid = |node| own(node).map_or(NOWHERE, |point| (point - first) / pitch);
    let mut nearest = Vec::from_iter(nodes.iter().map(on_grid));
    let mut is_exact = nodes.iter().all(|node| own(node).is_some());
    for (axis, step) in [1, size[0], size[0] * size[1]].into_iter().enumerate() {
        for (index, (a, b)) in nodes.iter().zip(&nodes[step..]).enumerate() {
            let has_cap = a.is_inside != b.is_inside && a.distance + b.distance > 1.01 * pitch;
            if has_cap && node_of(size, index)[axis] + 1 < size[axis] {
                let cap = position_of(size, index) + Vector::AXES[axis] / 2.0;
                (nearest[index], nearest[index + step], is_exact) = (cap, cap, false);
            }
        }
    }
    let signed = |node: &Node, distance: f32| if node.is_inside { -distance } else { distance };
    if is_exact {
        return nodes.iter().map(|node| signed(node, node.distance)).collect();
    }
    for forwards in [true, false] {
        sweep(&mut nearest, size, forwards);
    }
    let value = |(index, (node, nearest)): (usize, (&Node, Vector))| {
        let position = position_of(size, index);
        let spread = pitch * nearest.distance(position);
        if own(node).is_some() {
            return signed(node, spread.min(node.distance));
        }
        // The bound is interpolated, and so is too low under an edge. Half a cell allows for that.
        let spread = spread.min(most(first + pitch * position).max(node.distance) + 0.5);
        let is_close = node.nearest.is_some() && (spread - node.distance).abs() < SLACK;
        signed(node, if is_close { node.distance } else { spread })
    };
    nodes.iter().zip(nearest).enumerate().map(value).collect()
}

/// One pass of a distance transform: each node takes the nearest of the points that its visited
/// neighbours hold (Danielsson 1980).
fn sweep(nearest: &mut [Vector], size: [usize; 3], forwards: bool) {
    let [length, rows, layers] = size;
    let all = rows * layers;
    for layer in 0..layers {
        // The rows are swept in both directions, so that a point can reach the whole layer.
        for (row, rising) in
            (0..rows).map(|row| (row, true)).chain((0..rows).rev().map(|row| (row, false)))
        {
            let mirrored = |line: usize| if forwards { line } else { all - 1 - line } * length;
            let line = layer * rows + row;
            let (start, position) = (mirrored(line), position_of(size, mirrored(line)));
            let mut offer = |x: usize, from: usize| {
                let (here, offered) = (position + Vector::X * x as f32, nearest[from]);
                if offered.distance_squared(here) < nearest[start + x].distance_squared(here) {
                    nearest[start + x] = offered;
                }
            };
            let beside = if rising {
                (row > 0).then(|| line - 1)
            } else {
                (row + 1 < rows).then(|| line + 1)
            };
            let below = (rising && layer > 0).then(|| line - rows);
            for other in [beside, below].into_iter().flatten().map(mirrored) {
                (0..length).for_each(|x| offer(x, other + x));
            }
            (1..length).for_each(|x| offer(x, start + x - 1));
            (0..length - 1).rev().for_each(|x| offer(x, start + x + 1));
        }
    }
}
