//! The integrals of 1, x and x xᵀ over a mesh, which give a body's mass, centre and inertia.

use std::iter::Sum;
use std::ops::{Add, Mul};

use nalgebra::{Matrix3, Rotation3};

use super::triangle::narrow;
use super::vertices::{bounds, widen};
use super::winding::Winding;
use crate::scene::Vec3;

/// The number of rays along each side of the square grid that measures a volume.
const RAYS: usize = 320;

#[derive(Clone, Copy, Debug, Default)]
pub struct Moments {
    pub volume: f64,
    pub first: Vec3,
    pub second: Matrix3<f64>,
}

impl Moments {
    /// The moments of a volume with the given centre, and the given covariance about it.
    pub fn new(volume: f64, centre: Vec3, covariance: Matrix3<f64>) -> Self {
        Self {
            volume,
            first: volume * centre,
            second: volume * (covariance + centre * centre.transpose()),
        }
    }

    /// The moments of a triangle with a thickness of 1.
    pub fn of_triangle(corners @ [a, b, c]: [Vec3; 3]) -> Self {
        let centre = (a + b + c) / 3.0;
        let covariance: Matrix3<f64> =
            corners.iter().map(|at| (at - centre) * (at - centre).transpose()).sum();
        Self::new((b - a).cross(&(c - a)).norm() / 2.0, centre, covariance / 12.0)
    }

    /// The moments of the volume that the faces enclose. Casting rays measures a wall's thickness
    /// exactly, however thin it is, and counts overlapping parts only once.
    pub fn of_inside(vertices: &[[f32; 3]], faces: &[[u32; 3]]) -> Self {
        // The bounding box is scaled to a cube, and the rays are tilted so that no wall is parallel
        // to them.
        let (low, high) = bounds(vertices);
        let (middle, sides) =
            ((low + high) / 2.0, (high - low).sup(&Vec3::repeat(1e-9 * (high - low).max())));
        let tilt = Rotation3::new(Vec3::new(0.31, 0.73, 0.59)).into_inner();
        let from_rays = Matrix3::from_diagonal(&sides) * tilt * (3_f64.sqrt() / RAYS as f64);
        let (to_rays, half) = (from_rays.try_inverse().unwrap_or_default(), RAYS as f64 / 2.0);
        let corner = |&at| narrow((to_rays * (widen(at) - middle)).add_scalar(half));
        let winding = Winding::new(&Vec::from_iter(vertices.iter().map(corner)), faces, [RAYS; 2]);

        let (along, unit) = (from_rays.column(0), from_rays.determinant());
        let rays = (0..RAYS * RAYS).map(|ray| (ray % RAYS, ray / RAYS));
        let segments =
            rays.flat_map(|(y, z)| winding.inside_intervals(y, z).map(move |it| (it, y, z)));
        segments
            .map(|(stretch, y, z)| {
                let (start, length) =
                    (f64::from(stretch.start), f64::from(stretch.end - stretch.start));
                let centre = Vec3::new(start + length / 2.0, y as f64, z as f64).add_scalar(-half);
                let covariance = along * along.transpose() * length * length / 12.0;
                Self::new(length * unit, middle + from_rays * centre, covariance)
            })
            .sum()
    }
}

impl Add for Moments {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let (first, second) = (self.first + other.first, self.second + other.second);
        Self { volume: self.volume + other.volume, first, second }
    }
}

impl Mul<f64> for Moments {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self {
            volume: self.volume * factor,
            first: self.first * factor,
            second: self.second * factor,
        }
    }
}

impl Sum for Moments {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), Self::add)
    }
}
