//! Moves particles until a grid sees the volume that they stand for.
//!
//! A grid finds a cell's fill by adding up the particles' trilinear weights. That is a quadrature
//! rule, and it is exact for a lattice but not for the uneven particles along a wall. Their errors
//! would start ripples in still water. So they are moved as little as will make the rule exact
//! (moment fitting), by Cimmino's method. Lengths are in spacings.

use rayon::prelude::*;

use crate::scene::Vec3;

/// The share of each cell's correction that a sweep applies. Neighbouring cells' corrections overlap.
const RELAXATION: f64 = 0.6;
/// This is added to a cell's sensitivity, so that a cell with hardly a particle asks little of it.
const REGULARISATION: f64 = 0.05;
const MAX_MOVE: f64 = 0.1;

pub struct Quadrature {
    cell: f64,
    /// The first and the last cell's coordinates.
    first: Vec3,
    last: Vec3,
    /// The weight that each cell should get from the particles that can move.
    targets: Vec<f32>,
}

/// A point's weight on a cell, and the gradient of that weight.
struct Weight {
    cell: usize,
    value: f64,
    gradient: Vec3,
}

impl Quadrature {
    /// Covers a box with cells of this width. No cell lies outside the tank.
    pub fn new(cell: f64, [low, high]: [Vec3; 2], tank: Vec3) -> Self {
        let first = low.map(|at| (at / cell - 1.0).floor().max(0.0));
        let last = high.zip_map(&tank, |at, end| (at / cell + 1.0).min(end / cell - 0.05).floor());
        let last = last.sup(&first);
        let count = (last - first).add_scalar(1.0).product() as usize;
        Self { cell, first, last, targets: vec![0.0; count] }
    }

    /// Adds a volume that the particles stand for, at its centroid.
    pub fn add_volume(&mut self, centroid: Vec3, volume: f64) {
        for Weight { cell, value, .. } in self.weights(centroid) {
            self.targets[cell] += (volume * value) as f32;
        }
    }

    /// One sweep. Returns how far each point should move.
    pub fn corrections(&self, points: &[Vec3]) -> Vec<Vec3> {
        // Each cell's excess, and how strongly that changes as the points move.
        let mut cells = Vec::from_iter(self.targets.iter().map(|it| [-it, REGULARISATION as f32]));
        for Weight { cell, value, gradient } in points.iter().flat_map(|it| self.weights(*it)) {
            cells[cell][0] += value as f32;
            cells[cell][1] += gradient.norm_squared() as f32;
        }
        let correction = |point: &Vec3| {
            let pulls = self.weights(*point).map(|Weight { cell, gradient, .. }| {
                gradient * f64::from(-cells[cell][0] / cells[cell][1])
            });
            (RELAXATION * pulls.iter().sum::<Vec3>()).cap_magnitude(MAX_MOVE)
        };
        points.par_iter().map(correction).collect()
    }

    /// Past the outermost centres, the outermost cells get all of a point's weight.
    fn weights(&self, point: Vec3) -> [Weight; 8] {
        let place = (point / self.cell).add_scalar(-0.5) - self.first;
        let span = self.last - self.first;
        // Along each axis, two cells with their weights and slopes.
        let [x, y, z] = [0, 1, 2].map(|axis| {
            let along = place[axis].clamp(0.0, span[axis]);
            let (low, slope) = (along as usize, f64::from(along == place[axis]) / self.cell);
            let (high, share) = ((low + 1).min(span[axis] as usize), along - low as f64);
            [(low, 1.0 - share, -slope), (high, share, slope)]
        });
        let [row, rows] = [span.x, span.y].map(|it| it as usize + 1);
        std::array::from_fn(|k| {
            let (x, y, z) = (x[k & 1], y[k >> 1 & 1], z[k >> 2]);
            Weight {
                cell: x.0 + row * (y.0 + rows * z.0),
                value: x.1 * y.1 * z.1,
                gradient: Vec3::new(x.2 * y.1 * z.1, x.1 * y.2 * z.1, x.1 * y.1 * z.2),
            }
        })
    }
}
