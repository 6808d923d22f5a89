//! Chooses the cell size and the bounds of a distance field.

use crate::scene::Vec3;
use crate::scene::mesh::field::BRICK;
use crate::scene::mesh::triangle::{Triangle, area, crop, narrow};

/// The margin around the mesh, in cells. It is not an integer, so that the flat faces of regular
/// models don't pass through nodes.
const MARGIN: f64 = 4.383;

/// Budgets for the surface area, in square cells. Any spacing gets `CHEAP_AREA`, which takes a
/// tenth of a second. Up to `FINE_AREA` there are two cells to a spacing. `MAX_AREA` is the limit,
/// and takes about 90 MB.
const CHEAP_AREA: f64 = 3e4;
const FINE_AREA: f64 = 5e5;
const MAX_AREA: f64 = 1.5e6;
/// The budget of a field that is built while a scene runs.
const QUICK_AREA: f64 = 8e3;
/// The number of cells along a thin mesh that any spacing gets.
const CHEAP_LENGTH: f64 = 256.0;
const MAX_COARSE_NODES: f64 = 4e6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Resolution {
    pub cell: f64,
    bounds: (Vec3, Vec3),
}

impl Resolution {
    /// If the whole mesh is too large to resolve, the field covers only the box `within`, if given.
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
        Self::limited(wanted, area, bounds)
    }

    /// With one or two cells to a spacing.
    pub fn quick(area: f64, bounds: (Vec3, Vec3), spacing: f64) -> Self {
        Self::limited((area / QUICK_AREA).sqrt().clamp(spacing / 2.0, spacing), area, bounds)
    }

    fn limited(wanted: f64, area: f64, bounds: (Vec3, Vec3)) -> Self {
        let cell = wanted.max((area / MAX_AREA).sqrt()).max(f64::MIN_POSITIVE);
        let mut fitted = Self { cell, bounds };
        while fitted.nodes().product() > MAX_COARSE_NODES {
            fitted.cell *= 1.1;
        }
        fitted
    }

    pub fn origin(&self) -> Vec3 {
        self.bounds.0.add_scalar(-MARGIN * self.cell)
    }

    /// The number of coarse nodes along each axis.
    pub fn size(&self) -> [usize; 3] {
        self.nodes().map(|nodes| nodes as usize).into()
    }

    fn nodes(&self) -> Vec3 {
        let sides = self.bounds.1 - self.bounds.0;
        sides.map(|side| ((side / self.cell + 2.0 * MARGIN) / BRICK as f64).ceil() + 1.0)
    }
}
