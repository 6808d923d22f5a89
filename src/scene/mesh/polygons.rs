//! Collects the vertices and polygons that any mesh format holds, and triangulates them.

use std::collections::HashMap;

use anyhow::{Context, Result, bail, ensure};
use earcut::Earcut;
use earcut::utils3d::project3d_to_2d;

use super::orientation;
use super::paint::{CornerPaint, Paint, Textures};
use crate::files::input::excerpt;
use crate::scene::Vec3;

/// Vertices, and the faces that index them.
pub type Triangles = (Vec<[f32; 3]>, Vec<[u32; 3]>);

pub const MAX_TRIANGLES: usize = 5_000_000;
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
    /// Vertices of different groups move apart, and are never merged. It is empty if there are no groups.
    groups: Vec<Option<usize>>,
    /// For the corners, up to the last that has one.
    paints: Vec<CornerPaint>,
    pub textures: Textures,
}

/// Triangles that agree on which side is the outside.
pub struct Triangulated {
    pub vertices: Vec<[f32; 3]>,
    pub triangles: Vec<[u32; 3]>,
    /// For each vertex, the first of the polygons' that was merged into it.
    pub sources: Vec<u32>,
    /// A checksum of how the polygons are connected.
    pub topology: u32,
    pub paint: Option<Paint>,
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

    pub fn paint_last_face(&mut self, paints: &[CornerPaint]) {
        self.paints.resize(self.corners.len() - paints.len(), CornerPaint::default());
        self.paints.extend(paints);
    }

    /// Gives a group to the vertices that have none yet.
    pub fn group_last_vertices(&mut self, group: Option<usize>) {
        self.groups.resize(self.vertices.len(), group);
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
    pub fn into_triangles(mut self, origin: Vec3) -> Result<Triangulated> {
        let (mut vertices, mut sources, mut by_place) = (Vec::new(), Vec::new(), HashMap::new());
        let mut merged = vec![None; self.vertices.len()];
        for corner in &mut self.corners {
            let source = *corner as usize;
            let Some(&vertex) = self.vertices.get(source) else {
                bail!("a face uses a vertex beyond the {} that there are", merged.len());
            };
            *corner = *merged[source].get_or_insert_with(|| {
                let vertex: [f32; 3] = (Vec3::from(vertex) - origin).cast().into();
                // Adding zero turns −0 into 0.
                let place = (vertex.map(|part| (part + 0.0).to_bits()), self.groups.get(source));
                *by_place.entry(place).or_insert_with(|| {
                    vertices.push(vertex);
                    sources.push(source as u32);
                    vertices.len() as u32 - 1
                })
            });
        }
        // Each triangle, by its places in `corners`.
        let (mut places, mut first) = (Vec::new(), 0);
        for length in self.lengths.iter().map(|&it| u32::from(it)) {
            let face = &self.corners[first as usize..][..length as usize];
            let placed = |triangle: [u32; 3]| triangle.map(|at| first + at);
            match length {
                3 => places.push(placed([0, 1, 2])),
                _ => places.extend(split(&vertices, face).into_iter().map(placed)),
            }
            first += length;
        }
        let triangle = |places: &[u32; 3]| places.map(|at| self.corners[at as usize]);
        places.retain(|it| matches!(triangle(it), [a, b, c] if a != b && b != c && c != a));
        let mut triangles = Vec::from_iter(places.iter().map(triangle));
        orientation::make_consistent(&vertices, &mut triangles);

        let painted = |(own, turned): (&[u32; 3], &[u32; 3])| {
            let [a, b, c] = own.map(|at| self.paints.get(at as usize).copied().unwrap_or_default());
            if triangle(own) == *turned { [a, b, c] } else { [a, c, b] }
        };
        let paints =
            (!self.paints.is_empty()).then(|| places.iter().zip(&triangles).map(painted).collect());
        let paint = paints.map(|corners| self.textures.into_paint(corners));
        let topology = crc32fast::hash(bytemuck::cast_slice(&self.corners));
        Ok(Triangulated { vertices, triangles, sources, topology, paint })
    }
}

/// Triangulates a polygon, convex or not, by places among its corners. One that has no plane, such as a bow tie,
/// becomes a fan.
fn split(vertices: &[[f32; 3]], face: &[u32]) -> Vec<[u32; 3]> {
    // Starting at the second corner makes earcut split a quad between its second and fourth
    // corners. The shape of a non-planar quad depends on that choice.
    let (ring, count) = ([&face[1..], &face[..1]].concat(), face.len() as u32);
    let points: Vec<_> = ring.iter().map(|&at| vertices[at as usize].map(f64::from)).collect();
    let (mut flat, mut corners) = (Vec::new(), Vec::<u32>::new());
    if project3d_to_2d(&points, points.len(), &mut flat) {
        Earcut::new().earcut(flat, &[], &mut corners);
    }
    match corners.is_empty() {
        true => (2..count).map(|last| [0, last - 1, last]).collect(),
        false => corners.as_chunks().0.iter().map(|it| it.map(|at| (at + 1) % count)).collect(),
    }
}
