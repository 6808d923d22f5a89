//! ESRI's ASCII grid: a header of names and numbers, and then the heights, from the north-west.

use std::collections::HashMap;

use anyhow::{Context, Result, ensure};

use super::heights::{Heights, check_size};
use crate::files::input::excerpt;
use crate::scene::Vec3;
use crate::scene::mesh::polygons::read_number;

const KEYS: [&str; 10] = [
    "ncols",
    "nrows",
    "xllcorner",
    "yllcorner",
    "xllcenter",
    "yllcenter",
    "cellsize",
    "dx",
    "dy",
    "nodata_value",
];
/// The value that marks missing data, unless the header names another.
const NO_DATA: f64 = -9999.0;
/// A height beyond this many metres is a no-data marker that the header doesn't declare.
const MAX_HEIGHT: f64 = 3e4;
/// No real ground has a steeper mean slope. If the cells are in degrees, even a slope of 1 in
/// 10,000 appears steeper than this.
const MAX_MEAN_SLOPE: f64 = 10.0;

pub fn read(text: &str) -> Result<Heights> {
    let numbered = (1..).zip(text.lines());
    let mut words = numbered
        .flat_map(|(line, text)| text.split_whitespace().map(move |word| (line, word)))
        .peekable();
    let number =
        |(line, word): (usize, &str)| read_number(word).with_context(|| format!("line {line}"));

    let mut header = HashMap::new();
    while let Some((line, word)) = words.next_if(|(_, word)| read_number(word).is_err()) {
        let key = KEYS.iter().find(|key| word.eq_ignore_ascii_case(key));
        let key =
            key.with_context(|| format!("line {line}: an ESRI grid has no `{}`", excerpt(word)))?;
        header.insert(*key, number(words.next().context("it is cut in its header")?)?);
    }
    let get = |keys: &[&str]| {
        let value = keys.iter().find_map(|key| header.get(key)).filter(|value| value.abs() < 1e12);
        value.copied().with_context(|| format!("its header needs a number for `{}`", keys[0]))
    };
    let (columns, rows) = (get(&["ncols"])?, get(&["nrows"])?);
    ensure!(
        columns.fract() == 0.0 && rows.fract() == 0.0,
        "`ncols` and `nrows` must be whole numbers"
    );
    let (columns, rows) = (columns as usize, rows as usize);
    check_size(columns, rows)?;
    let (dx, dy) = (get(&["cellsize", "dx"])?, get(&["cellsize", "dy"])?);
    ensure!(dx > 0.0 && dy > 0.0, "`cellsize` must be above 0");
    let [west, south] =
        [["xllcorner", "xllcenter"], ["yllcorner", "yllcenter"]].map(|keys| get(&keys));
    let (west, south) = (west?, south?);

    let no_data = header.get("nodata_value").copied().unwrap_or(NO_DATA);
    let height = |word| {
        let height = number(word)?;
        let is_gap = height as f32 == no_data as f32 || height.abs() > MAX_HEIGHT;
        Ok(if is_gap { f32::NAN } else { height as f32 })
    };
    let mut values = words.map(height).collect::<Result<Vec<_>>>()?;
    ensure!(
        values.len() == columns * rows,
        "it is cut or damaged: it states {columns} by {rows} heights, and holds {}",
        values.len()
    );
    let is_on_globe =
        west.abs() <= 360.0 && south.abs().max((south + rows as f64 * dy).abs()) <= 91.0;
    let latitude = (is_on_globe && mean_step(&values, columns) > MAX_MEAN_SLOPE * dx)
        .then_some(south + rows as f64 * dy / 2.0);

    // Heights are at the centres of cells. If the header gives a corner, the ground is extended
    // level to the grid's edges.
    let has_edges = header.contains_key("xllcorner");
    let places = |count: usize, pitch: f64| {
        let place = |at: usize| match has_edges {
            true => (at as f64 - 0.5).clamp(0.0, count as f64),
            false => at as f64,
        };
        Vec::from_iter((0..count + 2 * usize::from(has_edges)).map(|at| (place(at) * pitch) as f32))
    };
    let (xs, zs) = (places(columns, dx), places(rows, dy));
    if has_edges {
        let padded = |count: usize| (0..count + 2).map(move |at| at.clamp(1, count) - 1);
        let indices =
            padded(rows).flat_map(|row| padded(columns).map(move |at| row * columns + at));
        values = indices.map(|index| values[index]).collect();
    }
    let north = south + f64::from(zs[zs.len() - 1]);
    Ok(Heights { xs, zs, values, origin: Vec3::new(west, 0.0, -north), latitude })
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
