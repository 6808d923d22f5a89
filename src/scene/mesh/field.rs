//! A mesh's signed distance field: a coarse grid everywhere, and bricks of fine cells near the
//! surface.

use super::triangle::{Vector, narrow};
use crate::scene::Vec3;

/// The number of fine cells along a brick's side. A brick fills one cell of the coarse grid.
pub const BRICK: usize = 4;
/// The nodes along each side of a brick. A brick has its own copy of the nodes that it shares with
/// its neighbours.
pub(super) const BRICK_SIZE: [usize; 3] = [BRICK + 1; 3];
pub(super) const BRICK_NODES: usize = (BRICK + 1).pow(3);

#[derive(Debug)]
pub struct DistanceField {
    /// The position of the first node.
    pub origin: Vec3,
    /// The side of a fine cell, which is also the unit of `values`.
    pub cell: f64,
    /// The number of coarse nodes along each axis.
    pub size: [usize; 3],
    /// Three consecutive tables, each with x running fastest. The first has the coarse nodes'
    /// distances, negative inside. The second has the number of the brick that begins at each
    /// coarse node, counting from 1, or 0 for none. The third has the bricks' distances.
    pub values: Vec<f32>,
}

impl DistanceField {
    /// The signed distance at a point. Outside the grid, the distance to the grid is added to the
    /// value at its edge.
    pub fn distance(&self, point: Vec3) -> f64 {
        let position = (point - self.origin) / self.cell;
        let within =
            position.sup(&Vec3::zeros()).inf(&self.extent().to_array().map(f64::from).into());
        (f64::from(self.value(narrow(within))) + (position - within).norm()) * self.cell
    }

    /// The position of the last node, in cells.
    pub(super) fn extent(&self) -> Vector {
        Vector::from(self.size.map(|nodes| (BRICK * (nodes - 1)) as f32))
    }

    /// The interpolated distance. Both it and `position` are in cells.
    #[inline]
    pub(super) fn value(&self, position: Vector) -> f32 {
        let (node, shares) = cell_around(self.size, position / BRICK as f32);
        match self.brick(node) {
            Some(first) => interpolate(&self.values[first..], BRICK_SIZE, shares * BRICK as f32),
            None => interpolate(&self.values, self.size, position / BRICK as f32),
        }
    }

    #[inline]
    pub(super) fn has_brick_at(&self, position: Vector) -> bool {
        self.brick(cell_around(self.size, position / BRICK as f32).0).is_some()
    }

    /// The index of the first value of the brick that begins at a coarse node.
    #[inline]
    pub(super) fn brick(&self, node: usize) -> Option<usize> {
        let nodes = self.size[0] * self.size[1] * self.size[2];
        Some(2 * nodes + (self.values[nodes + node] as usize).checked_sub(1)? * BRICK_NODES)
    }
}

pub(super) fn index_of([row, rows, _]: [usize; 3], [x, y, z]: [usize; 3]) -> usize {
    x + row * (y + rows * z)
}

pub(super) fn node_of([row, rows, _]: [usize; 3], index: usize) -> [usize; 3] {
    [index % row, index / row % rows, index / (row * rows)]
}

pub(super) fn position_of(size: [usize; 3], index: usize) -> Vector {
    node_of(size, index).map(|along| along as f32).into()
}

/// The index of the first of the eight nodes around a position, and the position's offset from that
/// node.
#[inline]
fn cell_around(size: [usize; 3], position: Vector) -> (usize, Vector) {
    let lower = |along: f32, axis: usize| (along as u32 as usize).min(size[axis] - 2);
    let [x, y, z] = [lower(position.x, 0), lower(position.y, 1), lower(position.z, 2)];
    (index_of(size, [x, y, z]), position - Vector::new(x as f32, y as f32, z as f32))
}

#[inline]
pub(super) fn interpolate(values: &[f32], size: [usize; 3], position: Vector) -> f32 {
    let (first, shares) = cell_around(size, position);
    let mix = |from: f32, to: f32, share: f32| from + (to - from) * share;
    let along_x = |node: usize| mix(values[node], values[node + 1], shares.x);
    let along_y = |node: usize| mix(along_x(node), along_x(node + size[0]), shares.y);
    mix(along_y(first), along_y(first + size[0] * size[1]), shares.z)
}
