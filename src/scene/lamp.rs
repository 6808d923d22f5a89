//! Lamps, which light the picture besides the sun.

use super::Vec3;

/// The shaders hold the lamps in an array of this length.
pub const MAX_LAMPS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lamp {
    pub kind: LampKind,
    pub position: Vec3,
    /// Where a spot or an area shines.
    pub direction: Vec3,
    /// In watts of light.
    pub power: f64,
    /// sRGB.
    pub color: [f32; 3],
    /// Of a point or a spot.
    pub radius: f64,
    /// The whole angle of a spot's cone, in degrees.
    pub angle: f64,
    /// Of an area.
    pub width: f64,
    pub height: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LampKind {
    Point,
    Spot,
    Area,
}

impl LampKind {
    pub const ALL: [Self; 3] = [Self::Point, Self::Spot, Self::Area];

    /// Its key in a scene file.
    pub fn key(self) -> &'static str {
        match self {
            Self::Point => "point",
            Self::Spot => "spot",
            Self::Area => "area",
        }
    }
}
