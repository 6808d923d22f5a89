//! The optical properties of the liquids and their foam.

use super::constants::MAX_OPTICAL_DEPTH;
use super::frame::Frame;
use crate::scene::{Material, linear};

/// What all the liquids have in common. Each one's own colour is its [`tint`].
pub struct Liquid {
    /// Of the darkest liquid, in 1/m. It scales with the tank, so that a scene looks alike at any size.
    pub extinction: f64,
    /// The strength of the small waves that are painted on moving liquid.
    pub ripples: f64,
    /// See [`foam_radius`].
    pub foam_radius: f64,
}

impl Liquid {
    pub(super) fn new(frame: &Frame) -> Self {
        let (look, size) = (&frame.scene.presentation.look, frame.scene.world.tank.size);
        Self {
            extinction: 30.0 / (size.norm() * look.clarity),
            ripples: look.ripples,
            foam_radius: foam_radius(frame),
        }
    }
}

/// The radius of a diffuse particle of size one. Fewer particles are larger, so that foam covers
/// about the same area.
pub fn foam_radius(frame: &Frame) -> f64 {
    0.034 * frame.scene.world.tank.size.norm() / (frame.diffuse_slots.max(1) as f64).powf(0.3)
}

/// A material's extinction in each channel, from 0 to 1, and then how readily it foams.
pub fn tint(material: &Material) -> [f32; 4] {
    let extinction = |channel| (-linear(channel).ln()).min(MAX_OPTICAL_DEPTH) / MAX_OPTICAL_DEPTH;
    let [red, green, blue] = material.color.map(extinction);
    let foams = (1.0 - (material.viscosity / 0.05).sqrt()).max(0.0);
    [red, green, blue, foams as f32]
}
