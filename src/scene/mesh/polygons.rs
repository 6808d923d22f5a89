//! What every mesh format holds, vertices and polygons, and how that becomes triangles.

use std::collections::HashMap;

use anyhow::{Context, Result, bail, ensure};
use nalgebra::Vector2;

use super::widen;
use crate::scene::Vec3;
use crate::scene::input::excerpt;

const MAX_TRIANGLES: usize = 5_000_000;
const MAX_CORNERS: usize = 4096;
const MAX_COORDINATE: f32 = 1e12;

type Vertex = [f32; 3];

#[derive(Default)]
pub struct Polygons {
    vertices: Vec<Vertex>,
    /// Every face's vertex indices, one face after another.
    corners: Vec<u32>,
    lengths: Vec<u16>,
}

pub fn check_vertex(vertex: Vertex) -> Result<()> {
    match vertex.iter().find(|part| part.is_nan() || part.abs() > MAX_COORDINATE) {
        Some(part) => bail!("{part:e} is no coordinate: the limit is ±{MAX_COORDINATE:e}"),
        None => Ok(()),
    }
}

/// The next three words.
pub fn read_vertex<'a>(words: &mut impl Iterator<Item = &'a str>) -> Result<Vertex> {
    let mut next = || read_number(words.next().context("a vertex needs three numbers")?);
    Ok([next()? as f32, next()? as f32, next()? as f32])
}

/// Some exporters follow the system's language, and write decimal commas.
pub fn read_number(word: &str) -> Result<f64> {
    (word.parse().or_else(|_| word.replacen(',', ".", 1).parse()).ok())
        .with_context(|| format!("`{}` is not a number", excerpt(word)))
}

impl Polygons {
    pub fn vertex_count(&self) -> usize {
        self.vertices.len()
    }

    pub fn add_vertex(&mut self, vertex: Vertex) -> Result<u32> {
        check_vertex(vertex)?;
        let most = 3 * MAX_TRIANGLES;
        ensure!(self.vertices.len() < most, "it has more than the limit of {most} vertices");
        self.vertices.push(vertex);
        Ok(self.vertices.len() as u32 - 1)
    }

    pub fn add_face(&mut self, corners: &[u32]) -> Result<()> {
        ensure!(
            (3..=MAX_CORNERS).contains(&corners.len()),
            "a face must have 3 to {MAX_CORNERS} corners, not {}",
            corners.len()
        );
        self.corners.extend(corners);
        self.lengths.push(corners.len() as u16);
        ensure!(
            self.corners.len() - 2 * self.lengths.len() <= MAX_TRIANGLES,
            "it has more than the limit of {MAX_TRIANGLES} triangles"
        );
        Ok(())
    }

    /// Vertices at the same place become one, and those that no face uses are left out.
    pub fn into_triangles(mut self) -> Result<(Vec<Vertex>, Vec<[u32; 3]>)> {
        let (mut vertices, mut by_place) = (Vec::new(), HashMap::new());
        let count = self.vertices.len();
        for corner in &mut self.corners {
            let Some(&vertex) = self.vertices.get(*corner as usize) else {
                bail!("a face uses a vertex beyond the {count} that there are");
            };
            // Adding zero turns −0 into 0.
            *corner =
                *by_place.entry(vertex.map(|part| (part + 0.0).to_bits())).or_insert_with(|| {
                    vertices.push(vertex);
                    vertices.len() as u32 - 1
                });
        }
        let (mut triangles, mut rest) = (Vec::new(), &self.corners[..]);
        for length in self.lengths {
            let face;
            (face, rest) = rest.split_at(length.into());
            match *face {
                [a, b, c] => triangles.push([a, b, c]),
                _ => clip_ears(&vertices, face, &mut triangles),
            }
        }
        triangles.retain(|[a, b, c]| a != b && b != c && c != a);
        Ok((vertices, triangles))
    }
}

/// Splits a polygon, convex or not. One that crosses itself ends as a fan.
fn clip_ears(vertices: &[Vertex], face: &[u32], triangles: &mut Vec<[u32; 3]>) {
    let point = |index: u32| widen(vertices[index as usize]) - widen(vertices[face[0] as usize]);
    let normal: Vec3 = face.windows(2).map(|edge| point(edge[0]).cross(&point(edge[1]))).sum();
    let up = normal.iamax();
    let flatten =
        |point: Vec3| Vector2::new(point[(up + 1) % 3], point[(up + 2) % 3] * normal[up].signum());
    let mut ring: Vec<_> = face.iter().map(|&index| (index, flatten(point(index)))).collect();
    let turn = |a: Vector2<f64>, b: Vector2<f64>, c: Vector2<f64>| (b - a).perp(&(c - b));
    let corner = |ring: &[(u32, Vector2<f64>)], at: usize| {
        [at + ring.len() - 1, at, at + 1].map(|index| ring[index % ring.len()])
    };
    // Only a corner that bends inwards can lie in an ear. Sorted, few of them need a look.
    let mut dents: Vec<_> = (0..ring.len())
        .map(|at| corner(&ring, at))
        .filter_map(|[(_, a), (_, b), (_, c)]| (turn(a, b, c) <= 0.0).then_some(b))
        .collect();
    dents.sort_by(|a, b| a.x.total_cmp(&b.x));

    let (mut at, mut tried) = (0, 0);
    while ring.len() > 3 && tried < ring.len() {
        at %= ring.len();
        let [(first, a), (second, b), (third, c)] = corner(&ring, at);
        let blocks = |&dent: &Vector2<f64>| {
            [(a, b), (b, c), (c, a)]
                .iter()
                .all(|&(from, to)| dent != from && turn(from, to, dent) >= 0.0)
        };
        let from = dents.partition_point(|dent| dent.x < a.x.min(b.x).min(c.x));
        let to = dents.partition_point(|dent| dent.x <= a.x.max(b.x).max(c.x));
        if turn(a, b, c) > 0.0 && !dents[from..to].iter().any(blocks) {
            triangles.push([first, second, third]);
            ring.remove(at);
            tried = 0;
        } else {
            tried += 1;
        }
        at += 1;
    }
    triangles.extend(ring[1..].windows(2).map(|edge| [ring[0].0, edge[0].0, edge[1].0]));
}
