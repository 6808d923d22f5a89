//! Signed distances to the outer surface, at every node of a grid: faces that are buried in the solid
//! don't count, and the lids over holes do. Lengths here are in cells.

use crate::scene::mesh::field::{node_of, position_of};
use crate::scene::mesh::triangle::Vector;

const NOWHERE: Vector = Vector::splat(1e9);
/// Spread points lie about a node apart, which overstates a short distance by less than this.
const SLACK: f32 = 0.35;

#[derive(Clone, Copy, Default)]
pub struct Node {
    /// The nearest point of any triangle, if one is near.
    pub nearest: Option<Vector>,
    /// To that point, or else a lower bound.
    pub distance: f32,
    pub is_inside: bool,
    /// Whether the solid seems to go on behind that point.
    pub is_buried: bool,
}

/// The nodes are `pitch` apart, from `first` on. `most` bounds a distance that this grid can't tell.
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
            let has_lid = a.is_inside != b.is_inside && a.distance + b.distance > 1.01 * pitch;
            if has_lid && node_of(size, index)[axis] + 1 < size[axis] {
                let lid = position_of(size, index) + Vector::AXES[axis] / 2.0;
                (nearest[index], nearest[index + step], is_exact) = (lid, lid, false);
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
        // Being interpolated, the bound is too low under an edge.
        let spread = spread.min(most(first + pitch * position).max(node.distance) + 0.5);
        let is_close = node.nearest.is_some() && (spread - node.distance).abs() < SLACK;
        signed(node, if is_close { node.distance } else { spread })
    };
    nodes.iter().zip(nearest).enumerate().map(value).collect()
}

/// Each node takes the best of the points that its visited neighbours hold (Danielsson 1980).
fn sweep(nearest: &mut [Vector], size: [usize; 3], forwards: bool) {
    let [length, rows, layers] = size;
    let all = rows * layers;
    for layer in 0..layers {
        // Rows go there and back, so that a point can reach the whole layer.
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
