//! Which nodes are inside: those around which the surface winds. Lengths here are in cells.
//!
//! Along a row of nodes the winding number steps by one at each triangle, and those steps are cheap
//! to count. The rest of it, the leak, comes from holes. It is dear to measure, but it is smooth
//! away from their rims, so a few samples serve a whole row.

use std::f32::consts::PI;

use super::tree::Tree;
use super::triangle::{Triangle, Vector};

/// A little over half, which a flat sheet nears on either side.
const INSIDE: f32 = 0.55;
/// How far a smooth leak may stray from the line between two equal samples.
const DOUBT: f32 = 0.06;
/// The longest stretch of a row that counts as smooth beside a rim.
const STRIDE: usize = 8;

pub struct Winding<'a> {
    surface: &'a Tree,
    rims: &'a Tree,
    size: [usize; 3],
    /// At each node: how often its row has entered the surface, less how often it has left.
    crossings: Vec<i32>,
}

/// The leak at one node of a row.
#[derive(Clone, Copy)]
struct Sample {
    x: usize,
    leak: f32,
}

impl<'a> Winding<'a> {
    /// `surface` has the shape of `triangles`, and `rims` that of the edges around their holes.
    pub fn new(
        triangles: &[Triangle],
        surface: &'a Tree,
        rims: &'a Tree,
        size: [usize; 3],
    ) -> Self {
        let mut crossings = vec![0; size.iter().product()];
        triangles.iter().for_each(|triangle| mark_crossings(triangle, size, &mut crossings));
        for row in crossings.chunks_mut(size[0]) {
            for x in 1..row.len() {
                row[x] += row[x - 1];
            }
        }
        Self { surface, rims, size, crossings }
    }

    /// Whether each node of a row is inside.
    pub fn sides(&self, y: usize, z: usize) -> Vec<bool> {
        let [length, rows, _] = self.size;
        let crossings = &self.crossings[(y + z * rows) * length..][..length];
        let position = |x: usize| Vector::new(x as f32, y as f32, z as f32);
        let sample = |x: usize| {
            let winding = self.surface.solid_angle(position(x)) / (4.0 * PI);
            Sample { x, leak: winding - crossings[x] as f32 }
        };

        let mut inside = vec![false; length];
        let mut stretches = vec![(sample(0), sample(length - 1))];
        while let Some((from, to)) = stretches.pop() {
            let (span, middle) = (to.x - from.x, from.x.midpoint(to.x));
            let rise = to.leak - from.leak;
            let excess = |x: usize| {
                let leak = from.leak + rise * (x - from.x) as f32 / span as f32;
                (crossings[x] as f32 + leak).abs() - INSIDE
            };
            let is_clear = |x| excess(x).abs() > DOUBT + rise.abs() / 2.0;
            let is_smooth =
                || span <= STRIDE || !self.rims.comes_within(position(middle), span as f32);
            if (from.x + 1..to.x).all(is_clear) && is_smooth() {
                (from.x..to.x + 1).for_each(|x| inside[x] = excess(x) > 0.0);
            } else {
                let middle = sample(middle);
                stretches.extend([(from, middle), (middle, to)]);
            }
        }
        inside
    }
}

/// In each row that meets the triangle, adds ±1 to the first node behind it.
///
/// Two triangles find the same points on the edge that they share, to the bit, and every range is
/// half open. So no row slips between them, and none counts both.
fn mark_crossings(&[a, b, c]: &Triangle, size: [usize; 3], steps: &mut [i32]) {
    let nodes_between = |low: f32, high: f32| low.ceil() as usize..high.ceil() as usize;
    for z in nodes_between(a.z.min(b.z).min(c.z), a.z.max(b.z).max(c.z)) {
        let level = z as f32;
        let cut = |low: Vector, high: Vector| {
            (low.z <= level && level < high.z)
                .then(|| low + (high - low) * ((level - low.z) / (high.z - low.z)))
        };
        let rising = cut(a, b).or_else(|| cut(b, c)).or_else(|| cut(c, a));
        let falling = cut(b, a).or_else(|| cut(c, b)).or_else(|| cut(a, c));
        let (Some(rising), Some(falling)) = (rising, falling) else { continue };
        let (from, to, step) =
            if rising.y < falling.y { (rising, falling, 1) } else { (falling, rising, -1) };
        for y in nodes_between(from.y, to.y) {
            let x = from.x + (to.x - from.x) * (y as f32 - from.y) / (to.y - from.y);
            steps[x.ceil() as usize + (y + z * size[1]) * size[0]] += step;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::mesh::voxelize::remesh::Simplified;

    const SIDE: usize = 41;
    const CENTER: f32 = 20.0;
    const RADIUS: f32 = 15.0;

    /// Its corners are nodes, so rows pass exactly through them and through its edges.
    fn octahedron() -> Vec<Triangle> {
        let face = |octant: u32| {
            let corner = |axis: usize| {
                let sign = if octant >> axis & 1 == 0 { 1.0 } else { -1.0 };
                Vector::AXES[axis] * sign * RADIUS + CENTER
            };
            if octant.count_ones().is_multiple_of(2) { [0, 1, 2] } else { [0, 2, 1] }.map(corner)
        };
        (0..8).map(face).collect()
    }

    /// Checks every node that `truth` has an answer for.
    fn check_sides(triangles: &[Triangle], truth: impl Fn(Vector) -> Option<bool>) {
        let Simplified { mut triangles, mut rims } = Simplified::new(triangles);
        let (surface, rims) = (Tree::new(&mut triangles), Tree::new(&mut rims));
        let winding = Winding::new(&triangles, &surface, &rims, [SIDE; 3]);
        for (y, z) in (0..SIDE * SIDE).map(|row| (row % SIDE, row / SIDE)) {
            for (x, inside) in winding.sides(y, z).into_iter().enumerate() {
                let position = Vector::new(x as f32, y as f32, z as f32);
                assert!(truth(position).is_none_or(|truth| truth == inside), "at {position}");
            }
        }
    }

    #[test]
    fn no_row_slips_through_an_edge_or_a_corner() {
        check_sides(&octahedron(), |position| {
            let beyond = (position - CENTER).abs().element_sum() - RADIUS;
            (beyond != 0.0).then_some(beyond < 0.0)
        });
    }

    #[test]
    fn rows_that_enter_or_leave_through_a_hole_find_the_inside() {
        check_sides(&octahedron()[1..], |position| {
            let position = position - CENTER;
            let beyond = position.abs().element_sum() - RADIUS;
            // The lid over the missing face sags a little.
            let under_lid = beyond < 0.0 && position.min_element() >= 0.0 && beyond > -5.0;
            (beyond != 0.0 && !under_lid).then_some(beyond < 0.0)
        });
    }
}
