//! Computes a body's volume, centre of mass and inertia.

use std::f64::consts::PI;

use nalgebra::Matrix3;

use super::mesh::{Detail, Mesh, Moments};
use super::{Geometry, Solid, Vec3};

/// A sheet's default thickness, as a fraction of its longest side.
const SHEET_THICKNESS: f64 = 0.01;
/// The number of samples along the longest side of a hollow mesh.
const SAMPLES: f64 = 48.0;

/// The mass properties for a density of 1, in the solid's own frame.
#[derive(Clone, Debug)]
pub struct MassProperties {
    pub volume: f64,
    pub centre: Vec3,
    /// The inertia tensor about the centre of mass.
    pub inertia: Matrix3<f64>,
    /// The area of the largest face of the bounding box.
    pub side_area: f64,
}

impl MassProperties {
    pub fn of(solid: &Solid) -> Self {
        let geometry = &solid.shape.geometry;
        let (low, high) = geometry.bounds();
        let size = (high - low).sup(&Vec3::repeat(1e-3 * (high - low).max()));
        let moments = match (geometry, solid.hollow) {
            (Geometry::Mesh(mesh), hollow) => of_mesh(mesh, hollow),
            (_, Some(thickness)) => inset(geometry, 0.0) + inset(geometry, thickness) * -1.0,
            (_, None) => inset(geometry, 0.0),
        };
        // A tiny minimum volume keeps a shape that encloses nothing from having zero mass.
        let minimum = Matrix3::from_diagonal(&size.component_mul(&size)) / 12.0;
        let minimum = Moments::new(1e-9 * size.product(), (low + high) / 2.0, minimum);
        let Moments { volume, first, second } =
            if moments.volume > minimum.volume { moments } else { minimum };
        let covariance = second - first * first.transpose() / volume;
        Self {
            volume,
            centre: solid.center_of_mass.unwrap_or(first / volume),
            inertia: Matrix3::identity() * covariance.trace() - covariance,
            side_area: size.product() / size.min(),
        }
    }

    /// The moment of inertia about a unit axis through a point.
    pub fn moment_about(&self, point: Vec3, axis: Vec3) -> f64 {
        axis.dot(&(self.inertia * axis))
            + self.volume * (self.centre - point).cross(&axis).norm_squared()
    }

    /// A body's mean density, from its mass if that is given.
    pub fn density_of(solid: &Solid) -> Option<f64> {
        solid.mass.map(|mass| mass / Self::of(solid).volume).or(solid.density)
    }

    pub fn sheet_thickness(mesh: &Mesh, hollow: Option<f64>) -> f64 {
        hollow.unwrap_or(SHEET_THICKNESS * (mesh.bounds.1 - mesh.bounds.0).max())
    }
}

/// The moments of a box, a sphere or a cylinder whose surface is moved inwards by `depth`.
fn inset(geometry: &Geometry, depth: f64) -> Moments {
    let half = geometry.bounds().1.map(|half| (half - depth).max(0.0));
    let (fill_fraction, variances) = match geometry {
        Geometry::Sphere { .. } => (PI / 6.0, Vec3::repeat(1.0 / 5.0)),
        Geometry::Cylinder { .. } => (PI / 4.0, Vec3::new(1.0 / 4.0, 1.0 / 3.0, 1.0 / 4.0)),
        _ => (1.0, Vec3::repeat(1.0 / 3.0)),
    };
    let covariance = Matrix3::from_diagonal(&half.component_mul(&half).component_mul(&variances));
    Moments::new(fill_fraction * 8.0 * half.product(), Vec3::zeros(), covariance)
}

fn of_mesh(mesh: &Mesh, hollow: Option<f64>) -> Moments {
    if hollow.is_none() && !mesh.has_sheets() {
        return mesh.moments();
    }
    let [closed, sheets] = mesh.faces(false);
    let surface = |face| Moments::of_triangle(mesh.corners(face));
    let sheets =
        sheets.iter().map(surface).sum::<Moments>() * MassProperties::sheet_thickness(mesh, hollow);
    let Some(thickness) = hollow.filter(|_| !closed.is_empty()) else {
        return sheets + mesh.moments();
    };

    let (field, (low, high)) = (mesh.field(Detail::ROUGH), mesh.bounds);
    if thickness < field.cell {
        let is_outer = |part: &Moments| field.distance(part.first / part.volume) > -field.cell;
        let shell = closed.iter().map(surface).filter(is_outer).sum::<Moments>() * thickness;
        return sheets + if shell.volume < mesh.moments().volume { shell } else { mesh.moments() };
    }
    let pitch = (high - low).max() / SAMPLES;
    let core = super::grid_points(
        low,
        Vec3::repeat(pitch),
        (high - low).map(|side| (side / pitch).ceil() as usize).into(),
    )
    .map(|point| {
        let share = (0.5 - (field.distance(point) + thickness) / pitch).clamp(0.0, 1.0);
        Moments::new(share * pitch.powi(3), point, Matrix3::zeros())
    });
    sheets + mesh.moments() + core.sum::<Moments>() * -1.0
}
