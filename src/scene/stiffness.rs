//! Whether WCSPH is stiff enough for the fluid that a scene starts with.

use super::Vec3;
use super::model::{Fluid, Method, Scene};

/// Of the fluid at the bottom. Past this the level sinks and bounces visibly.
const MOST_COMPRESSION: f64 = 0.03;
/// What WCSPH is usually run at.
const ADVISED_COMPRESSION: f64 = 0.01;

pub fn doubt(scene: &Scene) -> Option<String> {
    let (stiffness, (depth, pressure)) = (scene.solver.stiffness, deepest_load(scene)?);
    (scene.solver.method == Method::Wcsph && pressure > MOST_COMPRESSION * stiffness).then(|| {
        format!(
            "`solver.stiffness` of {stiffness:e} Pa is too soft for fluid {depth:.2} m deep, which it \
             compresses by {:.0} % at the bottom. Raise it to {:.0e}, or leave `solver.method` out",
            100.0 * pressure / stiffness,
            pressure / ADVISED_COMPRESSION
        )
    })
}

/// The depth of the fluids along gravity, without the gaps between them, and the pressure under it.
fn deepest_load(scene: &Scene) -> Option<(f64, f64)> {
    let (down, gravity) = (scene.gravity.try_normalize(0.0)?, scene.gravity.norm());
    let layer = |fluid: &Fluid| {
        let (low, high) = fluid.shape.bounds();
        let [low, high] =
            [low, high].map(|corner| corner.sup(&Vec3::zeros()).inf(&scene.tank.size));
        let (middle, reach) = (down.dot(&(low + high)) / 2.0, down.abs().dot(&(high - low)) / 2.0);
        (middle - reach..middle + reach, scene.materials[fluid.material].density)
    };
    let layers = Vec::from_iter(scene.fluids.iter().map(layer));
    let mut levels = Vec::from_iter(layers.iter().flat_map(|(span, _)| [span.start, span.end]));
    levels.sort_by(f64::total_cmp);
    let slabs = levels.array_windows().filter_map(|&[top, bottom]| {
        let here = layers.iter().filter(|(span, _)| span.contains(&top.midpoint(bottom)));
        let density = here.map(|(_, density)| *density).reduce(f64::max)?;
        Some((bottom - top, density * gravity * (bottom - top)))
    });
    slabs.reduce(|sum, slab| (sum.0 + slab.0, sum.1 + slab.1))
}
