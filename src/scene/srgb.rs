//! The sRGB colour space, in which scenes and textures give colours.

/// Converts an sRGB component to linear light.
pub fn linear(channel: f32) -> f32 {
    if channel <= 0.04045 { channel / 12.92 } else { ((channel + 0.055) / 1.055).powf(2.4) }
}
