//! The optical properties of the liquids and their foam.

use super::frame::Frame;
use super::layout::{INNER_REFLECTANCE, Liquids, MAX_OPTICAL_DEPTH};
use crate::launch::Float4;
use crate::scene::{Material, Scene, Vec3, linear};

/// Light scatters at most so many times in a spacing. More would look no different.
const MOST_SCATTERING: f64 = 30.0;
/// What melts above this, in °C, is drawn as rock once it has set.
const GLOWING_MELT: f64 = 500.0;

/// What the scene's liquids have in common, and the first one's own [`optics`].
pub fn liquids(frame: &Frame) -> Liquids {
    let scene = &*frame.scene;
    let all = || scene.world.materials.iter().filter(|material| !material.is_air);
    let mut indices = Vec::from_iter(all().map(|it| it.refractive_index as f32));
    indices.sort_by(f32::total_cmp);
    indices.dedup();
    // Of more than four, it keeps the two ends and two between.
    let last = indices.len().saturating_sub(1);
    let kept =
        [0, 1, 2, 3].map(|at| indices.get(at.min(last).max(at * last / 3)).copied().unwrap_or(1.0));
    Liquids {
        optics: all().next().map(|first| optics(first, scene, frame.spacing)).unwrap_or_default(),
        indices: Float4(kept),
        haze: 0.014 * absorption_scale(scene) as f32,
        ripples: scene.presentation.look.ripples as f32,
        longest_wave: 0.25 * scene.world.tank.size.norm() as f32,
        is_mixture: frame.optics_cells.is_some().into(),
        has_coats: frame.has_coats.into(),
        grain: all().filter(|it| it.is_granular()).map(|it| it.grain).fold(1e-6, f64::max) as f32,
        is_rocky: all().any(|it| it.melting_point.is_some_and(|point| point > GLOWING_MELT)).into(),
        unused: 0.0,
    }
}

/// What the darkest clear water absorbs, in 1/m. It scales with the tank, so that a scene looks
/// alike at any size.
pub fn absorption_scale(scene: &Scene) -> f64 {
    10.8 / (scene.world.tank.size.norm() * scene.presentation.look.clarity)
}

/// A material's absorption in each channel, and in w its scattering, in 1/m.
pub fn optics(material: &Material, scene: &Scene, spacing: f64) -> Float4 {
    let color = Vec3::from(material.color.map(|channel| f64::from(linear(channel))));
    let darkest = f64::from(MAX_OPTICAL_DEPTH);
    // Oil and honey lie in thinner layers than water does, and show their colour in those.
    let strength = absorption_scale(scene) * (1.0 + 3.5 * (1.0 - foaminess(material)).powi(2));
    let clear = color.map(|channel| strength * (-channel.ln()).min(darkest) / darkest);
    let Some(opacity) = material.opacity else { return clear.into() };
    let scattering = opacity.recip().min(MOST_SCATTERING / spacing);
    Float4::new(
        color.map(|channel| scattering * absorption_for(channel.max((-darkest).exp()))),
        scattering,
    )
}

/// The absorption, as a share of the scattering, that gives a thick layer this colour. It inverts
/// `diffuse_albedo` in kernels/picture/world/liquid.cl, which is a quadratic in `s`.
fn absorption_for(albedo: f64) -> f64 {
    let kept = f64::from(INNER_REFLECTANCE);
    let inner = albedo / (1.0 - kept + kept * albedo);
    let half = (1.139 + 1.17 * inner) / (2.0 * 0.139);
    let s = half - (half * half - (1.0 - inner) / 0.139).sqrt();
    s * s / (1.0 - s * s)
}

/// The speed at which the liquid is fully rippled: that of a fall through a fiftieth of the tank, on Earth.
pub fn agitated_speed(scene: &Scene) -> f32 {
    (0.4 * scene.world.tank.size.norm()).sqrt() as f32
}

/// The speed of the slowest nozzle that pours liquid, or zero.
pub fn nozzle_speed(scene: &Scene) -> f32 {
    let pouring = scene
        .world
        .emitters
        .iter()
        .filter(|it| it.speed > 0.0 && !scene.world.materials[it.material].is_air);
    pouring.map(|emitter| emitter.speed).reduce(f64::min).unwrap_or(0.0) as f32
}

/// How readily a material foams, from 0 to 1.
pub fn foaminess(material: &Material) -> f64 {
    if material.can_yield() { 0.0 } else { (1.0 - (material.viscosity / 0.05).sqrt()).max(0.0) }
}

/// The radius of a diffuse particle of size one. Fewer particles are larger, so that foam covers
/// about the same area.
pub fn foam_radius(frame: &Frame) -> f64 {
    0.034 * frame.scene.world.tank.size.norm() / (frame.diffuse_slots.max(1) as f64).powf(0.3)
}
