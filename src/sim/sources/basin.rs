//! The ground of the whole tank, as far as a tide needs to know it. Lengths are in spacings.

use crate::scene::{Vec3, World, grid_points};
use crate::sim::geometry::Walls;

/// The most columns that are sampled along a side.
const SAMPLES: f64 = 64.0;

#[derive(Default)]
pub struct Basin {
    /// The heights of the bed in evenly spread columns, from the lowest.
    beds: Vec<f64>,
    column_area: f64,
}

impl Basin {
    pub fn new(world: &World, walls: &Walls, spacing: f64) -> Self {
        let size = world.tank.size;
        let [x, z] = [size.x, size.z].map(|side| (side / spacing).ceil().min(SAMPLES));
        let pitch = Vec3::new(size.x / x, 0.0, size.z / z);
        let columns = grid_points(Vec3::zeros(), pitch, [x as usize, 1, z as usize]);
        let mut beds =
            Vec::from_iter(columns.map(|at| walls.bed(at.x, at.z, size.y, spacing) / spacing));
        beds.sort_by(f64::total_cmp);
        Self { beds, column_area: pitch.x * pitch.z / spacing.powi(2) }
    }

    /// The area of the ground that lies under a level.
    pub fn area(&self, level: f64) -> f64 {
        self.column_area * self.beds.partition_point(|bed| *bed < level) as f64
    }
}
