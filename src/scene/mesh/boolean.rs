//! Cuts one closed surface out of another, with the `manifold-rust` crate.

use anyhow::{Result, ensure};
use manifold_rust::manifold::Manifold;
use manifold_rust::types::{BooleanEngine, Error, MeshGL64};
use nalgebra::{Isometry3, Point3};

use super::vertices::widen;
use crate::scene::Vec3;

/// The limit for each mesh that is cut or cuts.
const MAX_TRIANGLES: usize = 200_000;
/// The flat faces round a sphere or a cylinder. They lose under 0.1 % of a circle's area.
const SEGMENTS: i32 = 96;

pub struct Volume(Manifold);

impl Volume {
    pub fn cuboid(half_size: Vec3) -> Self {
        let [x, y, z] = (2.0 * half_size).into();
        Self(Manifold::cube(manifold_rust::linalg::Vec3::new(x, y, z), true))
    }

    pub fn sphere(radius: f64) -> Self {
        Self(Manifold::sphere(radius, SEGMENTS))
    }

    /// Along y.
    pub fn cylinder(radius: f64, half_height: f64) -> Self {
        let along_z =
            Manifold::cylinder_centered(2.0 * half_height, radius, radius, SEGMENTS, true);
        Self(along_z.rotate(90.0, 0.0, 0.0))
    }

    pub fn mesh(vertices: &[[f32; 3]], triangles: &[[u32; 3]]) -> Result<Self> {
        ensure!(
            triangles.len() <= MAX_TRIANGLES,
            "a mesh has more than the limit of {MAX_TRIANGLES} triangles"
        );
        Self::of_faces(vertices.iter().copied().map(widen), triangles)
    }

    fn of_faces(vertices: impl Iterator<Item = Vec3>, triangles: &[[u32; 3]]) -> Result<Self> {
        let volume = Manifold::from_mesh_gl64_robust(&MeshGL64 {
            num_prop: 3,
            vert_properties: vertices.flat_map(<[f64; 3]>::from).collect(),
            tri_verts: triangles.as_flattened().iter().map(|&it| it.into()).collect(),
            ..Default::default()
        });
        ensure!(volume.status() == Error::NoError, "a mesh has holes, and must be closed");
        Ok(Self(volume))
    }

    /// What is left without `other`, which has this pose in its frame.
    ///
    /// Faces that are meant to be flush differ by a rounding, which would leave a skin over the cut. So `other`
    /// grows by a millionth.
    pub fn without(&self, other: &Self, pose: Isometry3<f64>) -> Result<Self> {
        let (vertices, triangles) = other.faces();
        let middle = vertices.iter().sum::<Vec3>() / vertices.len() as f64;
        let grown =
            vertices.iter().map(|at| (pose * Point3::from(at + 1e-6 * (at - middle))).coords);
        let rest = self
            .0
            .difference_with_engine(&Self::of_faces(grown, &triangles)?.0, BooleanEngine::Auto);
        ensure!(!rest.is_empty(), "nothing is left");
        Ok(Self(rest))
    }

    pub fn faces(&self) -> (Vec<Vec3>, Vec<[u32; 3]>) {
        let mesh = self.0.get_mesh_gl64(-1);
        let vertices = mesh
            .vert_properties
            .chunks(mesh.num_prop as usize)
            .map(|it| Vec3::from_column_slice(&it[..3]));
        (
            vertices.collect(),
            mesh.tri_verts.as_chunks().0.iter().map(|it| it.map(|at| at as u32)).collect(),
        )
    }
}
