//! Warnings about what the solver can't simulate as it is written.

use super::geometry::Surface;
use crate::scene::{Scene, sph_limits};

/// Logs what is new since the `old` scene, so that a slider doesn't repeat it at each move.
pub fn log(scene: &Scene, old: Option<&Scene>, spacing: f64) {
    let known = old.map(|old| all(old, spacing)).unwrap_or_default();
    for (subject, warning) in all(scene, spacing) {
        if known.iter().all(|(known, _)| *known != subject) {
            tracing::warn!("{warning}");
        }
    }
}

/// Lists every warning, each keyed by its kind and its solid's index.
pub(super) fn all(scene: &Scene, spacing: f64) -> Vec<((&'static str, usize), String)> {
    let light = sph_limits::raised_densities(scene, spacing)
        .map(|(index, warning)| (("light", index), warning));
    let coarse = (0..scene.world.solids.len()).filter_map(|index| {
        let (cell, place) = Surface::of_solid(scene, index, spacing).lost_detail(&scene.world, spacing)?;
        let [x, y, z] = place.into();
        let warning = format!(
            "`solid.{index}` is too large to follow at this spacing, so the water misses its detail \
             under {:.3} m, most of all near [{x:.2}, {y:.2}, {z:.2}]. Split it into several solids",
            2.0 * cell
        );
        Some((("coarse", index), warning))
    });
    let refined = scene.solver.spacing.filter(|given| *given > 1.001 * spacing).map(|given| {
        let (given, used) = (given as f32, spacing as f32);
        let warning =
            format!("the spacing is {used} m and not {given}, so that it fits `tank.periodic`");
        (("refined", 0), warning)
    });
    light.chain(coarse).chain(refined.filter(|_| scene.world.tank.periods().any())).collect()
}
