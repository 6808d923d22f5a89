//! Places beyond a rectangle, and the point of its edge that each one continues. The land and the
//! rivers on it share this, so that a river keeps to its bed.

use nalgebra::Vector2;

/// Places are x and z, in the tank's frame.
pub type Place = Vector2<f64>;

#[derive(Clone, Copy, PartialEq)]
pub struct Outskirts {
    pub low: Place,
    pub high: Place,
}

#[derive(Clone, Copy)]
pub struct Beyond {
    /// −x, +x, −z or +z.
    pub side: usize,
    /// From 0 to 1, in the direction of x or z.
    pub along: f64,
    /// How far beyond the rectangle it is, along x and z.
    pub gaps: Place,
}

impl Outskirts {
    pub fn size(&self) -> Place {
        self.high - self.low
    }

    /// The point of the edge that a place lies straight out from. One inside gets the nearest side.
    pub fn locate(&self, place: Place) -> Beyond {
        let from_middle = place - (self.low + self.high) / 2.0;
        let gaps = from_middle.abs() - self.size() / 2.0;
        let axis = gaps.imax();
        let along = (place - self.low).component_div(&self.size())[1 - axis].clamp(0.0, 1.0);
        Beyond {
            side: 2 * axis + usize::from(from_middle[axis] > 0.0),
            along,
            gaps: gaps.map(|it| it.max(0.0)),
        }
    }

    /// The same along a line that meanders, as a valley does.
    pub fn locate_winding(&self, place: Place) -> Beyond {
        let (straight, width) = (self.locate(place), self.size().min());
        let axis = straight.side / 2;
        let swing = 0.2 * width * (1.0 - (2.2 * straight.gaps[axis] / width).cos());
        let swing = if straight.side.is_multiple_of(2) { swing } else { -swing };
        let along = (place[1 - axis] + swing - self.low[1 - axis]) / self.size()[1 - axis];
        Beyond { along: along.clamp(0.0, 1.0), ..straight }
    }
}

/// Rises smoothly from 0 at `from` to 1 at `to`.
pub fn ease(from: f64, to: f64, x: f64) -> f64 {
    let t = ((x - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// Interpolates values that are evenly spread from 0 to 1.
pub fn interpolate(values: &[f64], along: f64) -> f64 {
    let at = along * (values.len() - 1) as f64;
    let first = (at as usize).min(values.len() - 2);
    values[first] + (at - first as f64) * (values[first + 1] - values[first])
}
