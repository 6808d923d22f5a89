//! A flood fill over a lattice, which finds the space under a level that connects to a point. Even
//! the thinnest wall stops it.

use super::lattice::Lattice;
use crate::scene::{Fill, Tank, Vec3};
use crate::sim::geometry::{Walls, gradient};

/// How near to a wall a line between two nodes may come, in pitches.
const GAP: f64 = 0.02;

pub struct Flood {
    pub level: f64,
    lattice: Lattice,
    is_wet: Vec<bool>,
}

impl Flood {
    pub fn new(
        Fill { mut from, level }: Fill,
        lattice: Lattice,
        tank: &Tank,
        walls: &Walls,
    ) -> Self {
        let mut is_wet = vec![false; lattice.len()];
        from.y = from.y.min(level - 0.5 * lattice.pitch);
        let (from, gap) = (clear_of(walls, from, lattice.pitch), GAP * lattice.pitch);
        let joins = |from: Vec3, index: usize| {
            let to = lattice.point(index);
            walls.distance(to) > gap && walls.has_line_of_sight(from, to, gap)
        };
        // The outermost nodes can be past the tank's sides, where they would get round a wall.
        let is_in_tank = |&index: &usize| {
            lattice.point(index) > Vec3::zeros() && lattice.point(index) < tank.size
        };
        let seeds = lattice.around(from).filter(is_in_tank);
        let mut front = Vec::from_iter(seeds.filter(|&index| joins(from, index)));
        front.iter().for_each(|&index| is_wet[index] = true);
        while let Some(index) = front.pop() {
            let (node, point) = (lattice.node(index), lattice.point(index));
            let is_open = walls.distance(point) > lattice.pitch + gap;
            for side in 0..6 {
                let mut next = node;
                next[side / 2] += if side % 2 == 0 { -1 } else { 1 };
                if tank.is_periodic(side) {
                    next[side / 2] = next[side / 2].rem_euclid(lattice.counts[side / 2] as _);
                }
                if let Some(next) = lattice.index(next).filter(is_in_tank)
                    && !is_wet[next]
                    && (is_open
                        || joins(point + tank.periods().shift(point, lattice.point(next)), next))
                {
                    is_wet[next] = true;
                    front.push(next);
                }
            }
        }
        Self { level, lattice, is_wet }
    }

    /// Whether a node next to the one at this point is flooded.
    pub fn borders(&self, point: Vec3) -> bool {
        let half = Vec3::repeat(0.5 * self.lattice.pitch);
        [point - half, point + half]
            .iter()
            .flat_map(|at| self.lattice.around(*at))
            .any(|index| self.is_wet[index])
    }

    /// Whether a point is on the flooded side of every wall. A point inside a wall belongs to the
    /// side of the nearest face.
    pub fn reaches(&self, mut point: Vec3, walls: &Walls) -> bool {
        let (lattice, pitch) = (&self.lattice, self.lattice.pitch);
        point.y = point.y.min(self.level - 0.5 * pitch);
        let wet_around = |point| lattice.around(point).filter(|&index| self.is_wet[index]);
        match wet_around(point).count() {
            0 => false,
            8 => true,
            _ => {
                let clear = clear_of(walls, point, pitch);
                wet_around(clear)
                    .any(|index| walls.has_line_of_sight(clear, lattice.point(index), GAP * pitch))
            }
        }
    }
}

/// Moves a point that is on a wall, or just inside one, a little way out.
fn clear_of(walls: &Walls, point: Vec3, pitch: f64) -> Vec3 {
    let lack = 0.1 * pitch - walls.distance(point);
    if !(0.0..pitch).contains(&lack) {
        return point;
    }
    point + lack * gradient(|at| walls.distance(at), point, 0.05 * pitch)
}
