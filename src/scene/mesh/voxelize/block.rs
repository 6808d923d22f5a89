//! Computes the nodes of a block of neighbouring bricks. Half of a brick's nodes are shared with
//! its neighbours, so the block caches them. Lengths here are in cells.

use std::sync::LazyLock;

use super::spread::Node;
use super::surface::{EXACT_REACH, Surface};
use crate::scene::mesh::field::{BRICK, BRICK_NODES, BRICK_SIZE, index_of, node_of};
use crate::scene::mesh::triangle::Vector;

/// The number of bricks along a block's side.
const SIDE: usize = 4;
const SIZE: [usize; 3] = [SIDE * BRICK + 1; 3];

/// A brick's nodes, ordered so that each group of four lies close together. The nodes on its low
/// sides come first.
static ORDER: LazyLock<Vec<[usize; 3]>> = LazyLock::new(|| {
    let mut nodes = Vec::from_iter((0..BRICK_NODES).map(|index| node_of(BRICK_SIZE, index)));
    nodes.sort_by_key(|node| (node.map(|along| along.min(1)), node.map(|along| along.div_ceil(2))));
    nodes
});

/// The block that contains the brick which begins at this coarse node.
pub fn block_of([x, y, z]: [usize; 3]) -> [usize; 3] {
    [z, y, x].map(|along| along / SIDE)
}

pub struct Block<'a> {
    surface: &'a Surface,
    known: Vec<Option<Node>>,
}

impl<'a> Block<'a> {
    pub fn new(surface: &'a Surface) -> Self {
        Self { surface, known: vec![None; SIZE.iter().product()] }
    }

    /// The nodes of the brick that begins at a coarse node.
    pub fn brick(&mut self, coarse: [usize; 3]) -> [Node; BRICK_NODES] {
        let (first, corner) =
            (coarse.map(|along| along % SIDE * BRICK), coarse.map(|along| (along * BRICK) as f32));
        let index = |node| index_of(SIZE, first) + index_of(SIZE, node);
        let missing =
            Vec::from_iter(ORDER.iter().filter(|node| self.known[index(**node)].is_none()));
        let mut last = None::<Vector>;
        for some in missing.chunks(4) {
            let four: [_; 4] = std::array::from_fn(|k| *some[k % some.len()]);
            let positions = four
                .map(|node| Vector::from(corner) + Vector::from(node.map(|along| along as f32)));
            // The previous node's nearest point bounds the search for these four.
            let reach = positions
                .map(|position| last.map_or(EXACT_REACH, |at| at.distance(position) + 0.01));
            for (place, node) in four.into_iter().zip(self.surface.nodes(positions, reach)) {
                (self.known[index(place)], last) = (Some(node), node.nearest);
            }
        }
        std::array::from_fn(|own| self.known[index(node_of(BRICK_SIZE, own))].unwrap_or_default())
    }
}
