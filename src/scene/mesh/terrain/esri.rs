//! ESRI's ASCII grid: a header of names and numbers, and then the heights, from the north-west.

use std::collections::HashMap;

use anyhow::{Context, Result, ensure};

use super::heights::Heights;
use super::raster::{Grid, NO_DATA, Raster, height};
use crate::files::input::excerpt;
use crate::scene::Bounds;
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

pub fn read(text: &str, crop: Option<Bounds>) -> Result<Heights> {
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
    let (dx, dy) = (get(&["cellsize", "dx"])?, get(&["cellsize", "dy"])?);
    ensure!(dx > 0.0 && dy > 0.0, "`cellsize` must be above 0");
    let [west, south] =
        [["xllcorner", "xllcenter"], ["yllcorner", "yllcenter"]].map(|keys| get(&keys));
    let has_edges = header.contains_key("xllcorner");
    let inset = if has_edges { 0.0 } else { 0.5 };
    let (west, north) = (west? - inset * dx, south? + (rows as f64 - inset) * dy);
    let window = Grid { columns, rows, west, north, cell: [dx, dy] }.window(crop)?;
    let mut raster = Raster { has_edges, ..Raster::new(window) };

    let (no_data, mut count) = (header.get("nodata_value").copied().unwrap_or(NO_DATA), 0);
    for word in words {
        raster.set(count % columns, count / columns, height(number(word)?, no_data));
        count += 1;
    }
    ensure!(
        Some(count) == columns.checked_mul(rows),
        "it is cut or damaged: it states {columns} by {rows} heights, and holds {count}"
    );
    raster.into_heights()
}
