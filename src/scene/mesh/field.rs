//! A mesh as a grid of signed distances.

use super::Mesh;
use crate::scene::Vec3;

/// Signed distances, negative inside, at `origin + cell · (i, j, k)`, with i running fastest.
#[derive(Debug)]
pub struct DistanceField {
    pub origin: Vec3,
    pub cell: f64,
    pub size: [usize; 3],
    pub values: Vec<f32>,
}

impl DistanceField {
    pub(super) fn of(_mesh: &Mesh) -> Self {
        unimplemented!("meshes")
    }

    pub fn distance(&self, _point: Vec3) -> f64 {
        unimplemented!("meshes")
    }
}
