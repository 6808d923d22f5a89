//! An index of boxes, in which kernels find those near a point: sweep and prune, with sets of bits.
//!
//! The tank is cut into slabs along each axis. A slab has the set of boxes that begin in it or before it, and the
//! set of those that end in it or after it. The boxes that overlap any other box are thus the intersection of six
//! sets. `kernels/solids/box_index.cl` reads the index.

use crate::scene::{Vec3, World};
use crate::sim::layout::SLABS;
use crate::sim::units::Units;

/// The sets of one word of 64 boxes: those that have begun along each axis, and then those that have not ended.
type Sets = [[[u64; SLABS]; 3]; 2];

#[derive(Clone, Copy)]
pub struct BoxIndex {
    /// The slabs in a spacing. It is zero along a periodic axis, where every box has an image near every point.
    scale: Vec3,
}

impl BoxIndex {
    pub fn new(world: &World, units: Units) -> Self {
        let mut scale = world.tank.size.map(|length| SLABS as f64 * units.length / length);
        world.tank.periods().axes().for_each(|(axis, _)| scale[axis] = 0.0);
        Self { scale }
    }

    /// The most floats that an index of so many boxes takes.
    pub fn room_for(boxes: usize) -> usize {
        4 + boxes.div_ceil(64) * (size_of::<Sets>() / size_of::<f32>() + 64)
    }

    /// Lays out the scale, the number of boxes, each box's item, and each word's sets. A box is its item, and its
    /// corners in spacings. What lies outside the tank counts as in the nearest slab.
    pub fn build(self, boxes: &[(usize, [Vec3; 2])]) -> Vec<u32> {
        let scale = self.scale.iter().map(|&it| (it as f32).to_bits());
        let items = boxes.iter().map(|(item, _)| *item as u32);
        let mut index = Vec::from_iter(scale.chain([boxes.len() as u32]).chain(items));
        // The sets must be aligned.
        index.resize(index.len().next_multiple_of(2), 0);
        for word in boxes.chunks(64) {
            index.extend(bytemuck::cast_slice::<_, u32>(&self.sets(word)));
        }
        index
    }

    fn sets(self, boxes: &[(usize, [Vec3; 2])]) -> Sets {
        /// Of a slab. It covers the kernels' rounding.
        const SLACK: f64 = 1e-3;
        let [mut begun, mut unended] = [[[0; SLABS]; 3]; 2];
        for axis in 0..3 {
            let slab = |corner: Vec3, slack: f64| {
                ((corner[axis] * self.scale[axis] + slack) as usize).min(SLABS - 1)
            };
            let (begun, unended) = (&mut begun[axis], &mut unended[axis]);
            for (bit, (_, [low, high])) in boxes.iter().enumerate() {
                begun[slab(*low, -SLACK)] |= 1 << bit;
                unended[slab(*high, SLACK)] |= 1 << bit;
            }
            for slab in 1..SLABS {
                begun[slab] |= begun[slab - 1];
                unended[SLABS - 1 - slab] |= unended[SLABS - slab];
            }
        }
        [begun, unended]
    }
}
