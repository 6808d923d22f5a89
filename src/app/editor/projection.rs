//! Converts between positions in the tank's frame and points in the window.

use egui::Pos2;
use nalgebra::{Isometry3, Point3, Vector2};

use super::outline::Line;
use crate::picture::View;
use crate::scene::Vec3;

#[derive(Clone, Copy)]
pub struct Projection {
    pub view: View,
    /// From the tank's frame to the world's.
    pub tank: Isometry3<f64>,
    pub pixels_per_point: f32,
}

impl Projection {
    fn depth(&self, point: Vec3) -> f64 {
        self.view.depth((self.tank * Point3::from(point)).coords)
    }

    /// Nothing nearer than this is shown.
    fn near(&self) -> f64 {
        1e-3 * self.view.orbit.distance()
    }

    pub fn pixel(&self, position: Pos2) -> Vector2<f64> {
        Vector2::new(position.x, position.y).cast::<f64>() * f64::from(self.pixels_per_point)
    }

    pub fn position(&self, point: Vec3) -> Option<Pos2> {
        let pixel = self.view.pixel((self.tank * Point3::from(point)).coords).cast::<f32>();
        (self.depth(point) > 0.5 * self.near())
            .then(|| Pos2::new(pixel.x, pixel.y) / self.pixels_per_point)
    }

    /// Projects the part of a line that is in front of the camera.
    pub fn line(&self, [from, to]: Line) -> Option<[Pos2; 2]> {
        let ahead = |end: Vec3, other: Vec3| {
            let (own, others) = (self.depth(end), self.depth(other));
            match (own < self.near(), others < self.near()) {
                (false, _) => self.position(end),
                (true, false) => {
                    self.position(end.lerp(&other, (self.near() - own) / (others - own)))
                }
                (true, true) => None,
            }
        };
        Some([ahead(from, to)?, ahead(to, from)?])
    }

    /// The origin and unit direction of the ray through a position in the window.
    pub fn ray(&self, position: Pos2) -> (Vec3, Vec3) {
        let [origin, further] = [0.0, 1.0].map(|depth| self.at_depth(position, depth));
        (origin, (further - origin).normalize())
    }

    /// Where the ray through `position` meets the plane through `point` that faces the camera.
    pub fn beside(&self, position: Pos2, point: Vec3) -> Vec3 {
        self.at_depth(position, self.depth(point))
    }

    /// The length in metres of one point of the window, at this place in the tank.
    pub fn scale_at(&self, point: Vec3) -> f64 {
        (self.beside(Pos2::new(1.0, 0.0), point) - self.beside(Pos2::ZERO, point)).norm()
    }

    fn at_depth(&self, position: Pos2, depth: f64) -> Vec3 {
        let point = self.view.point(self.pixel(position), depth);
        self.tank.inverse_transform_point(&point.into()).coords
    }
}

/// The distance from a position to the nearest of the lines.
pub fn distance(position: Pos2, lines: impl IntoIterator<Item = [Pos2; 2]>) -> f32 {
    let to_line = |[from, to]: [Pos2; 2]| {
        let share = (position - from).dot(to - from) / from.distance_sq(to).max(1e-6);
        position.distance(from.lerp(to, share.clamp(0.0, 1.0)))
    };
    lines.into_iter().map(to_line).fold(f32::INFINITY, f32::min)
}
