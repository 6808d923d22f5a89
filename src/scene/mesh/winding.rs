//! Finds the inside of a mesh from its winding number (Jacobson et al. 2013).
//!
//! Along a ray, the winding number of a closed surface changes by one at each triangle, which is
//! cheap to count. So holes are capped, and the caps' contribution is then subtracted.

use std::f32::consts::PI;
use std::ops::Range;

use rayon::slice::ParallelSliceMut;

use super::holes::Hole;
use super::tree::Tree;
use super::triangle::{Triangle, Vector};

/// The threshold is a little over a half, which the winding number approaches on either side of a
/// flat sheet.
const INSIDE: f32 = 0.55;

/// The winding number along rays parallel to x, one at each integer y and z from 0.
pub struct Winding {
    rays: [usize; 2],
    /// The index of each ray's first crossing, followed by the total number of crossings.
    starts: Vec<u32>,
    /// The x at which a ray crosses a triangle, and the winding number after that crossing.
    crossings: Vec<(f32, i32)>,
    caps: Option<Tree>,
}

impl Winding {
    pub fn new(corners: &[Vector], faces: &[[u32; 3]], rays: [usize; 2]) -> Self {
        let holes = Hole::all(corners.len(), faces);
        let mut caps = Vec::from_iter(holes.iter().flat_map(|hole| hole.cap(corners)));
        let triangles = faces.iter().map(|face| face.map(|corner| corners[corner as usize]));
        let mut found = Vec::new();
        triangles.chain(caps.iter().copied()).for_each(|it| find_crossings(it, rays, &mut found));
        found.par_sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));

        let (mut starts, mut crossings) = (vec![0; rays[0] * rays[1] + 1], Vec::new());
        for ray in found.chunk_by(|a, b| a.0 == b.0) {
            starts[ray[0].0 as usize + 1] = ray.len() as u32;
            let mut count = 0;
            for &(_, x, step) in ray {
                count += step;
                crossings.push((x, count));
            }
        }
        (1..starts.len()).for_each(|ray| starts[ray] += starts[ray - 1]);
        Self { rays, starts, crossings, caps: (!caps.is_empty()).then(|| Tree::new(&mut caps)) }
    }

    /// Tests the point on the nearest ray.
    pub fn is_inside(&self, point: Vector) -> bool {
        let ray = |along: f32, axis: usize| ((along + 0.5) as usize).min(self.rays[axis] - 1);
        let (y, z) = (ray(point.y, 0), ray(point.z, 1));
        let crossings = self.crossings_of(y, z);
        let passed = crossings.partition_point(|&(x, _)| x <= point.x);
        self.winds(crossings[..passed].last().map_or(0, |&(_, count)| count), point.x, y, z)
    }

    /// The intervals of a ray that are inside the mesh.
    pub fn inside_intervals(&self, y: usize, z: usize) -> impl Iterator<Item = Range<f32>> {
        self.crossings_of(y, z).array_windows().filter_map(move |&[(from, count), (to, _)]| {
            self.winds(count, from.midpoint(to), y, z).then_some(from..to)
        })
    }

    fn crossings_of(&self, y: usize, z: usize) -> &[(f32, i32)] {
        let ray = y + z * self.rays[0];
        &self.crossings[self.starts[ray] as usize..self.starts[ray + 1] as usize]
    }

    fn winds(&self, count: i32, x: f32, y: usize, z: usize) -> bool {
        let point = Vector::new(x, y as f32, z as f32);
        let caps = self.caps.as_ref().map_or(0.0, |caps| caps.solid_angle(point) / (4.0 * PI));
        (count as f32 - caps).abs() > INSIDE
    }
}

/// For each ray that crosses the triangle, records the ray's number, the x, and the step of ±1.
///
/// Two triangles compute bit-identical points on their shared edge, and every range is half open.
/// So no ray slips between them, and none counts both.
fn find_crossings([a, b, c]: Triangle, rays: [usize; 2], found: &mut Vec<(u32, f32, i32)>) {
    let rays_between = |low: f32, high: f32, axis: usize| {
        low.ceil() as usize..(high.ceil() as usize).min(rays[axis])
    };
    for z in rays_between(a.z.min(b.z).min(c.z), a.z.max(b.z).max(c.z), 1) {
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
        for y in rays_between(from.y, to.y, 0) {
            let x = from.x + (to.x - from.x) * (y as f32 - from.y) / (to.y - from.y);
            found.push(((y + z * rays[0]) as u32, x, step));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::mesh::remesh::merge_close_corners;

    const SIDE: usize = 41;
    const CENTER: f32 = 20.0;
    const RADIUS: f32 = 15.0;

    /// The corners lie on nodes, so rays pass exactly through corners and edges.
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
        let corners = triangles.as_flattened();
        let faces =
            Vec::from_iter((0..triangles.len() as u32).map(|n| [0, 1, 2].map(|k| 3 * n + k)));
        let winding = Winding::new(corners, &merge_close_corners(corners, &faces, 0.5), [SIDE; 2]);
        for (y, z) in (0..SIDE * SIDE).map(|row| (row % SIDE, row / SIDE)) {
            for position in (0..SIDE).map(|x| Vector::new(x as f32, y as f32, z as f32)) {
                let inside = winding.is_inside(position);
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
            // The inside stops a little short of the missing face.
            let under_cap = beyond < 0.0 && position.min_element() >= 0.0 && beyond > -5.0;
            (beyond != 0.0 && !under_cap).then_some(beyond < 0.0)
        });
    }
}
