//! How many particles a scene will have.

use super::fill::{bounds_in_tank, is_upright_box, whole_spacings};
use crate::scene::{Emitter, Scene, Shape, Vec3};
use crate::sim::geometry::{grid_points, shape_distance, solid_distance};

/// Emitters that never stop may fill this much of the tank.
pub const DEFAULT_FILL: f64 = 0.4;

/// Room for the particles that a scene began with, and for all that its emitters may add.
pub fn capacity_for(scene: &Scene, spacing: f64, first_count: u64) -> f64 {
    if scene.emitters.is_empty() {
        return first_count as f64;
    }
    // Nozzles deliver whole layers, so each may overshoot by one.
    let layer = |emitter: &Emitter| {
        (emitter.opening.area() / spacing.powi(2)).max(emitter.opening.span() / spacing).ceil()
    };
    let layers: f64 = scene.emitters.iter().map(layer).sum();
    first_count as f64 + Census::of(scene).emitted(spacing) + layers
}

/// An estimate of a scene's fluid that costs the same at any spacing.
pub struct Census {
    blocks: Vec<Block>,
    /// The volume that emitters may add, in m³.
    emitted: f64,
}

struct Block {
    size: Vec3,
    /// The share of the bounds that is this fluid's.
    share: f64,
    is_layered: bool,
}

impl Census {
    pub fn of(scene: &Scene) -> Self {
        let blocks = (0..scene.fluids.len()).map(|index| Block::of(scene, index)).collect();
        let mut census = Self { blocks, emitted: 0.0 };
        let delivered: f64 = (scene.emitters.iter())
            .map(|emitter| {
                let duration =
                    emitter.stop.map_or(f64::MAX, |stop| (stop - emitter.start).max(0.0));
                emitter.opening.area() * emitter.speed * duration
            })
            .sum();
        let (start, tank) = (census.full_volume(), scene.tank.size.product());
        let limit = match scene.tank.capacity {
            Some(capacity) => capacity.min(tank) - start,
            None if delivered < tank => 0.9 * tank - start,
            None => (DEFAULT_FILL * tank - start).max(0.25 * (tank - start)),
        };
        census.emitted = delivered.min(limit).max(0.0);
        census
    }

    pub fn full_volume(&self) -> f64 {
        self.emitted
            + self.blocks.iter().map(|block| block.share * block.size.product()).sum::<f64>()
    }

    /// The sides of the fluids that are filled in whole layers.
    pub fn layered_sides(&self) -> impl Iterator<Item = f64> {
        self.blocks.iter().filter(|block| block.is_layered).flat_map(|block| block.size.data.0[0])
    }

    /// About how many particles the fluids start with.
    pub fn initial(&self, spacing: f64) -> f64 {
        self.blocks.iter().map(|block| block.count(spacing)).sum()
    }

    pub fn emitted(&self, spacing: f64) -> f64 {
        (self.emitted / spacing.powi(3)).ceil()
    }

    pub fn capacity(&self, spacing: f64) -> f64 {
        self.initial(spacing) + self.emitted(spacing)
    }
}

impl Block {
    fn of(scene: &Scene, index: usize) -> Self {
        const SAMPLES: usize = 24;
        let shape = &scene.fluids[index].shape;
        let (low, high) = bounds_in_tank(scene, shape);
        let holds = |shape: &Shape, point| shape_distance(shape, point) <= 0.0;
        let own = grid_points(low, (high - low) / SAMPLES as f64, [SAMPLES; 3]).filter(|&point| {
            holds(shape, point)
                && scene.solids.iter().all(|solid| solid_distance(solid, point) > 0.0)
                && !scene.fluids[..index].iter().any(|earlier| holds(&earlier.shape, point))
        });
        let share = own.count() as f64 / SAMPLES.pow(3) as f64;
        Self { size: high - low, share, is_layered: is_upright_box(shape) }
    }

    fn count(&self, spacing: f64) -> f64 {
        let layers =
            |side| if self.is_layered { whole_spacings(side, spacing) } else { side / spacing };
        self.share * self.size.map(layers).product()
    }
}
