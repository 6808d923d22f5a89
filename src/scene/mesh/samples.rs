//! Points over a concave body's surface, which are tested against another's distance field.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rapier3d::math::Vector;
use rapier3d::prelude::TriMesh;

use super::field::DistanceField;

/// In the field's cells: the distance between points along an edge, and the side of a patch.
const STEP: f32 = 2.0;
const PATCH: f32 = 12.0;
/// A body must be this many cells thick on average, or its field would have no inside to push out of.
const LEAST_THICKNESS: f64 = 4.0;

#[derive(Debug)]
pub struct SampledSurface {
    pub field: Arc<DistanceField>,
    pub patches: Vec<Patch>,
}

/// Points that lie close together, in a sphere.
#[derive(Debug)]
pub struct Patch {
    pub centre: Vector,
    pub radius: f32,
    pub points: Vec<Vector>,
}

impl SampledSurface {
    /// It has the vertices and points along the edges. A face can only be touched by another's vertex or
    /// edge, so it needs none. `None` if the body is too thin.
    pub fn of(mesh: &TriMesh, field: Arc<DistanceField>, mean_thickness: f64) -> Option<Self> {
        if mean_thickness < LEAST_THICKNESS * field.cell {
            return None;
        }
        let (vertices, cell) = (mesh.vertices(), field.cell as f32);
        let edges = mesh.indices().iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
        let edges = BTreeSet::from_iter(edges.map(|[a, b]| [a.min(b), a.max(b)]));
        let along = edges.into_iter().flat_map(|ends| {
            let [from, to] = ends.map(|index| vertices[index as usize]);
            let pieces = (from.distance(to) / (STEP * cell)).ceil() as u32;
            (1..pieces).map(move |piece| from.lerp(to, piece as f32 / pieces as f32))
        });
        let mut patches = BTreeMap::<_, Vec<_>>::new();
        for point in vertices.iter().copied().chain(along) {
            let place = (point / (PATCH * cell)).floor().as_ivec3().to_array();
            patches.entry(place).or_default().push(point);
        }
        Some(Self { field, patches: patches.into_values().map(Patch::around).collect() })
    }
}

impl Patch {
    fn around(points: Vec<Vector>) -> Self {
        let centre = points.iter().sum::<Vector>() / points.len() as f32;
        let radius = points.iter().map(|point| point.distance(centre)).fold(0.0, f32::max);
        Self { centre, radius, points }
    }
}
