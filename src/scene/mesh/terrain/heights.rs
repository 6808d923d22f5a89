//! A grid of heights, and how it becomes triangles.

use anyhow::{Result, ensure};

use crate::scene::mesh::polygons::Triangles;
use crate::scene::{Georeference, Vec3};

/// The limits on the number of columns or rows, and on the total number of heights.
const MAX_SIDE: usize = 20_000;
const MAX_HEIGHTS: usize = 70_000_000;
/// A larger grid is downsampled to this many nodes, which give about the most triangles that a mesh
/// may have.
const MAX_NODES: usize = 2_400_000;

pub struct Heights {
    /// The x of each column and the z of each row.
    pub xs: Vec<f32>,
    pub zs: Vec<f32>,
    /// The heights, row by row. Missing data is NaN.
    pub values: Vec<f32>,
    /// The map coordinates of the point x = z = 0.
    pub origin: Vec3,
    /// The latitude of the centre, if the grid's coordinates seem to be in degrees, and its file doesn't say.
    pub latitude: Option<f64>,
    pub georeference: Option<Georeference>,
}

/// Call this before allocating a grid of that size.
pub fn check_size(columns: usize, rows: usize) -> Result<()> {
    ensure!(columns.min(rows) >= 2, "it is {columns} by {rows}, and terrain needs at least 2 by 2");
    ensure!(
        columns.max(rows) <= MAX_SIDE && columns * rows <= MAX_HEIGHTS,
        "it is {columns} by {rows}, and the limit is {MAX_SIDE} on a side and {MAX_HEIGHTS} in all. \
         `crop` takes a part of a raster"
    );
    Ok(())
}

impl Heights {
    /// Raises each gap above the highest ground, by a fifth of the relief or by two cells, if that is more.
    pub fn walled(mut self) -> Self {
        let cell = self.xs.windows(2).map(|pair| pair[1] - pair[0]).fold(0.0, f32::max);
        let [low, high] =
            [f32::min, f32::max].map(|pick| self.values.iter().copied().fold(f32::NAN, pick));
        let top = high + (0.2 * (high - low)).max(2.0 * cell);
        self.values.iter_mut().filter(|height| height.is_nan()).for_each(|height| *height = top);
        self.georeference.iter_mut().for_each(|it| it.is_walled = true);
        self
    }

    /// Triangulates the grid. Warnings about downsampling and filled gaps start with `name`.
    pub fn into_triangles(mut self, name: &str) -> Result<Triangles> {
        let stride = (self.values.len() as f64 / MAX_NODES as f64).sqrt().ceil() as usize;
        if stride > 1 {
            tracing::warn!(
                "{name} has more than {MAX_NODES} heights, so only one column and row in {stride} is \
                 used, all over it. For its full detail, `crop` it to what the tank needs"
            );
            self = self.downsampled(stride);
        }
        if let Some(first) = self.values.iter().position(|height| height.is_nan()) {
            let (x, z) = (self.xs[first % self.xs.len()], self.zs[first / self.xs.len()]);
            let share = 100.0 * self.fill_gaps()? as f64 / self.values.len() as f64;
            tracing::warn!(
                "{name} has no data for {share:.2} % of its ground, first at x = {x}, z = {z}. The gaps \
                 are filled from the heights around them. With a raster, `walled = true` makes them walls"
            );
        }
        let (columns, rows) = (self.xs.len() as u32, self.zs.len() as u32);
        let places = self.zs.iter().flat_map(|&z| self.xs.iter().map(move |&x| (x, z)));
        let vertices = places.zip(&self.values).map(|((x, z), &y)| [x, y, z]).collect();
        let firsts =
            (0..rows - 1).flat_map(|row| (0..columns - 1).map(move |at| row * columns + at));
        let halves = |at: u32| {
            let [a, b, c, d] = [at, at + columns, at + columns + 1, at + 1];
            // Splitting along the flatter diagonal follows a bank or a ridge. The other diagonal
            // would cut a notch in it.
            let rise =
                |from: u32, to: u32| (self.values[from as usize] - self.values[to as usize]).abs();
            if rise(a, c) <= rise(b, d) { [[a, b, c], [a, c, d]] } else { [[a, b, d], [b, c, d]] }
        };
        Ok((vertices, firsts.flat_map(halves).collect()))
    }

    fn downsampled(self, stride: usize) -> Self {
        let kept = |count: usize| Vec::from_iter((0..count - 1).step_by(stride).chain([count - 1]));
        let (width, columns, rows) = (self.xs.len(), kept(self.xs.len()), kept(self.zs.len()));
        let indices = rows.iter().flat_map(|row| columns.iter().map(move |at| row * width + at));
        Self {
            values: indices.map(|index| self.values[index]).collect(),
            xs: columns.iter().map(|&at| self.xs[at]).collect(),
            zs: rows.iter().map(|&at| self.zs[at]).collect(),
            ..self
        }
    }

    /// Fills each gap from its edge inwards, giving each node the mean of its known neighbours.
    /// Returns the number of nodes filled.
    fn fill_gaps(&mut self) -> Result<usize> {
        let (columns, count, values) = (self.xs.len(), self.values.len(), &mut self.values);
        ensure!(values.iter().any(|height| !height.is_nan()), "it has no data at all");
        let around = |at: usize| {
            let west = (!at.is_multiple_of(columns)).then(|| at - 1);
            let east = (at % columns + 1 < columns).then_some(at + 1);
            let south = Some(at + columns).filter(|next| *next < count);
            [west, east, at.checked_sub(columns), south].into_iter().flatten()
        };
        let (mut known, mut filled) =
            (Vec::from_iter((0..count).filter(|&at| !values[at].is_nan())), 0);
        while !known.is_empty() {
            known = known.into_iter().flat_map(around).filter(|&at| values[at].is_nan()).collect();
            known.sort_unstable();
            known.dedup();
            let means = Vec::from_iter(known.iter().map(|&at| {
                let heights = || around(at).map(|other| values[other]).filter(|it| !it.is_nan());
                heights().sum::<f32>() / heights().count() as f32
            }));
            known.iter().zip(means).for_each(|(&at, mean)| values[at] = mean);
            filled += known.len();
        }
        Ok(filled)
    }
}
