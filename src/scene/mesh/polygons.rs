//! Collects the vertices and polygons that any mesh format holds, and triangulates them.

use std::collections::HashMap;

use anyhow::{Context, Result, bail, ensure};
use earcut::Earcut;
use earcut::utils3d::project3d_to_2d;

use crate::files::input::excerpt;
use crate::scene::Vec3;

/// Vertices, and the faces that index them.
pub type Triangles = (Vec<[f32; 3]>, Vec<[u32; 3]>);

const MAX_TRIANGLES: usize = 5_000_000;
const MAX_CORNERS: usize = 4096;
const MAX_COORDINATE: f64 = 1e12;
/// A mesh has map coordinates if it is farther from the origin than `FAR` in the file's unit, or
/// than `FAR_IN_SIZES` times its own size.
const FAR: f64 = 1e4;
const FAR_IN_SIZES: f64 = 1e3;

type Vertex = [f64; 3];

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

/// Parses the next three words as a vertex.
pub fn read_vertex<'a>(words: &mut impl Iterator<Item = &'a str>) -> Result<Vertex> {
    let mut next = || read_number(words.next().context("a vertex needs three numbers")?);
    Ok([next()?, next()?, next()?])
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

    /// The point to store the vertices relative to. It is zero unless the mesh has map coordinates,
    /// where single precision can be as coarse as a metre.
    pub fn origin(&self) -> Vec3 {
        let used = self.corners.iter().filter_map(|&corner| self.vertices.get(corner as usize));
        let spans = used.map(|&vertex| (Vec3::from(vertex), Vec3::from(vertex)));
        let (low, high) = spans.reduce(|a, b| (a.0.inf(&b.0), a.1.sup(&b.1))).unwrap_or_default();
        let (middle, size) = ((low + high) / 2.0, (high - low).max());
        let is_far = middle.amax() > FAR.min(FAR_IN_SIZES * size).max(4.0 * size);
        if is_far { middle } else { Vec3::zeros() }
    }

    /// Triangulates the faces. Coincident vertices are merged, and unused ones are dropped.
    pub fn into_triangles(mut self, origin: Vec3) -> Result<Triangles> {
        let (mut vertices, mut by_place) = (Vec::new(), HashMap::new());
        let mut merged = vec![None; self.vertices.len()];
        for corner in &mut self.corners {
            let Some(&vertex) = self.vertices.get(*corner as usize) else {
                bail!("a face uses a vertex beyond the {} that there are", merged.len());
            };
            *corner = *merged[*corner as usize].get_or_insert_with(|| {
                let vertex: [f32; 3] = (Vec3::from(vertex) - origin).cast().into();
                // Adding zero turns −0 into 0.
                *by_place.entry(vertex.map(|part| (part + 0.0).to_bits())).or_insert_with(|| {
                    vertices.push(vertex);
                    vertices.len() as u32 - 1
                })
            });
        }
        let (mut triangles, mut rest) = (Vec::new(), &self.corners[..]);
        for length in self.lengths {
            let face;
            (face, rest) = rest.split_at(length.into());
            match *face {
                [a, b, c] => triangles.push([a, b, c]),
                _ => split(&vertices, face, &mut triangles),
            }
        }
        triangles.retain(|[a, b, c]| a != b && b != c && c != a);
        Ok((vertices, triangles))
    }
}

/// Triangulates a polygon, convex or not. One that has no plane, such as a bow tie, becomes a fan.
fn split(vertices: &[[f32; 3]], face: &[u32], triangles: &mut Vec<[u32; 3]>) {
    // Starting at the second corner makes earcut split a quad between its second and fourth
    // corners. The shape of a non-planar quad depends on that choice.
    let ring = [&face[1..], &face[..1]].concat();
    let points: Vec<_> = ring.iter().map(|&at| vertices[at as usize].map(f64::from)).collect();
    let (mut flat, mut corners) = (Vec::new(), Vec::<usize>::new());
    if project3d_to_2d(&points, points.len(), &mut flat) {
        Earcut::new().earcut(flat, &[], &mut corners);
    }
    if corners.is_empty() {
        triangles.extend(face[1..].windows(2).map(|edge| [face[0], edge[0], edge[1]]));
    }
    triangles.extend(corners.as_chunks().0.iter().map(|corners| corners.map(|at| ring[at])));
}
