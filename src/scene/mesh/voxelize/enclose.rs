//! Preserves features thinner than a cell, such as sheets, walls and spikes, which interpolation
//! would lose. The distances at the nodes around them are lowered until they lie inside the
//! interpolated solid. Lengths here are in cells.

use std::sync::atomic::{AtomicU32, Ordering};

use rayon::prelude::*;

use crate::scene::mesh::field::{BRICK, BRICK_SIZE, DistanceField, index_of};
use crate::scene::mesh::triangle::{Triangle, Vector};

const SAMPLES_PER_CELL: f32 = 3.0;
/// The depth inside the solid at which a sheet's mid-surface ends up.
const SHEET_DEPTH: f32 = 0.25;
/// If the field is below this one cell behind a face, the face bounds a thick solid, which lowering
/// would only swell.
const THICK: f32 = -0.1;
/// A face that lies within `SMALL` of its centroid is skipped if the field is below `SURELY_THICK`
/// at that distance behind it.
const SMALL: f32 = 2.0;
const SURELY_THICK: f32 = -1.7;
/// If the field is above this one cell to both sides of a face, the face is a sheet.
const CLEAR: f32 = 0.9;

pub fn enclose(triangles: &[Triangle], field: &mut DistanceField) {
    // The bits of positive floats sort as the floats do, so an integer `fetch_max` works.
    let lowering: Vec<_> = field.values.par_iter().map(|_| AtomicU32::new(0)).collect();
    let (low, high) = (Vector::splat(2.0), field.extent() - 2.0);
    triangles.par_iter().for_each(|triangle @ &[a, b, c]| {
        let (normal, middle) = ((b - a).cross(c - a).normalize_or_zero(), (a + b + c) / 3.0);
        let is_small = triangle.iter().all(|corner| corner.distance(middle) < SMALL);
        let behind = |side: f32| field.value((middle + side * SMALL * normal).clamp(low, high));
        if is_small && behind(-1.0).min(behind(1.0)) < SURELY_THICK {
            return;
        }
        for_each_sample(triangle, |point| {
            if point.clamp(low, high) == point
                && field.has_brick_at(point)
                && let Some(excess) = excess(field, point, normal, middle)
            {
                for_each_copy_around(field, point, |index| {
                    lowering[index].fetch_max(excess.to_bits(), Ordering::Relaxed);
                });
            }
        });
    });
    (&mut field.values, lowering)
        .into_par_iter()
        .for_each(|(value, lowering)| *value -= f32::from_bits(lowering.into_inner()));
}

/// How far the field must be lowered at a point of the face with this normal and centroid.
fn excess(field: &DistanceField, point: Vector, normal: Vector, middle: Vector) -> Option<f32> {
    let lower_side = |at: Vector| field.value(at + normal).min(field.value(at - normal));
    let here = field.value(point);
    if here < -0.01 {
        return None;
    }
    // At an edge the solid doesn't lie straight behind the point, so the test is made nearer the
    // face's centroid.
    let further_in = point.move_towards(middle, 1.0);
    if lower_side(further_in) < THICK && field.value(further_in) > THICK {
        return None;
    }
    Some(if lower_side(point) > CLEAR { here + SHEET_DEPTH } else { here }).filter(|it| *it > 0.0)
}

/// Visits sample points on lines across the triangle, parallel to its shortest side.
fn for_each_sample(&[a, b, c]: &Triangle, mut visit: impl FnMut(Vector)) {
    let steps = |length: f32| (length * SAMPLES_PER_CELL).ceil().max(1.0) as u32;
    let mut turns = [[a, b, c], [b, c, a], [c, a, b]];
    turns.sort_by(|[_, p, q], [_, r, s]| p.distance(*q).total_cmp(&r.distance(*s)));
    let [tip, left, right] = turns[0];
    let lines = steps(tip.distance(left).max(tip.distance(right)));
    for line in 0..lines + 1 {
        let down = line as f32 / lines as f32;
        let (from, to) = (tip.lerp(left, down), tip.lerp(right, down));
        let gaps = steps(from.distance(to));
        for across in 0..gaps + 1 {
            visit(from.lerp(to, across as f32 / gaps as f32));
        }
    }
}

/// Visits the index of each brick's copy of each of the eight nodes around a point.
fn for_each_copy_around(field: &DistanceField, point: Vector, mut visit: impl FnMut(usize)) {
    // For each axis, these are the bricks that hold either of the two nodes, with the node's index
    // in the brick.
    let [xs, ys, zs] = point.to_array().map(|along| {
        let (brick, place) = (along as usize / BRICK, along as usize % BRICK);
        let before = (place == 0).then(|| (brick - 1, BRICK));
        let after = (place == BRICK - 1).then_some((brick + 1, 0));
        [Some((brick, place)), Some((brick, place + 1)), before.or(after)]
    });
    for z in zs.iter().flatten() {
        for y in ys.iter().flatten() {
            for x in xs.iter().flatten() {
                if let Some(first) = field.brick(index_of(field.size, [x.0, y.0, z.0])) {
                    visit(first + index_of(BRICK_SIZE, [x.1, y.1, z.1]));
                }
            }
        }
    }
}
