//! What follows from a scene's look together with its world.

use crate::scene::{Cut, MAX_MATERIALS, Scene, Style, Vec3};

/// The size of the part of the tank that the cut leaves.
pub fn uncut_size(scene: &Scene) -> Vec3 {
    let share = |cut| {
        if scene.presentation.look.cut == cut {
            scene.presentation.look.cut_at.max(1e-3)
        } else {
            1.0
        }
    };
    scene.world.tank.size.component_mul(&Vec3::from([Cut::X, Cut::Y, Cut::Z].map(share)))
}

/// In 1/m, of the darkest liquid. It goes by the tank, so that a scene looks alike at any size.
pub fn extinction(scene: &Scene) -> f64 {
    30.0 / (scene.world.tank.size.norm() * scene.presentation.look.clarity)
}

/// The values at the two ends of the colour map. They come from the scene and not from the
/// flow, so a colour keeps its meaning from frame to frame.
pub fn range_of(scene: &Scene, style: Style) -> [f64; 2] {
    let tops = scene.world.fluids.iter().map(|fluid| fluid.bounds(scene.world.tank.size).1.y);
    let height = tops.reduce(f64::max).unwrap_or(scene.world.tank.size.y / 2.0);
    let height = height.clamp(0.05 * scene.world.tank.size.y, scene.world.tank.size.y);
    let head = scene.world.gravity.norm().max(0.5) * height;
    let jets = scene.world.emitters.iter().map(|emitter| emitter.speed);
    let speed = jets.fold((3.0 * head).sqrt(), f64::max);
    let densities = scene.world.materials.iter().map(|material| material.density);
    let lightest = densities.clone().fold(f64::MAX, f64::min);
    let heaviest = densities.fold(0.0, f64::max);

    let given = scene.presentation.look.range.filter(|_| style == scene.presentation.look.style);
    let top = |usual: f64| {
        let digit = 10f64.powf(usual.log10().floor());
        given.unwrap_or((usual / digit).round() * digit)
    };
    match style {
        Style::Surface | Style::Speed => [0.0, top(speed)],
        Style::Pressure => [0.0, top(heaviest * head)],
        Style::Vorticity => [0.0, top(10.0 * speed / height)],
        Style::Density => {
            let top = given.unwrap_or(1.01 * heaviest);
            [(0.98 * lightest).min(0.99 * top), top]
        }
        Style::Material => [-0.5, MAX_MATERIALS as f64 - 0.5],
    }
}
