//! A body's volume, centre and inertia.

use std::f64::consts::PI;

use nalgebra::Matrix3;

use super::mesh::{Detail, Mesh, Moments};
use super::{Geometry, Solid, Vec3};

/// A sheet's thickness against its longest side, if the scene gives none.
const SHEET_THICKNESS: f64 = 0.01;
/// Along the longest side of a hollow mesh.
const SAMPLES: f64 = 48.0;

/// For a density of 1, in the solid's own frame.
#[derive(Clone, Debug)]
pub struct MassProperties {
    pub volume: f64,
    pub centre: Vec3,
    /// About the centre.
    pub inertia: Matrix3<f64>,
    /// The largest side of the box around it.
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
        // A speck keeps a shape that encloses nothing from having no mass at all.
        let speck = Matrix3::from_diagonal(&size.component_mul(&size)) / 12.0;
        let speck = Moments::new(1e-9 * size.product(), (low + high) / 2.0, speck);
        let Moments { volume, first, second } =
            if moments.volume > speck.volume { moments } else { speck };
        let spread = second - first * first.transpose() / volume;
        Self {
            volume,
            centre: solid.center_of_mass.unwrap_or(first / volume),
            inertia: Matrix3::identity() * spread.trace() - spread,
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

/// Of a box, a sphere or a cylinder, with its surface moved in by `depth`.
fn inset(geometry: &Geometry, depth: f64) -> Moments {
    let half = geometry.bounds().1.map(|half| (half - depth).max(0.0));
    let (fullness, variances) = match geometry {
        Geometry::Sphere { .. } => (PI / 6.0, Vec3::repeat(1.0 / 5.0)),
        Geometry::Cylinder { .. } => (PI / 4.0, Vec3::new(1.0 / 4.0, 1.0 / 3.0, 1.0 / 4.0)),
        _ => (1.0, Vec3::repeat(1.0 / 3.0)),
    };
    let spread = Matrix3::from_diagonal(&half.component_mul(&half).component_mul(&variances));
    Moments::new(fullness * 8.0 * half.product(), Vec3::zeros(), spread)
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
