//! Reads an XYZ file: the east, the north and the height of a point on each line. The points are those of a regular
//! grid, in any order, and some may be missing.

use anyhow::{Context, Result, bail, ensure};

use super::heights::Heights;
use super::raster::{Grid, NO_DATA, Raster, height};
use crate::scene::Bounds;
use crate::scene::mesh::polygons::read_number;

/// How far from its node a point may be, as a share of a cell. Coordinates are rounded when they are written.
const MAX_OFFSET: f64 = 0.1;
/// Scattered points lie on the grid of their last digit, and fill less than this share of it.
const LEAST_SHARE: f64 = 0.02;
const SCATTERED: &str =
    "its points are not on a regular grid with north up. Make a raster of them in a GIS";

pub fn read(text: &str, crop: Option<Bounds>) -> Result<Heights> {
    let mut points = read_points(text)?;
    let [east, north] = [0, 1].map(|axis| Axis::through(points.iter().map(|point| point[axis])));
    let (east, north) = (east?, north?);
    ensure!(points.len() as f64 >= LEAST_SHARE * east.count * north.count, SCATTERED);
    let grid = Grid {
        columns: east.count as usize,
        rows: north.count as usize,
        west: east.first - east.pitch / 2.0,
        north: north.first + (north.count - 0.5) * north.pitch,
        cell: [east.pitch, north.pitch],
    };
    points.sort_unstable_by(|a, b| a[0].total_cmp(&b[0]).then(a[1].total_cmp(&b[1])));
    let differ = |[a, b]: &&[[f64; 3]; 2]| a[..2] == b[..2] && (a[2] - b[2]).abs() > 0.0;
    if let Some([[x, y, _], _]) = points.array_windows().find(differ) {
        bail!("it has two heights at {x}, {y}");
    }
    let mut raster = Raster::new(grid.window(crop)?);
    for [x, y, z] in points {
        raster.set(east.index(x)?, grid.rows - 1 - north.index(y)?, height(z, NO_DATA));
    }
    raster.into_heights()
}

fn read_points(text: &str) -> Result<Vec<[f64; 3]>> {
    let (mut points, mut order) = (Vec::new(), [0, 1, 2]);
    for (number, line) in (1..).zip(text.lines()) {
        let words = split(line);
        if points.is_empty() && words.first().is_some_and(|word| read_number(word).is_err()) {
            order = order_in(&words).unwrap_or(order);
        } else if !words.is_empty() && !line.starts_with('#') {
            points.push(read_point(&words, order).with_context(|| format!("line {number}"))?);
        }
    }
    ensure!(!points.is_empty(), "it has no line with three numbers");
    Ok(points)
}

fn read_point(words: &[&str], order: [usize; 3]) -> Result<[f64; 3]> {
    ensure!(words.len() == 3, "a point needs three numbers, and not {}", words.len());
    let [east, north, height] = order.map(|column| read_number(words[column]));
    let (east, north) = (east?, north?);
    ensure!((east + north).is_finite(), "the point has no place");
    Ok([east, north, height?])
}

/// A comma separates numbers only where nothing else does, since it may be a decimal one.
fn split(line: &str) -> Vec<&str> {
    let by = |is_separator: fn(char) -> bool| {
        let words = line.split(is_separator).map(|word| word.trim().trim_matches(['"', ',']));
        Vec::from_iter(words.filter(|word| !word.is_empty()))
    };
    if line.contains([';', '\t']) {
        return by(|sign| sign == ';' || sign == '\t');
    }
    Some(by(char::is_whitespace))
        .filter(|words| words.len() == 3 || !line.contains(','))
        .unwrap_or_else(|| by(|sign| sign == ','))
}

/// The columns of the east, the north and the height, if these words head them.
fn order_in(words: &[&str]) -> Option<[usize; 3]> {
    let column = |names: [&str; 3]| {
        words.iter().position(|word| {
            let word = word.to_lowercase();
            word.split(|sign: char| !sign.is_alphabetic())
                .any(|part| part == names[0] || names[1..].iter().any(|it| part.starts_with(it)))
        })
    };
    let (east, north) = (column(["x", "east", "lon"])?, column(["y", "north", "lat"])?);
    (words.len() == 3 && east != north).then(|| [east, north, 3 - east - north])
}

/// The evenly spaced lines on which the points lie.
struct Axis {
    first: f64,
    pitch: f64,
    count: f64,
}

impl Axis {
    fn through(places: impl Iterator<Item = f64>) -> Result<Self> {
        let mut places = Vec::from_iter(places);
        places.sort_unstable_by(f64::total_cmp);
        places.dedup();
        let mut gaps = Vec::from_iter(places.array_windows().map(|[a, b]| b - a));
        ensure!(!gaps.is_empty(), "its points are all in one row or column");
        gaps.sort_unstable_by(f64::total_cmp);
        // Counting gap by gap keeps the rounding of one from adding up over the whole length.
        let steps: f64 = gaps.iter().map(|gap| (gap / gaps[0]).round()).sum();
        Ok(Self {
            first: places[0],
            pitch: (places[places.len() - 1] - places[0]) / steps,
            count: steps + 1.0,
        })
    }

    fn index(&self, place: f64) -> Result<usize> {
        let steps = (place - self.first) / self.pitch;
        ensure!((steps - steps.round()).abs() <= MAX_OFFSET, SCATTERED);
        Ok(steps.round() as usize)
    }
}
