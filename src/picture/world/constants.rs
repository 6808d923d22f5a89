//! The constants that both renderers use. Every kernel and shader gets them as `#define` lines.

use crate::launch::shared;

shared! {
    /// The refractive index of every liquid.
    const WATER_INDEX: f32 = 1.333;
    /// The share of light that a dry, non-metallic solid reflects head on.
    const SOLID_REFLECTANCE: f32 = 0.04;
    /// The optical depth that an extinction of one stands for.
    const MAX_OPTICAL_DEPTH: f32 = 7.0;
    /// Textures are measured in tiles, which scale with the tank so that a scene looks alike at any size.
    const TILES_PER_DIAGONAL: f32 = 24.0;

    // As terrain gets steeper, turf gives way to earth and then to rock. Steepness is 1 − |normal.y|.
    const EARTH_FROM: f32 = 0.09;
    const EARTH_TO: f32 = 0.16;
    const ROCK_FROM: f32 = 0.14;
    const ROCK_TO: f32 = 0.24;
    ---
}
