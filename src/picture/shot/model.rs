//! A shape's triangles as they are exported, and the places of their corners in a texture.

use std::collections::HashMap;
use std::f32::consts::PI;

use nalgebra::{Vector2, Vector3};

use crate::picture::world::layout::TILES_PER_DIAGONAL;
use crate::picture::world::{Drawable, Role, Tank, shade, triangulate};
use crate::scene::Geometry;

/// The longest side of a texture.
const MOST_TEXELS: f32 = 2048.0;
const TEXELS_PER_TILE: f32 = 32.0;
/// The texels that are left around each part of a texture.
const MARGIN: f32 = 2.0;
/// Half of a distant texture's width lies within this many of the tank's diagonals.
const NEAR: f32 = 0.8;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Model {
    pub vertices: Vec<[f32; 3]>,
    /// Anticlockwise from outside.
    pub triangles: Vec<[u32; 3]>,
    /// One for each corner of each triangle.
    pub normals: Vec<[f32; 3]>,
    /// Likewise, from a texture's bottom left. It is empty if there is no texture.
    pub uvs: Vec<[f32; 2]>,
}

impl Model {
    /// Every exported solid's triangles come from here.
    pub fn of(drawable: &Drawable) -> Self {
        let (vertices, triangles) = triangulate(&drawable.geometry);
        if let Geometry::Mesh(mesh) = &drawable.geometry {
            let corners = shade(mesh, &triangles, drawable.role == Role::Land);
            let normals = corners.iter().map(|&[_, [x, y, z, _]]| [x, y, z]).collect();
            return Self { vertices, triangles, normals, uvs: Vec::new() };
        }
        let mut model = Self::welded(&vertices, &triangles, drawable.geometry.bounds().1.cast());
        let normals = model.corners().flat_map(|corners| {
            let flat = face_normal(corners);
            corners.map(|point| match drawable.geometry {
                Geometry::Sphere { .. } => point.normalize(),
                Geometry::Cylinder { .. } if flat.y.abs() < 0.5 => {
                    Vector3::new(point.x, 0.0, point.z).normalize()
                }
                _ => flat,
            })
        });
        model.normals = normals.map(Into::into).collect();
        model
    }

    /// One moment of a mesh that changes its shape, with the texture of `start`. If its triangles are others,
    /// it has one colour of that.
    pub fn posed(drawable: &Drawable, start: &Self) -> Self {
        let own = Self::of(drawable);
        let uvs = match start.uvs.first() {
            Some(&first) if own.triangles != start.triangles => vec![first; own.normals.len()],
            _ => start.uvs.clone(),
        };
        Self { uvs, ..own }
    }

    /// Joins the separate triangles of a box, a sphere or a cylinder into a closed surface.
    fn welded(points: &[[f32; 3]], triangles: &[[u32; 3]], half_size: Vector3<f32>) -> Self {
        let (mut vertices, mut known) = (Vec::new(), HashMap::new());
        let mut index_of = |point: [f32; 3]| {
            let key =
                Vector3::from(point).component_div(&half_size).map(|it| (it * 1e4).round() as i32);
            *known.entry(key).or_insert_with(|| {
                vertices.push(point);
                vertices.len() as u32 - 1
            })
        };
        let triangles = triangles.iter().map(|it| it.map(|at| index_of(points[at as usize])));
        let triangles = triangles.filter(|[a, b, c]| a != b && b != c && c != a).collect();
        Self { vertices, triangles, normals: Vec::new(), uvs: Vec::new() }
    }

    /// Level ground around the tank, whose squares grow with the distance as the texels of `map_from_above` do.
    pub fn ground(tank: &Tank, reach: f64) -> Self {
        const SQUARES: u32 = 48;
        let (middle, diagonal) = (tank.size.cast::<f32>() / 2.0, tank.diagonal as f32);
        let widest = (reach as f32 / NEAR).atan();
        let line = |at| NEAR * diagonal * (widest * (2.0 * at as f32 / SQUARES as f32 - 1.0)).tan();
        let vertices = (0..=SQUARES).flat_map(|z| {
            (0..=SQUARES).map(move |x| [middle.x + line(x), 0.0, middle.z + line(z)])
        });
        let triangles = Vec::from_iter(squares(SQUARES + 1).flatten());
        let normals = vec![[0.0, 1.0, 0.0]; 3 * triangles.len()];
        Self { vertices: vertices.collect(), triangles, normals, uvs: Vec::new() }
    }

    /// The positions of each triangle's corners.
    pub fn corners(&self) -> impl Iterator<Item = [Vector3<f32>; 3]> {
        self.triangles.iter().map(|it| it.map(|at| self.vertices[at as usize].into()))
    }

    /// Lays it out in a texture that is finest at the tank's `middle`, and returns that texture's size.
    pub fn map_from_above(&mut self, middle: Vector3<f64>, diagonal: f64) -> [u32; 2] {
        let (middle, near) = (middle.cast::<f32>(), NEAR * diagonal as f32);
        let uv =
            |point: Vector3<f32>| (point - middle).xz().map(|it| 0.5 + (it / near).atan() / PI);
        self.uvs = self.corners().flatten().map(|point| uv(point).into()).collect();
        [MOST_TEXELS as u32; 2]
    }

    /// Lays it out as three views, one along each axis, and returns the texture's size. A triangle is in the
    /// view that sees most of it, or on terrain in that from above.
    pub fn map_from_three_sides(&mut self, diagonal: f64, is_terrain: bool) -> [u32; 2] {
        let [low, high] =
            <[_; 2]>::from(crate::scene::bounds(&self.vertices)).map(|it| it.cast::<f32>());
        let extent = high - low;
        let sheet = Vector2::new(extent.x.max(extent.z), 2.0 * extent.y + extent.z);
        let scale =
            (TEXELS_PER_TILE * TILES_PER_DIAGONAL / diagonal as f32).min(MOST_TEXELS / sheet.max());
        let size = (scale * sheet + Vector2::new(2.0, 6.0) * MARGIN).map(f32::ceil);
        let preference = Vector3::new(1.0, if is_terrain { 20.0 } else { 1.0 }, 1.0);
        let uvs = self.corners().flat_map(|corners| {
            let axis = face_normal(corners).component_mul(&preference).iamax();
            let below = [0.0, extent.y, extent.y + extent.z][axis];
            let start = Vector2::new(MARGIN, scale * below + (2 * axis + 1) as f32 * MARGIN);
            corners.map(|point| {
                let seen = [(point - low).zy(), (point - low).xz(), (point - low).xy()][axis];
                (start + scale * seen).component_div(&size).into()
            })
        });
        self.uvs = uvs.collect();
        size.map(|side| side as u32).into()
    }
}

/// The two triangles of each square of a grid with so many vertices along x and along z. They face up.
pub fn squares(side: u32) -> impl Iterator<Item = [[u32; 3]; 2]> {
    let firsts = (0..side * (side - 1)).filter(move |first| first % side != side - 1);
    firsts.map(move |at| [[at, at + side, at + 1], [at + 1, at + side, at + side + 1]])
}

pub fn face_normal([a, b, c]: [Vector3<f32>; 3]) -> Vector3<f32> {
    (b - a).cross(&(c - a)).try_normalize(0.0).unwrap_or_else(Vector3::y)
}
