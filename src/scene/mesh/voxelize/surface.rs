//! Queries the triangles for a node's distance and sign, and for whether a coarse cell needs a
//! brick. Lengths here are in cells.

use super::spread::Node;
use crate::scene::mesh::field::{BRICK, index_of, node_of, position_of};
use crate::scene::mesh::tree::Tree;
use crate::scene::mesh::triangle::{Triangle, Vector};
use crate::scene::mesh::winding::Winding;

pub const PITCH: f32 = BRICK as f32;
/// How far from the surface the coarse nodes' distances are exact.
pub const EXACT_REACH: f32 = 10.0;
/// A coarse cell gets a brick if the surface is this close to its centre, which reaches over a cell
/// past its corners.
const BRICK_REACH: f32 = 0.87 * PITCH + 1.2;
/// A point within this distance of a plane counts as lying in it.
const FLAT: f32 = 1e-3;

pub struct Surface {
    pub tree: Tree,
    pub winding: Winding,
}

impl Surface {
    pub fn nodes(&self, positions: [Vector; 4], reach: [f32; 4]) -> [Node; 4] {
        let nearest = self.tree.nearest(positions, reach);
        std::array::from_fn(|k| self.node(positions[k], nearest[k], reach[k]))
    }

    fn node(&self, position: Vector, nearest: Option<Vector>, reach: f32) -> Node {
        let is_inside = self.winding.is_inside(position);
        // Every point is less than 0.9 cells from a ray, so this step gets past the surface.
        let beyond = |nearest: Vector| nearest + 0.9 * (nearest - position).normalize_or_zero();
        Node {
            nearest,
            distance: nearest.map_or(reach, |nearest| nearest.distance(position)),
            is_inside,
            is_buried: is_inside && nearest.is_some_and(|at| self.winding.is_inside(beyond(at))),
        }
    }

    /// Whether the coarse cell that begins at this node is near a face, or is cut by the cap over a
    /// hole.
    pub fn needs_brick(&self, nodes: &[Node], size: [usize; 3], first: usize) -> bool {
        let [x, y, z] = node_of(size, first);
        if x + 1 == size[0] || y + 1 == size[1] || z + 1 == size[2] {
            return false;
        }
        let corner = |k: usize| &nodes[index_of(size, [x + k % 2, y + k / 2 % 2, z + k / 4])];
        let middle = PITCH * (position_of(size, first) + 0.5);
        (1..8).any(|k| corner(k).is_inside != corner(0).is_inside)
            || (corner(0).nearest.is_some() && self.tree.has_within(middle, BRICK_REACH, &|_| true))
    }

    /// Whether the coarse cell meets only one flat face. Interpolating its corners is then exact.
    pub fn is_plane(&self, coarse: &[f32], size: [usize; 3], first: usize) -> bool {
        let offsets: [_; 8] = std::array::from_fn(|k| [k % 2, k / 2 % 2, k / 4]);
        let values = offsets.map(|offset| coarse[first + index_of(size, offset)]);
        let normal = (Vector::new(values[1], values[2], values[4]) - values[0]) / PITCH;
        let corner = PITCH * position_of(size, first);
        let height = |point: Vector| values[0] + normal.dot(point - corner);
        let fits = |(offset, value): (&[usize; 3], f32)| {
            (height(corner + PITCH * Vector::from(offset.map(|it| it as f32))) - value).abs() < FLAT
        };
        let is_off = |triangle: &Triangle| triangle.iter().any(|at| height(*at).abs() > FLAT);
        (normal.length() - 1.0).abs() < FLAT
            && offsets.iter().zip(values).all(fits)
            && !self.tree.has_within(corner + PITCH / 2.0, BRICK_REACH, &is_off)
    }
}
