//! What the readers of rasters share: a grid on a map, the part of it that a scene wants, and its heights.

use std::ops::Range;

use anyhow::{Result, ensure};

use super::crs::Units;
use super::heights::{Heights, check_size};
use crate::scene::{Bounds, GeoKeys, Georeference, Vec3};

/// The value that marks missing data, unless a file names another.
pub const NO_DATA: f64 = -9999.0;
/// A height beyond this is a no-data marker that the file doesn't declare.
const MAX_HEIGHT: f64 = 3e4;
/// No real ground has a steeper mean slope. If the cells are in degrees, even a slope of 1 in
/// 10,000 appears steeper than this.
const MAX_MEAN_SLOPE: f64 = 10.0;
/// The limit on a map's coordinates.
const MAX_COORDINATE: f64 = 1e12;

/// Cells on a map, in rows from the north-west. Lengths are in the map's unit.
#[derive(Clone, Copy, Debug)]
pub struct Grid {
    pub columns: usize,
    pub rows: usize,
    /// Its outer edges.
    pub west: f64,
    pub north: f64,
    /// The width and the height of a cell.
    pub cell: [f64; 2],
}

/// The cells of a [`Grid`] that are to be read.
pub struct Window {
    pub columns: Range<usize>,
    pub rows: Range<usize>,
    /// Those cells alone.
    pub grid: Grid,
    crop: Option<Bounds>,
}

impl Grid {
    pub fn bounds(&self) -> Bounds {
        let (east, south) = (
            self.west + self.columns as f64 * self.cell[0],
            self.north - self.rows as f64 * self.cell[1],
        );
        Bounds([self.west, south, east, self.north])
    }

    /// The cells that `crop` touches. Too many are refused here, before any is read.
    pub fn window(&self, crop: Option<Bounds>) -> Result<Window> {
        // An edge that is meant to lie between two cells misses by a rounding.
        const ROUNDING: f64 = 1e-6;
        let Bounds(own) = self.bounds();
        ensure!(
            own.iter().all(|edge| edge.abs() < MAX_COORDINATE)
                && self.cell.iter().all(|side| *side > 1.0 / MAX_COORDINATE),
            "its corner or the size of its cells is out of range"
        );
        let Bounds([west, south, east, north]) = crop.unwrap_or(Bounds(own));
        let touched = |from: f64, to: f64, count: usize| {
            ((from + ROUNDING).floor() as usize)..((to - ROUNDING).ceil() as usize).min(count)
        };
        let [width, height] = self.cell;
        let columns = touched((west - self.west) / width, (east - self.west) / width, self.columns);
        let rows = touched((self.north - north) / height, (self.north - south) / height, self.rows);
        ensure!(
            crop.is_none() || !(columns.is_empty() || rows.is_empty()),
            "`crop` lies outside it. From west, south, east to north, it covers {own:?}"
        );
        check_size(columns.len(), rows.len())?;
        let grid = Self {
            columns: columns.len(),
            rows: rows.len(),
            west: self.west + columns.start as f64 * width,
            north: self.north - rows.start as f64 * height,
            cell: self.cell,
        };
        Ok(Window { columns, rows, grid, crop })
    }
}

/// A value of a file as a height, which is NaN where there is no data. Files state `no_data` with more digits
/// than their values have.
pub fn height(value: f64, no_data: f64) -> f32 {
    if value as f32 == no_data as f32 { f32::NAN } else { value as f32 }
}

/// The heights in a window, row by row, in the map's unit.
pub struct Raster {
    pub window: Window,
    pub values: Vec<f32>,
    /// `None` if the file doesn't say. It is then taken to be in metres.
    pub units: Option<Units>,
    pub keys: GeoKeys,
    /// Whether the ground reaches the grid's edges. Otherwise it ends at the outer cells' centres.
    pub has_edges: bool,
}

impl Raster {
    pub fn new(window: Window) -> Self {
        let values = vec![f32::NAN; window.columns.len() * window.rows.len()];
        Self { window, values, units: None, keys: GeoKeys::default(), has_edges: true }
    }

    /// Sets a cell of the whole grid, if it is in the window.
    pub fn set(&mut self, column: usize, row: usize, height: f32) {
        let Window { columns, rows, .. } = &self.window;
        if columns.contains(&column) && rows.contains(&row) && f64::from(height).abs() <= MAX_HEIGHT
        {
            self.values[(row - rows.start) * columns.len() + column - columns.start] = height;
        }
    }

    pub fn into_heights(self) -> Result<Heights> {
        let Self { window: Window { grid, crop, .. }, mut values, units, keys, has_edges } = self;
        let (Grid { columns, rows, cell, .. }, Bounds([west, south, _, north])) =
            (grid, grid.bounds());
        let middle = (south + north) / 2.0;
        let is_on_globe = west.abs() <= 360.0 && south.abs().max(north.abs()) <= 91.0;
        let seems_in_degrees = units.is_none()
            && is_on_globe
            && mean_step(&values, columns) > MAX_MEAN_SLOPE * cell[0];
        let metres = units.map_or(Ok([1.0; 3]), |units| units.metres_at(middle))?;
        values.iter_mut().for_each(|height| *height *= metres[2] as f32);

        // Heights are at the centres of cells, and the ground is extended level to the grid's edges.
        let places = |count: usize, pitch: f64| {
            let place = |at: usize| match has_edges {
                true => (at as f64 - 0.5).clamp(0.0, count as f64),
                false => at as f64,
            };
            Vec::from_iter(
                (0..count + 2 * usize::from(has_edges)).map(|at| (place(at) * pitch) as f32),
            )
        };
        if has_edges {
            let padded = |count: usize| (0..count + 2).map(move |at| at.clamp(1, count) - 1);
            let indices =
                padded(rows).flat_map(|row| padded(columns).map(move |at| row * columns + at));
            values = indices.map(|index| values[index]).collect();
        }
        let inset = cell.map(|side| if has_edges { 0.0 } else { side / 2.0 });
        Ok(Heights {
            xs: places(columns, cell[0] * metres[0]),
            zs: places(rows, cell[1] * metres[1]),
            values,
            origin: Vec3::new((west + inset[0]) * metres[0], 0.0, (inset[1] - north) * metres[1]),
            latitude: seems_in_degrees.then_some(middle),
            georeference: Some(Georeference { metres, keys, crop, is_walled: false }),
        })
    }
}

/// The mean difference in height between neighbours in a row or a column.
fn mean_step(values: &[f32], columns: usize) -> f64 {
    let along = values.chunks(columns).flat_map(|row| row.iter().zip(&row[1..]));
    let steps =
        along.chain(values.iter().zip(&values[columns..])).map(|(a, b)| f64::from((a - b).abs()));
    let (sum, count) = steps
        .filter(|it| !it.is_nan())
        .fold((0.0, 0.0), |(sum, count), it| (sum + it, count + 1.0));
    sum / count
}
