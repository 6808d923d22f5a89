//! What a mesh covers when it is seen along a direction, and how far its surface reaches that way.

use nalgebra::Vector2;

use crate::scene::Vec3;

/// The samples along the longer side.
const SAMPLES: f64 = 256.0;

/// A depth buffer across y, which is the direction.
pub struct Silhouette {
    /// The x and z of the first sample's lowest corner, and the distance between samples.
    corner: Vector2<f64>,
    pitch: f64,
    columns: usize,
    /// The greatest y of the surface at each sample.
    fronts: Vec<Option<f64>>,
}

impl Silhouette {
    /// Its samples are at most `coarsest` apart, up to a limit on their number.
    pub fn of(vertices: &[Vec3], triangles: &[[u32; 3]], coarsest: f64) -> Self {
        let flat = || vertices.iter().map(Vec3::xz);
        let corner = flat().fold(Vector2::repeat(f64::MAX), |low, it| low.inf(&it));
        let size = flat().fold(corner, |high, it| high.sup(&it)) - corner;
        let pitch =
            size.max().max(1e-12) / (size.max() / coarsest).clamp(SAMPLES, 8.0 * SAMPLES).ceil();
        let [columns, rows] = size.map(|side| (side / pitch) as usize + 1).into();
        let mut fronts = vec![None; columns * rows];
        for triangle in triangles {
            let corners = triangle.map(|index| vertices[index as usize]);
            let [a, b, c] = corners.map(|it| ((it.xz() - corner) / pitch).add_scalar(-0.5));
            let (low, high, area) = (a.inf(&b).inf(&c), a.sup(&b).sup(&c), (b - a).perp(&(c - a)));
            let span = |axis: usize, count: usize| {
                low[axis].ceil() as usize..count.min((high[axis] + 1.0) as usize)
            };
            for (column, row) in
                span(1, rows).flat_map(|row| span(0, columns).map(move |column| (column, row)))
            {
                let at = Vector2::new(column as f64, row as f64);
                let weights = Vec3::from(
                    [[b, c], [c, a], [a, b]].map(|[p, q]| (p - at).perp(&(q - at)) / area),
                );
                if weights.iter().all(|weight| (-1e-9..=1.0 + 1e-9).contains(weight)) {
                    let y = weights.dot(&Vec3::from(corners.map(|it| it.y)));
                    let front: &mut Option<f64> = &mut fronts[row * columns + column];
                    *front = Some(front.map_or(y, |it| it.max(y)));
                }
            }
        }
        Self { corner, pitch, columns, fronts }
    }

    pub fn area(&self) -> f64 {
        self.fronts.iter().flatten().count() as f64 * self.pitch * self.pitch
    }

    /// The covered samples, each on the front of the surface.
    pub fn points(&self) -> impl Iterator<Item = Vec3> {
        self.fronts.iter().enumerate().filter_map(|(index, front)| {
            let sample = Vector2::new(index % self.columns, index / self.columns).cast::<f64>();
            let at = self.corner + sample.add_scalar(0.5) * self.pitch;
            Some(Vec3::new(at.x, (*front)?, at.y))
        })
    }
}
