//! One pose of a mesh that changes its shape: its distance field, and a grid of how its surface moves there.

use std::sync::Arc;

use rapier3d::parry::query::PointQueryWithLocation;
use rapier3d::parry::shape::TriMesh;
use rayon::prelude::*;

use crate::launch::Float4;
use crate::scene::{DistanceField, Mesh, PlacedFrame, Playing, Vec3, grid_points};
use crate::sim::rapier::vector;

/// The furthest that a vertex goes from one key pose to the next, in spacings, until a frame has `MAX_KEYS`.
const KEY_TRAVEL: f64 = 2.0;
const MAX_KEYS: usize = 16;
/// The side of a cell of the grid of motions, in cells of the distance field, until it has `MAX_MOTIONS`.
const MOTION_PITCH: f64 = 2.0;
const MAX_MOTIONS: f64 = 2e6;
/// That grid is zero further from the surface than this, in spacings.
const MOTION_REACH: f64 = 6.0;

/// A frame of the animation, which has one key pose or more.
pub struct Frame {
    pub index: usize,
    placed: PlacedFrame,
    /// The longest path of a vertex, in spacings.
    pub travel: f64,
}

impl Frame {
    pub fn new(playing: Playing, index: usize, spacing: f64) -> Self {
        let placed = playing.frame(index);
        let longest =
            placed.paths.iter().map(|[start, end]| (end - start).norm()).fold(0.0, f64::max);
        Self { index, placed, travel: longest / spacing }
    }

    pub fn key_count(&self) -> usize {
        ((self.travel / KEY_TRAVEL).ceil() as usize).clamp(1, MAX_KEYS)
    }

    /// The number of the key pose that is nearest to a share of the frame.
    pub fn key_near(&self, share: f64) -> usize {
        ((share * self.key_count() as f64) as usize).min(self.key_count() - 1)
    }

    pub fn share_of_key(&self, number: usize) -> f64 {
        (number as f64 + 0.5) / self.key_count() as f64
    }
}

pub struct KeyPose {
    /// Its frame, and its number in that.
    pub place: [usize; 2],
    pub mesh: Arc<Mesh>,
    pub field: DistanceField,
    /// How far the nearest point of the surface would go in a whole frame, in spacings, with x running fastest.
    pub motions: Vec<Float4>,
    pub nodes: [usize; 3],
    pub pitch: f64,
}

impl KeyPose {
    pub fn new(playing: Playing, frame: &Frame, number: usize, spacing: f64) -> Self {
        let mesh = playing.posed(&frame.placed, frame.share_of_key(number));
        let field = mesh.quick_field(spacing);
        // The grid covers the field's margin too.
        let size = mesh.bounds.0 + mesh.bounds.1 - 2.0 * field.origin;
        let pitch = (MOTION_PITCH * field.cell).max((size.product() / MAX_MOTIONS).cbrt());
        let nodes: [usize; 3] = size.map(|side| (side / pitch).ceil() as usize + 1).into();
        let surface = TriMesh::new(
            mesh.vertices.iter().map(|&at| at.into()).collect(),
            mesh.triangles.clone(),
        )
        .ok();
        let motion = |&point: &Vec3| {
            let surface =
                surface.as_ref().filter(|_| field.distance(point) < MOTION_REACH * spacing)?;
            let (_, (face, place)) =
                surface.project_local_point_and_get_location(vector(point), false);
            let corners =
                mesh.triangles[face as usize].into_iter().zip(place.barycentric_coordinates()?);
            let path = |(corner, weight): (u32, f32)| {
                let [start, end] = frame.placed.paths[corner as usize];
                (end - start) * f64::from(weight) / spacing
            };
            Some(corners.map(path).sum::<Vec3>()).filter(|it| it.sum().is_finite())
        };
        let points = Vec::from_iter(grid_points(
            field.origin.add_scalar(-pitch / 2.0),
            Vec3::repeat(pitch),
            nodes,
        ));
        let motions =
            points.par_iter().map(|point| motion(point).unwrap_or_default().into()).collect();
        Self { place: [frame.index, number], mesh, field, motions, nodes, pitch }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.field.values[..])
            + size_of_val(&self.motions[..])
            + size_of_val(&self.mesh.vertices[..])
            + size_of_val(&self.mesh.triangles[..])
    }
}
