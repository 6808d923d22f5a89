//! Interpolation loses what is thinner than a cell: sheets, walls and spikes. This lowers the nodes
//! around them until they are within the interpolated solid. Lengths here are in cells.

use super::triangle::{Triangle, Vector};
use crate::scene::mesh::field::{cell_around, interpolate};

const SAMPLES_TO_A_CELL: f32 = 3.0;
/// How far inside a sheet's middle ends up.
const SHEET_DEPTH: f32 = 0.25;
/// With this a cell behind it, a face belongs to a solid, which would only swell.
const THICK: f32 = -0.1;
/// With this a cell to both sides, it is a sheet.
const CLEAR: f32 = 0.9;

pub fn enclose(triangles: &[Triangle], size: [usize; 3], values: &mut [f32]) {
    let mut lowering = vec![0.0_f32; values.len()];
    let mut sampled = Sampled { size, cells: vec![[0; 2]; values.len()] };
    for triangle in triangles {
        let &[a, b, c] = triangle;
        let (normal, middle) = ((b - a).cross(c - a).normalize_or_zero(), (a + b + c) / 3.0);
        for_each_sample(triangle, &mut sampled, |point| {
            let Some(excess) = excess(values, size, point, normal, middle) else { return };
            for node in cell_around(size, point.to_array()).0 {
                lowering[node] = lowering[node].max(excess);
            }
        });
    }
    values.iter_mut().zip(lowering).for_each(|(value, lowering)| *value -= lowering);
}

/// How much too high the field is at a point of the face that has this normal and middle.
fn excess(
    values: &[f32],
    size: [usize; 3],
    point: Vector,
    normal: Vector,
    middle: Vector,
) -> Option<f32> {
    let value = |at: Vector| interpolate(values, size, at.to_array());
    let lower_side = |at: Vector| value(at + normal).min(value(at - normal));
    let here = value(point);
    if here < -0.01 {
        return None;
    }
    // At an edge the solid is not straight behind, but behind the face further in.
    let further_in = point.move_towards(middle, 1.0);
    if lower_side(further_in) < THICK && value(further_in) > THICK {
        return None;
    }
    Some(if lower_side(point) > CLEAR { here + SHEET_DEPTH } else { here })
}

/// Lines of samples run across a triangle, parallel to its shortest side.
fn for_each_sample(&[a, b, c]: &Triangle, sampled: &mut Sampled, mut visit: impl FnMut(Vector)) {
    let steps = |length: f32| (length * SAMPLES_TO_A_CELL).ceil().max(1.0) as u32;
    let mut turns = [[a, b, c], [b, c, a], [c, a, b]];
    turns.sort_by(|[_, p, q], [_, r, s]| p.distance(*q).total_cmp(&r.distance(*s)));
    let [tip, left, right] = turns[0];
    let lines = steps(tip.distance(left).max(tip.distance(right)));

    // Dozens of slivers can lie within a cell, and all would sample the same points.
    if steps(left.distance(right)) == 1 {
        [tip, left, right].into_iter().for_each(&mut visit);
        let normal = (b - a).cross(c - a);
        let facing = usize::from(normal[normal.abs().max_position()] > 0.0);
        for end in [left, right] {
            let step = (end - tip) / lines as f32;
            for line in 1..lines {
                let point = tip + step * line as f32;
                if sampled.insert(point, facing) {
                    visit(point);
                }
            }
        }
        return;
    }
    for line in 0..lines + 1 {
        let down = line as f32 / lines as f32;
        let (from, to) = (tip.lerp(left, down), tip.lerp(right, down));
        let gaps = steps(from.distance(to));
        for across in 0..gaps + 1 {
            visit(from.lerp(to, across as f32 / gaps as f32));
        }
    }
}

/// Where slivers have been sampled: a bit for each of a cell's 4 × 4 × 4 parts. The two faces of
/// a thin wall can share a part, so each way of facing has its own bits.
struct Sampled {
    size: [usize; 3],
    cells: Vec<[u64; 2]>,
}

impl Sampled {
    /// Whether this is the first point in its part.
    #[inline]
    fn insert(&mut self, point: Vector, facing: usize) -> bool {
        let part = |along: f32| (4.0 * along) as u32 as usize;
        let (x, y, z) = (part(point.x), part(point.y), part(point.z));
        let cell = &mut self.cells[x / 4 + (y / 4 + z / 4 * self.size[1]) * self.size[0]][facing];
        let bit = 1 << (x % 4 + y % 4 * 4 + z % 4 * 16);
        let is_first = *cell & bit == 0;
        *cell |= bit;
        is_first
    }
}
