//! Parry's bounding volume hierarchies, laid out for the kernels.

use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy, BvhNode, TraversalAction};

use super::layout::{Node, TREE_DEPTH};
use crate::launch::Float4;

pub struct Tree {
    pub nodes: Vec<Node>,
    /// The boxes' indices, in the order that the leaves refer to.
    pub order: Vec<u32>,
    leaf_size: usize,
    first_item: usize,
}

impl Tree {
    /// Its leaves count their items from `first_item`.
    pub fn over(boxes: &[Aabb], leaf_size: usize, first_item: usize) -> Self {
        // It visits siblings together, and then what is under the first.
        let mut visited = Vec::with_capacity(2 * boxes.len());
        Bvh::from_leaves(BvhBuildStrategy::Binned, boxes).traverse(|node| {
            visited.push(*node);
            TraversalAction::Continue
        });
        let mut tree = Self { nodes: Vec::new(), order: Vec::new(), leaf_size, first_item };
        match &visited[..] {
            [] => {}
            [only] => tree.add(only.aabb(), only.leaf_data(), &mut [].iter(), 0),
            [left, right, ..] => {
                tree.add(left.aabb().merged(&right.aabb()), None, &mut visited.iter(), 0);
            }
        }
        tree
    }

    fn add(
        &mut self,
        bounds: Aabb,
        item: Option<u32>,
        rest: &mut std::slice::Iter<BvhNode>,
        depth: usize,
    ) {
        let (own, first) = (self.nodes.len(), self.order.len());
        self.nodes.push(Node::default());
        self.order.extend(item);
        let mut last_child = 0;
        if item.is_none() {
            for child in [rest.next(), rest.next()].into_iter().flatten() {
                last_child = self.nodes.len();
                self.add(child.aabb(), child.leaf_data(), rest, depth + 1);
            }
        }
        let count = self.order.len() - first;
        let (link, count) = if count <= self.leaf_size || depth >= TREE_DEPTH {
            self.nodes.truncate(own + 1);
            (self.first_item + first, count)
        } else {
            (last_child, 0)
        };
        let corner = |[x, y, z]: [f32; 3], w: usize| Float4([x, y, z, f32::from_bits(w as u32)]);
        self.nodes[own] =
            Node { low: corner(bounds.mins.into(), link), high: corner(bounds.maxs.into(), count) };
    }
}

pub fn around<const N: usize>(points: [[f32; 3]; N]) -> Aabb {
    Aabb::from_points(points.map(Into::into))
}
