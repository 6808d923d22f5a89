//! How a scene is drawn. None of it reaches the solver.

use super::parameter::choices;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Look {
    pub style: Style,
    pub quality: Quality,
    pub foam: f64,
    pub clarity: f64,
    pub range: Option<f64>,
    pub cut: Cut,
    pub cut_at: f64,
    pub sun_azimuth: f64,
    pub sun_elevation: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Surface,
    Speed,
    Pressure,
    Density,
    Vorticity,
    Material,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quality {
    Auto,
    Low,
    Medium,
    High,
    Ultra,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cut {
    None,
    X,
    Y,
    Z,
}

/// How a solid's surface takes the light.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Finish {
    pub roughness: f64,
    pub metal: f64,
    /// `None`: glass if the solid is hollow and fixed.
    pub glass: Option<f64>,
    pub texture: Texture,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Texture {
    #[default]
    Auto,
    Plain,
    Wood,
    Stone,
    Sand,
    Ground,
}

choices!(Texture {
    Auto = "auto",
    Plain = "plain",
    Wood = "wood",
    Stone = "stone",
    Sand = "sand",
    Ground = "ground",
});
choices!(Style {
    Surface = "surface",
    Speed = "speed",
    Pressure = "pressure",
    Density = "density",
    Vorticity = "vorticity",
    Material = "material",
});
choices!(Quality { Auto = "auto", Low = "low", Medium = "medium", High = "high", Ultra = "ultra" });
choices!(Cut { None = "none", X = "x", Y = "y", Z = "z" });

impl Style {
    pub fn next(self) -> Self {
        Self::ALL[(self as usize + 1) % Self::ALL.len()]
    }
}

/// An sRGB component as linear light.
pub fn linear(channel: f32) -> f32 {
    if channel <= 0.04045 { channel / 12.92 } else { ((channel + 0.055) / 1.055).powf(2.4) }
}
