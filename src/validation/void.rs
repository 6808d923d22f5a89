//! Measures the air in a box of liquid, from the void fraction that the particles leave on a grid.

use std::collections::BTreeSet;

use super::trial::Particle;
use crate::scene::Vec3;

pub struct Void {
    pub volume: f64,
    pub centre: Vec3,
    /// The height of its highest point, interpolated between cells.
    pub top: f64,
}

impl Void {
    /// The box must be clear of solids. A cell counts if it or a neighbour is more than half empty,
    /// which leaves out the noise in the liquid.
    pub fn within(particles: &[Particle], [low, high]: [Vec3; 2], spacing: f64) -> Self {
        let counts = (high - low).map(|side| (side / (2.0 * spacing)).round().max(1.0));
        let (cell, [columns, rows, layers]) =
            ((high - low).component_div(&counts), counts.map(|it| it as usize).into());
        let index = |at: Vec3| {
            let at = at.sup(&Vec3::zeros()).inf(&counts.add_scalar(-1.0)).map(|it| it as usize);
            (at.z * rows + at.y) * columns + at.x
        };
        let offsets = |side: usize| {
            (0..side.pow(3)).map(move |k| {
                Vec3::from([k % side, k / side % side, k / side / side].map(|it| it as f64))
            })
        };

        let mut void_fraction = vec![1.0; columns * rows * layers];
        for point in particles.iter().map(|it| it.position).filter(|it| *it > low && *it < high) {
            let place = (point - low).component_div(&cell).add_scalar(-0.5);
            for node in offsets(2).map(|offset| place.map(f64::floor) + offset) {
                let weight = (place - node).map(|it| 1.0 - it.abs()).product();
                void_fraction[index(node)] -= weight * spacing.powi(3) / cell.product();
            }
        }

        let place_of = |slot: usize| {
            Vec3::from(
                [slot % columns, slot / columns % rows, slot / columns / rows].map(|it| it as f64),
            )
        };
        let centre_of = |slot| low + place_of(slot).add_scalar(0.5).component_mul(&cell);
        let (mut counted, mut top) = (BTreeSet::new(), f64::NAN);
        for (slot, &fraction) in
            void_fraction.iter().enumerate().filter(|(_, fraction)| **fraction > 0.5)
        {
            counted
                .extend(offsets(3).map(|offset| index(place_of(slot) + offset.add_scalar(-1.0))));
            let above = void_fraction[index(place_of(slot) + Vec3::y())];
            let rise = if above < 0.5 { (fraction - 0.5) / (fraction - above) } else { 0.5 };
            top = top.max(centre_of(slot).y + rise * cell.y);
        }
        let volumes =
            counted.into_iter().map(|slot| (void_fraction[slot] * cell.product(), centre_of(slot)));
        let (volume, moment) = volumes
            .fold((0.0, Vec3::zeros()), |sum, (volume, at)| (sum.0 + volume, sum.1 + volume * at));
        Self { volume, centre: moment / volume, top }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::validation::setup::cell_centres;

    #[test]
    fn a_ball_is_found_in_a_lattice() {
        let (centre, radius) = (Vec3::new(0.21, 0.17, 0.2), 0.08);
        let points = cell_centres(Vec3::zeros(), Vec3::repeat(0.01), 40);
        let liquid = points.filter(|at| (at - centre).norm() > radius);
        let particles =
            Vec::from_iter(liquid.map(|position| Particle { position, ..Particle::default() }));
        let void = Void::within(&particles, [Vec3::zeros(), Vec3::repeat(0.4)], 0.01);
        assert!((void.volume / (4.18879 * radius.powi(3)) - 1.0).abs() < 0.02, "{}", void.volume);
        assert!((void.centre - centre).norm() < 1e-3 && (void.top - 0.25).abs() < 4e-3);
    }
}
