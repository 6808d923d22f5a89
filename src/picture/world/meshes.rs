//! Triangles for each shape, with normals.

use std::collections::HashMap;
use std::f32::consts::{PI, TAU};

use nalgebra::Vector3;
use rayon::prelude::*;

use crate::scene::{Geometry, Mesh};

type Vec3 = Vector3<f32>;

/// A position and a normal.
pub type Corner = [[f32; 4]; 2];

fn corner(position: Vec3, normal: Vec3) -> Corner {
    [position.push(1.0).into(), normal.push(0.0).into()]
}

/// A patch of `columns` by `rows` quads, from a function on the unit square.
fn patch(columns: usize, rows: usize, at: impl Fn(f32, f32) -> Corner) -> Vec<Corner> {
    let quad = [(0, 0), (1, 0), (1, 1), (0, 0), (1, 1), (0, 1)];
    let nodes = (0..columns * rows)
        .flat_map(|cell| quad.map(|(u, v)| (cell % columns + u, cell / columns + v)));
    nodes.map(|(u, v)| at(u as f32 / columns as f32, v as f32 / rows as f32)).collect()
}

/// From −1 to 1 on each axis, as are the sphere and the cylinder.
pub fn cube() -> Vec<Corner> {
    let face = |side: usize| {
        let axis = |offset: usize| Vec3::ith((side / 2 + offset) % 3, 1.0);
        let normal = axis(0) * if side.is_multiple_of(2) { -1.0 } else { 1.0 };
        patch(1, 1, |u, v| {
            corner(normal + axis(1) * (2.0 * u - 1.0) + axis(2) * (2.0 * v - 1.0), normal)
        })
    };
    (0..6).flat_map(face).collect()
}

fn around(turns: f32) -> Vec3 {
    let (sin, cos) = (TAU * turns.fract()).sin_cos();
    Vec3::new(cos, 0.0, sin)
}

pub fn sphere() -> Vec<Corner> {
    patch(48, 24, |u, v| {
        let point = around(u) * (PI * v).sin() + Vec3::y() * (PI * v).cos();
        corner(point, point)
    })
}

pub fn cylinder() -> Vec<Corner> {
    let side = patch(48, 1, |u, v| corner(around(u) + Vec3::y() * (2.0 * v - 1.0), around(u)));
    let cap = |normal: Vec3| patch(48, 1, |u, v| corner(around(u) * v + normal, normal));
    [side, cap(Vec3::y()), cap(-Vec3::y())].concat()
}

/// Vertices, and triangles that go anticlockwise from outside.
pub fn triangulate(geometry: &Geometry) -> (Vec<[f32; 3]>, Vec<[u32; 3]>) {
    let corners = match geometry {
        Geometry::Box { .. } => cube(),
        Geometry::Sphere { .. } => sphere(),
        Geometry::Cylinder { .. } => cylinder(),
        Geometry::Mesh(mesh) => return (mesh.vertices.clone(), mesh.triangles.clone()),
    };
    let half_size = geometry.bounds().1.cast::<f32>();
    let points =
        corners.iter().map(|[[x, y, z, _], _]| Vec3::new(*x, *y, *z).component_mul(&half_size));
    let points = Vec::from_iter(points);
    // These shapes are convex, and lie around their origins.
    let triangles = points.as_chunks().0.iter().zip((0..).step_by(3)).map(|([a, b, c], first)| {
        if a.dot(&b.cross(c)) < 0.0 {
            [first, first + 2, first + 1]
        } else {
            [first, first + 1, first + 2]
        }
    });
    (points.iter().map(|&point| point.into()).collect(), triangles.collect())
}

/// Faces that meet at a shallow angle are shaded as one curved surface, and creases stay sharp.
pub fn shade(mesh: &Mesh, triangles: &[[u32; 3]], is_land: bool) -> Vec<Corner> {
    // Terrain is smoothed across sharper angles, since a height grid makes a cliff jagged.
    let crease_cosine = if mesh.is_terrain() || is_land { 0.3 } else { 0.8 };
    // Simplified terrain has upright slivers, which would show as creases.
    let has_creases = !mesh.is_terrain() || triangles.len() == mesh.triangles.len();
    // Keeps a vertex that thousands of faces share from taking quadratic time.
    const MOST_FACES: usize = 64;
    let points =
        |triangle: &[u32; 3]| triangle.map(|index| Vec3::from(mesh.vertices[index as usize]));
    let normal =
        |[a, b, c]: [Vec3; 3]| (b - a).cross(&(c - a)).try_normalize(0.0).unwrap_or_else(Vec3::y);
    // Vertices are merged by position, since a file may repeat a vertex for each of its faces.
    let mut first_at = HashMap::with_capacity(mesh.vertices.len());
    let first =
        |(index, at): (usize, &[f32; 3])| *first_at.entry(at.map(f32::to_bits)).or_insert(index);
    let firsts = Vec::from_iter(mesh.vertices.iter().enumerate().map(first));

    let mut faces_at = vec![Vec::new(); firsts.len()];
    for triangle in triangles {
        let (points, normal) = (points(triangle), normal(points(triangle)));
        for (index, &point) in points.iter().enumerate() {
            let angle = (points[(index + 1) % 3] - point).angle(&(points[(index + 2) % 3] - point));
            faces_at[firsts[triangle[index] as usize]].push(normal * angle);
        }
    }
    let shaded = |triangle: &[u32; 3]| {
        let own = normal(points(triangle));
        triangle.map(|index| {
            let faces = faces_at[firsts[index as usize]].iter().take(MOST_FACES);
            let alike =
                faces.clone().filter(|face| face.dot(&own).abs() > crease_cosine * face.norm());
            let alike = alike.map(|face| face * face.dot(&own).signum());
            let sum: Vec3 = if has_creases { alike.sum() } else { faces.sum() };
            corner(mesh.vertices[index as usize].into(), sum.try_normalize(0.0).unwrap_or(own))
        })
    };
    triangles.par_iter().map(shaded).collect::<Vec<_>>().into_flattened()
}
