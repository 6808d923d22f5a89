//! The cubic lattice that a fluid's particles start on.

use crate::scene::{Fluid, Geometry, Region, Shape, Vec3, World};

/// Keeps a size that is a whole number of spacings from losing a layer to rounding.
pub const ROUNDING_MARGIN: f64 = 1e-4;
/// A box is made of whole layers if that loses no more of its volume than this.
const MAX_VOLUME_LOSS: f64 = 0.015;

/// The nodes are the centres of cubes, numbered with x running fastest.
#[derive(Clone, Copy)]
pub struct Lattice {
    /// The low corner of the first cube.
    pub corner: Vec3,
    pub pitch: f64,
    pub counts: [usize; 3],
}

/// The part of a fluid's bounds that is in the tank.
pub fn bounds_in_tank(world: &World, fluid: &Fluid) -> (Vec3, Vec3) {
    let (low, high) = fluid.bounds(world.tank.size);
    let low = low.sup(&Vec3::zeros());
    (low, high.inf(&world.tank.size).sup(&low))
}

pub fn is_upright_box(fluid: &Fluid) -> bool {
    let is_one = |shape: &Shape| {
        matches!(shape.geometry, Geometry::Box { .. }) && shape.pose.rotation.angle() == 0.0
    };
    fluid.shape().is_some_and(is_one)
}

/// How many spacings each side of a box holds.
pub fn whole_layers(size: Vec3, spacing: f64) -> Vec3 {
    size.map(|side| (side / spacing + ROUNDING_MARGIN).floor())
}

/// The whole layers of a box, or `None` if they would lose too much of its volume.
pub fn enough_layers(size: Vec3, spacing: f64) -> Option<Vec3> {
    let layers = whole_layers(size, spacing);
    (layers.product() >= (1.0 - MAX_VOLUME_LOSS) * (size / spacing).product()).then_some(layers)
}

impl Lattice {
    /// Chooses a fluid's lattice. It is aligned with an upright box, with a fill's level, or
    /// otherwise with the tank. Also returns whether the lattice's cubes replace the fluid's shape.
    pub fn covering(world: &World, fluid: &Fluid, pitch: f64) -> (Self, bool) {
        let (low, high) = bounds_in_tank(world, fluid);
        let cover = |size: Vec3| size.map(|side| (side / pitch - ROUNDING_MARGIN).ceil().max(0.0));
        let new = |corner, counts: Vec3| Self {
            corner,
            pitch,
            counts: counts.map(|n| n as usize).into(),
        };
        if let Region::Fill(_) = fluid.region {
            let counts = cover(high);
            return (new(Vec3::y() * (high.y - counts.y * pitch), counts), false);
        }
        if !is_upright_box(fluid) {
            let corner = low.map(|along| (along / pitch).floor() * pitch);
            return (new(corner, cover(high - corner)), false);
        }
        let whole = enough_layers(high - low, pitch);
        let counts = whole.unwrap_or_else(|| cover(high - low));
        // The remainder after the whole layers goes at a free face, and not against a wall.
        let corner = Vec3::from_fn(|axis, _| {
            let spare = high[axis] - low[axis] - counts[axis] * pitch;
            let is_at_far_wall = high[axis] >= world.tank.size[axis] - ROUNDING_MARGIN * pitch;
            let share = if low[axis] > 0.0 {
                1.0
            } else if whole.is_some() {
                0.5
            } else {
                0.0
            };
            low[axis] + if is_at_far_wall { share * spare } else { 0.0 }
        });
        (new(corner, counts), whole.is_some())
    }

    pub fn len(&self) -> usize {
        self.counts.iter().product()
    }

    /// The box that its cubes fill.
    pub fn shape(&self) -> Shape {
        Shape::cuboid(
            self.corner,
            self.corner + self.pitch * Vec3::from(self.counts.map(|n| n as f64)),
        )
    }

    pub fn node(&self, index: usize) -> [i64; 3] {
        let [row, rows, _] = self.counts;
        [index % row, index / row % rows, index / (row * rows)].map(|along| along as i64)
    }

    pub fn index(&self, node: [i64; 3]) -> Option<usize> {
        let along =
            |axis: usize| usize::try_from(node[axis]).ok().filter(|at| *at < self.counts[axis]);
        Some(along(0)? + self.counts[0] * (along(1)? + self.counts[1] * along(2)?))
    }

    pub fn point(&self, index: usize) -> Vec3 {
        self.corner + self.pitch * Vec3::from(self.node(index).map(|along| along as f64 + 0.5))
    }

    /// The indices of the eight nodes around a point, leaving out any that are outside the lattice.
    pub fn around(&self, point: Vec3) -> impl Iterator<Item = usize> + Clone {
        let [x, y, z] =
            ((point - self.corner) / self.pitch).map(|along| (along - 0.5).floor() as i64).into();
        (0..8).filter_map(move |k| self.index([x + k % 2, y + k / 2 % 2, z + k / 4]))
    }
}
