//! A body's mass and inertia, found by sampling its shape, so that shells and open meshes have them too.

use nalgebra::Matrix3;

use crate::scene::{Solid, Vec3};
use crate::sim::geometry::{grid_points, shell_distance};

const SAMPLES: usize = 40;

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
        let pitch = size / SAMPLES as f64;
        // How much of a sample lies under a surface. A shell is the difference of two of these.
        let width = pitch.min();
        let under = |distance: f64| (0.5 - distance / width).clamp(0.0, 1.0);

        let (mut volume, mut moment, mut spread) = (0.0, Vec3::zeros(), Matrix3::zeros());
        for point in grid_points(low, pitch, [SAMPLES; 3]) {
            let outer = geometry.distance(point);
            let share = match solid.hollow {
                Some(thickness) if thickness < width => {
                    under(outer + 0.5 * width) - under(outer + 0.5 * width + thickness)
                }
                _ => under(shell_distance(solid, outer)),
            };
            // The floor keeps a shape that every sample misses from having no mass at all.
            let part = share.max(1e-6) * pitch.product();
            volume += part;
            moment += part * point;
            spread += part * point * point.transpose();
        }
        let centre = moment / volume;
        spread -= volume * centre * centre.transpose();
        let inertia = Matrix3::identity() * spread.trace() - spread;
        Self { volume, centre, inertia, side_area: size.product() / size.min() }
    }

    /// The moment of inertia about a unit axis through the frame's origin.
    pub fn moment_about(&self, axis: Vec3) -> f64 {
        axis.dot(&(self.inertia * axis)) + self.volume * self.centre.cross(&axis).norm_squared()
    }
}
