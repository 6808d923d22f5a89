//! How fine a field is, and what it covers.

use crate::scene::Vec3;
use crate::scene::mesh::field::BRICK;
use crate::scene::mesh::triangle::{Triangle, area, crop, narrow};

/// In cells. Not whole, so that the flat faces of tidy models don't pass through nodes.
const MARGIN: f64 = 4.383;

/// Areas, in cells. The first takes a tenth of a second, and is had at any spacing. The second is the
/// most at two cells to a spacing, and the third the most of all: about 90 MB.
const CHEAP_AREA: f64 = 3e4;
const FINE_AREA: f64 = 5e5;
const MOST_AREA: f64 = 1.5e6;
/// The cells along a thin mesh that are had at any spacing.
const CHEAP_LENGTH: f64 = 256.0;
const MOST_COARSE_NODES: f64 = 4e6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Resolution {
    pub cell: f64,
    bounds: (Vec3, Vec3),
}

impl Resolution {
    /// A mesh that is too large is followed only `within` a box, if one is given.
    pub fn choose(
        triangles: impl Iterator<Item = Triangle>,
        (whole_area, bounds): (f64, (Vec3, Vec3)),
        spacing: f64,
        within: Option<(Vec3, Vec3)>,
    ) -> Self {
        let whole = Self::fitted(whole_area, bounds, spacing);
        let Some((low, high)) = within.filter(|_| whole.cell > spacing / 2.0) else { return whole };
        let low = low.sup(&bounds.0);
        let high = high.inf(&bounds.1).sup(&low.add_scalar(spacing));
        let slack = ((high - low).max() / 100.0) as f32;
        let cropped = crop(&Vec::from_iter(triangles), (narrow(low), narrow(high)), slack);
        Self::fitted(cropped.iter().map(|it| f64::from(area(it))).sum(), (low, high), spacing)
    }

    fn fitted(area: f64, bounds: (Vec3, Vec3), spacing: f64) -> Self {
        let cell_for = |cells: f64| (area / cells).sqrt();
        let cheap = cell_for(CHEAP_AREA).max((bounds.1 - bounds.0).max() / CHEAP_LENGTH);
        let wanted = cheap.min(cell_for(FINE_AREA).clamp(spacing / 2.0, spacing));
        let cell = wanted.max(cell_for(MOST_AREA)).max(f64::MIN_POSITIVE);
        let mut fitted = Self { cell, bounds };
        while fitted.nodes().product() > MOST_COARSE_NODES {
            fitted.cell *= 1.1;
        }
        fitted
    }

    pub fn origin(&self) -> Vec3 {
        self.bounds.0.add_scalar(-MARGIN * self.cell)
    }

    /// The coarse nodes along each axis.
    pub fn size(&self) -> [usize; 3] {
        self.nodes().map(|nodes| nodes as usize).into()
    }

    fn nodes(&self) -> Vec3 {
        let sides = self.bounds.1 - self.bounds.0;
        sides.map(|side| ((side / self.cell + 2.0 * MARGIN) / BRICK as f64).ceil() + 1.0)
    }
}
