//! All that a scene needs to know of SPH: what it refuses, ignores, clamps and warns of.

use super::{Fluid, MassProperties, Method, Scene, Solid, Vec3, World};

/// Of the fluid at the bottom, in WCSPH. Past this the level sinks and bounces visibly.
const MOST_COMPRESSION: f64 = 0.03;
/// What WCSPH is usually run at.
const ADVISED_COMPRESSION: f64 = 0.01;
/// The least density of a body, against the liquid's: for a large one, and for a small or thin one.
const LIGHTEST_BODY: (f64, f64) = (0.004, 0.25);
/// Of the heaviest liquid to the lightest. DFSPH is unstable above this ratio.
const MOST_DENSITY_RATIO: f64 = 20.0;

/// The first thing in the world that SPH can't simulate. New features are FLIP's alone, and are listed here.
pub fn unsupported_feature(world: &World) -> Option<String> {
    let inlet = (!world.inlets.is_empty()).then(|| "`inlet.0`".into());
    let held = world.outlets.iter().position(|outlet| outlet.level.is_some());
    let blower = world.emitters.iter().position(|it| world.materials[it.material].is_air);
    (inlet.or(held.map(|index| format!("`outlet.{index}.level`"))))
        .or((!world.seas.is_empty()).then(|| "`sea.0`".into()))
        .or(blower.map(|index| format!("the air of `emitter.{index}`")))
        .or(world.tank.sealed.then(|| "`tank.sealed`".into()))
        .or(world.tank.periods().any().then(|| "`tank.periodic`".into()))
        .or(world.rain.map(|_| "`rain`".into()))
        .or(world.tank.manning.map(|_| "`tank.manning`".into()))
        .or(world
            .solids
            .iter()
            .position(Solid::is_rough)
            .map(|index| format!("`solid.{index}.manning`")))
        .or(world.materials_poured().find_map(|it| {
            let keys = [
                ("friction_angle", it.is_granular()),
                ("yield_stress", it.yield_stress > 0.0),
                ("flow_index", it.flow_index != 1.0),
            ];
            Some(format!("`materials.{}.{}`", it.name, keys.iter().find(|key| key.1)?.0))
        }))
        .or(world
            .emitters
            .iter()
            .position(|it| it.mesh.is_some())
            .map(|index| format!("`emitter.{index}.mesh`")))
        .or(world.solids.iter().enumerate().find_map(|(index, it)| {
            let keys = [
                ("inertia", it.inertia.is_some()),
                ("lock", it.lock.contains(&true)),
                ("mesh.animation", it.playing().is_some()),
            ];
            Some(format!("`solid.{index}.{}`", keys.iter().find(|key| key.1)?.0))
        }))
        .or(world.first_heat().map(|key| format!("`{key}`")))
}

/// Why a method makes no use of the key with these parts, if so.
pub fn why_ignored(method: Method, key: &[&str]) -> Option<&'static str> {
    match key {
        ["solver", "stiffness" | "density_diffusion"] if method != Method::Wcsph => {
            Some("only solver.method=wcsph uses it")
        }
        ["solver", "tolerance"] if method == Method::Wcsph => {
            Some("WCSPH compresses as solver.stiffness lets it")
        }
        ["air", ..] | [.., "contact_angle"] if method.is_sph() => {
            Some("only solver.method=flip uses it")
        }
        _ => None,
    }
}

/// Raises the density of each liquid that is too light beside the heaviest, and returns a warning for it.
pub fn clamp_density_ratio(scene: &mut Scene) -> Vec<String> {
    let (world, mut warnings) = (&mut scene.world, Vec::new());
    let heaviest = world.materials_poured().max_by(|a, b| a.density.total_cmp(&b.density));
    let Some(heaviest) = heaviest.filter(|_| scene.solver.method == Method::Dfsph).cloned() else {
        return warnings;
    };
    let least = heaviest.density / MOST_DENSITY_RATIO;
    for index in Vec::from_iter(world.indices_poured()) {
        let light = &mut world.materials[index];
        if light.density < least {
            light.density = least;
            warnings.push(format!(
                "`materials.{}.density` is more than {MOST_DENSITY_RATIO} times `materials.{}.density`, \
                 which DFSPH can't hold, so that is taken as {least}",
                heaviest.name, light.name
            ));
        }
    }
    warnings
}

/// A body's density as it is simulated: raised, if it is so light that SPH would blow up.
pub fn simulated_density(scene: &Scene, solid: &Solid, spacing: f64) -> Option<f64> {
    let given = MassProperties::density_of(solid)?;
    // It must outweigh a film of liquid on its surface, this many spacings thick. A sunken
    // body is unstable at half of these.
    let film = if scene.solver.method == Method::Dfsph {
        0.003
    } else if scene.solver.method == Method::Wcsph {
        0.1
    } else {
        return Some(given);
    };
    let (low, high) = solid.shape.geometry.bounds();
    let area_per_volume = (high - low).map(|side| 2.0 / side).sum();
    let share = (film * spacing * area_per_volume).clamp(LIGHTEST_BODY.0, LIGHTEST_BODY.1);
    let densest =
        scene.world.materials_poured().map(|material| material.density).fold(0.0, f64::max);
    Some(given.max(share * densest / filled_share(solid)))
}

/// A sentence for each body whose density is raised, with its index.
pub fn raised_densities(scene: &Scene, spacing: f64) -> impl Iterator<Item = (usize, String)> {
    scene.world.solids.iter().enumerate().filter_map(move |(index, solid)| {
        let (given, taken) =
            (MassProperties::density_of(solid)?, simulated_density(scene, solid, spacing)?);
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

/// How much of its bounds a solid's matter takes up, against a ball.
fn filled_share(solid: &Solid) -> f64 {
    let (low, high) = solid.shape.geometry.bounds();
    let is_plain = solid.hollow.is_none() && solid.shape.as_mesh().is_none();
    let ball = std::f64::consts::FRAC_PI_6 * (high - low).product();
    if is_plain { 1.0 } else { (MassProperties::of(solid).volume / ball).min(1.0) }
}

pub fn too_soft(scene: &Scene) -> Option<String> {
    let (stiffness, (depth, pressure)) = (scene.solver.stiffness, deepest_load(&scene.world)?);
    (scene.solver.method == Method::Wcsph && pressure > MOST_COMPRESSION * stiffness).then(|| {
        format!(
            "`solver.stiffness` of {stiffness} Pa is too soft for fluid {depth:.2} m deep, with \
             {pressure:.0} Pa at its bottom. Raise it to {:.0e}, or leave `solver.method` out",
            pressure / ADVISED_COMPRESSION
        )
    })
}

/// The depth of the fluids along gravity, without the gaps between them, and the pressure under it.
fn deepest_load(world: &World) -> Option<(f64, f64)> {
    let (down, gravity) = (world.gravity.try_normalize(0.0)?, world.gravity.norm());
    let layer = |fluid: &Fluid| {
        let (low, high) = fluid.bounds(world.tank.size);
        let [low, high] =
            [low, high].map(|corner| corner.sup(&Vec3::zeros()).inf(&world.tank.size));
        let (middle, reach) = (down.dot(&(low + high)) / 2.0, down.abs().dot(&(high - low)) / 2.0);
        (middle - reach..middle + reach, world.materials[fluid.material].density)
    };
    let layers = Vec::from_iter(world.fluids.iter().map(layer));
    let mut levels = Vec::from_iter(layers.iter().flat_map(|(span, _)| [span.start, span.end]));
    levels.sort_by(f64::total_cmp);
    let slabs = levels.array_windows().filter_map(|&[top, bottom]| {
        let here = layers.iter().filter(|(span, _)| span.contains(&top.midpoint(bottom)));
        let density = here.map(|(_, density)| *density).reduce(f64::max)?;
        Some((bottom - top, density * gravity * (bottom - top)))
    });
    slabs.reduce(|sum, slab| (sum.0 + slab.0, sum.1 + slab.1))
}
