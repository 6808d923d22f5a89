//! Builds a mesh's collision shape, for contacts between solids.

use std::collections::HashMap;

use rapier3d::math::Vector as Point;
use rapier3d::parry::transformation::try_convex_hull;
use rapier3d::prelude::SharedShape;

use super::orientation;
use super::remesh::simplify;

/// A body's contacts are found in every step, at a cost that grows with its triangles.
const MAX_BODY_TRIANGLES: usize = 3000;
/// A body that fills this fraction of its convex hull collides as the hull, which is faster and has
/// an inside.
const CONVEX: f64 = 0.98;

pub fn exact(vertices: &[[f32; 3]], faces: &[[u32; 3]]) -> Option<SharedShape> {
    SharedShape::trimesh(vertices.iter().copied().map(Point::from).collect(), faces.to_vec()).ok()
}

/// A simplified collision shape. `area` is the faces' surface area, and `volume` what they enclose.
pub fn for_body(
    vertices: &[[f32; 3]],
    faces: &[[u32; 3]],
    area: f64,
    volume: f64,
) -> Option<SharedShape> {
    let mut faces = simplify(vertices, faces, area, MAX_BODY_TRIANGLES);
    let (mut kept, mut numbers) = (Vec::new(), HashMap::new());
    for corner in faces.as_flattened_mut() {
        *corner = *numbers.entry(*corner).or_insert_with(|| {
            kept.push(vertices[*corner as usize]);
            kept.len() as u32 - 1
        });
    }

    let points = Vec::from_iter(kept.iter().copied().map(Point::from));
    let hull =
        (volume > 0.0 && faces.len() <= MAX_BODY_TRIANGLES).then(|| try_convex_hull(&points).ok());
    let convex = hull.flatten().filter(|(points, faces)| {
        let points = Vec::from_iter(points.iter().map(Point::to_array));
        volume > CONVEX * orientation::volume(&points, faces.iter().copied()).abs()
    });
    convex
        .and_then(|(points, faces)| SharedShape::convex_mesh(points, &faces))
        .or_else(|| exact(&kept, &faces))
}
