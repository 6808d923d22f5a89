//! Distances to shapes and solids on the host, and points to sample them at.

use crate::scene::{Shape, Solid, Vec3};

/// The signed distance to a solid in its first pose.
pub fn solid_distance(solid: &Solid, point: Vec3) -> f64 {
    shell_distance(solid, shape_distance(&solid.shape, point))
}

/// The distance to what is left of a solid, given that to its outer surface.
pub fn shell_distance(solid: &Solid, outer: f64) -> f64 {
    solid.hollow.map_or(outer, |thickness| outer.max(-outer - thickness))
}

pub fn shape_distance(shape: &Shape, point: Vec3) -> f64 {
    shape.geometry.distance(shape.pose.inverse_transform_point(&point.into()).coords)
}

/// The middles of a grid of cells over a box, with x running fastest.
pub fn grid_points(first: Vec3, pitch: Vec3, counts: [usize; 3]) -> impl Iterator<Item = Vec3> {
    let [nx, ny, nz] = counts;
    (0..nz)
        .flat_map(move |z| (0..ny).flat_map(move |y| (0..nx).map(move |x| [x, y, z])))
        .map(move |index| first + Vec3::from(index.map(|n| n as f64 + 0.5)).component_mul(&pitch))
}
