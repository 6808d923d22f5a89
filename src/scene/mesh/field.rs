//! A mesh as a grid of signed distances.

use crate::scene::Vec3;

/// Signed distances, negative inside, at `origin + cell · (i, j, k)`, with i running fastest.
#[derive(Debug)]
pub struct DistanceField {
    pub origin: Vec3,
    pub cell: f64,
    pub size: [usize; 3],
    pub values: Vec<f32>,
}

impl DistanceField {
    /// Interpolated within the grid, and growing with the distance from it beyond.
    pub fn distance(&self, point: Vec3) -> f64 {
        let position = (point - self.origin) / self.cell;
        let within =
            Vec3::from_fn(|axis, _| position[axis].clamp(0.0, self.size[axis] as f64 - 1.0));
        let value = interpolate(&self.values, self.size, within.cast::<f32>().into());
        f64::from(value) + (position - within).norm() * self.cell
    }
}

/// The indices of the eight nodes around a position, given in cells, and how far it is between them.
#[inline]
pub(super) fn cell_around(size: [usize; 3], position: [f32; 3]) -> ([usize; 8], [f32; 3]) {
    let lower = |axis: usize| (position[axis] as u32 as usize).min(size[axis] - 2);
    let (i, j, k) = (lower(0), lower(1), lower(2));
    let (row, layer) = (size[0], size[0] * size[1]);
    let near = i + j * row + k * layer;
    let far = near + layer;
    let nodes =
        [near, near + 1, near + row, near + row + 1, far, far + 1, far + row, far + row + 1];
    (nodes, [position[0] - i as f32, position[1] - j as f32, position[2] - k as f32])
}

#[inline]
pub(super) fn interpolate(values: &[f32], size: [usize; 3], position: [f32; 3]) -> f32 {
    let (nodes, [x, y, z]) = cell_around(size, position);
    let mix = |from: f32, to: f32, share: f32| from + (to - from) * share;
    let along_x = |first: usize| mix(values[nodes[first]], values[nodes[first + 1]], x);
    mix(mix(along_x(0), along_x(2), y), mix(along_x(4), along_x(6), y), z)
}
