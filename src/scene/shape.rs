//! The shapes that fluids, solids and drains take.

use std::sync::Arc;

use nalgebra::{Isometry3, Vector2, Vector3};

pub type Vec3 = Vector3<f64>;

#[derive(Clone, Debug, PartialEq)]
pub struct Shape {
    pub geometry: Geometry,
    /// From the geometry's own frame to the tank's.
    pub pose: Isometry3<f64>,
}

/// A shape in its own frame, at its final scale.
#[derive(Clone, Debug, PartialEq)]
pub enum Geometry {
    Box {
        half_size: Vec3,
    },
    Sphere {
        radius: f64,
    },
    /// Along y.
    Cylinder {
        radius: f64,
        half_height: f64,
    },
    Mesh(Arc<Mesh>),
}

#[derive(Debug, PartialEq)]
pub struct Mesh {
    pub vertices: Vec<[f32; 3]>,
    pub triangles: Vec<[u32; 3]>,
}

/// Signed distances, negative inside, at `origin + cell · (i, j, k)`, with i running fastest.
#[derive(Debug)]
pub struct DistanceField {
    pub origin: Vec3,
    pub cell: f64,
    pub size: [usize; 3],
    pub values: Vec<f32>,
}

impl Mesh {
    pub fn field(&self) -> &DistanceField {
        unimplemented!("meshes")
    }
}

impl Geometry {
    /// The signed distance to the surface, negative inside.
    pub fn distance(&self, point: Vec3) -> f64 {
        match self {
            Self::Box { half_size } => {
                let beyond = point.abs() - half_size;
                beyond.sup(&Vec3::zeros()).norm() + beyond.max().min(0.0)
            }
            Self::Sphere { radius } => point.norm() - radius,
            Self::Cylinder { radius, half_height } => {
                let beyond = Vector2::new(point.xz().norm() - radius, point.y.abs() - half_height);
                beyond.sup(&Vector2::zeros()).norm() + beyond.max().min(0.0)
            }
            Self::Mesh(_) => unimplemented!("meshes"),
        }
    }

    /// The lowest and highest corner of the box around it.
    pub fn bounds(&self) -> (Vec3, Vec3) {
        let half_size = match self {
            Self::Box { half_size } => *half_size,
            Self::Sphere { radius } => Vec3::repeat(*radius),
            Self::Cylinder { radius, half_height } => Vec3::new(*radius, *half_height, *radius),
            Self::Mesh(_) => unimplemented!("meshes"),
        };
        (-half_size, half_size)
    }
}
