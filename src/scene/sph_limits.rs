//! Values that are in range, and beyond what SPH can simulate.

use super::{Fluid, MassProperties, Method, Scene, Solid, Vec3};

/// Of the fluid at the bottom, in WCSPH. Past this the level sinks and bounces visibly.
const MOST_COMPRESSION: f64 = 0.03;
/// What WCSPH is usually run at.
const ADVISED_COMPRESSION: f64 = 0.01;
/// The least density of a body, against the liquid's: for a large one, and for a small or thin one.
const LIGHTEST_BODY: (f64, f64) = (0.004, 0.25);

impl Scene {
    /// A body's density as it is simulated: raised, if it is so light that SPH would blow up.
    pub fn simulated_density(&self, solid: &Solid, spacing: f64) -> Option<f64> {
        let given = MassProperties::density_of(solid)?;
        // It must outweigh a film of liquid on its surface, this many spacings thick. A sunken
        // body shook or blew up at half of these.
        let film = if self.solver.method == Method::Dfsph {
            0.003
        } else if self.solver.method == Method::Wcsph {
            0.1
        } else {
            return Some(given);
        };
        let (low, high) = solid.shape.geometry.bounds();
        let area_per_volume = (high - low).map(|side| 2.0 / side).sum();
        let share = (film * spacing * area_per_volume).clamp(LIGHTEST_BODY.0, LIGHTEST_BODY.1);
        let densest = self.materials_poured().map(|material| material.density).fold(0.0, f64::max);
        Some(given.max(share * densest / filled_share(solid)))
    }

    /// A sentence for each body whose density is raised, with its index.
    pub fn raised_densities(&self, spacing: f64) -> impl Iterator<Item = (usize, String)> {
        self.solids.iter().enumerate().filter_map(move |(index, solid)| {
            let (given, taken) = (MassProperties::density_of(solid)?, self.simulated_density(solid, spacing)?);
            let shell = if solid.hollow.is_some() { " in so thin a shell" } else { "" };
            let (key, unit, value) =
                solid.mass.map_or(("density", "kg/m³", given), |mass| ("mass", "kg", mass));
            let sentence = format!(
                "`solid.{index}.{key}` of {value} {unit} is too light for SPH{shell} at this spacing, \
                 and is taken as {}",
                (value / given * taken) as f32
            );
            (taken > given).then_some((index, sentence))
        })
    }
}

/// How much of its bounds a solid's matter takes up, against a ball.
fn filled_share(solid: &Solid) -> f64 {
    let (low, high) = solid.shape.geometry.bounds();
    let is_plain = solid.hollow.is_none() && solid.shape.mesh().is_none();
    let ball = std::f64::consts::FRAC_PI_6 * (high - low).product();
    if is_plain { 1.0 } else { (MassProperties::of(solid).volume / ball).min(1.0) }
}

pub fn too_soft(scene: &Scene) -> Option<String> {
    let (stiffness, (depth, pressure)) = (scene.solver.stiffness, deepest_load(scene)?);
    (scene.solver.method == Method::Wcsph && pressure > MOST_COMPRESSION * stiffness).then(|| {
        format!(
            "`solver.stiffness` of {stiffness} Pa is too soft for fluid {depth:.2} m deep, with \
             {pressure:.0} Pa at its bottom. Raise it to {:.0e}, or leave `solver.method` out",
            pressure / ADVISED_COMPRESSION
        )
    })
}

/// The depth of the fluids along gravity, without the gaps between them, and the pressure under it.
fn deepest_load(scene: &Scene) -> Option<(f64, f64)> {
    let (down, gravity) = (scene.gravity.try_normalize(0.0)?, scene.gravity.norm());
    let layer = |fluid: &Fluid| {
        let (low, high) = fluid.bounds(scene.tank.size);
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
