//! How a scene is drawn. None of it reaches the solver.

use super::parameter::choices;
use super::{MAX_MATERIALS, Scene, Vec3};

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

impl Scene {
    /// The size of the part of the tank that the cut leaves.
    pub fn uncut_size(&self) -> Vec3 {
        let share = |cut| if self.look.cut == cut { self.look.cut_at.max(1e-3) } else { 1.0 };
        self.tank.size.component_mul(&Vec3::from([Cut::X, Cut::Y, Cut::Z].map(share)))
    }

    /// The values at the two ends of the colour map. They come from the scene and not from the
    /// flow, so a colour keeps its meaning from frame to frame.
    pub fn color_range(&self) -> [f64; 2] {
        let tops = self.fluids.iter().map(|fluid| fluid.shape.bounds().1.y);
        let height = tops.reduce(f64::max).unwrap_or(self.tank.size.y / 2.0);
        let height = height.clamp(0.05 * self.tank.size.y, self.tank.size.y);
        let head = self.gravity.norm().max(0.5) * height;
        let jets = self.emitters.iter().map(|emitter| emitter.speed);
        let speed = jets.fold((3.0 * head).sqrt(), f64::max);
        let densities = self.materials.iter().map(|material| material.density);
        let lightest = densities.clone().fold(f64::MAX, f64::min);
        let heaviest = densities.fold(0.0, f64::max);

        let top = |usual: f64| {
            let digit = 10f64.powf(usual.log10().floor());
            self.look.range.unwrap_or((usual / digit).round() * digit)
        };
        match self.look.style {
            Style::Surface | Style::Speed => [0.0, top(speed)],
            Style::Pressure => [0.0, top(heaviest * head)],
            Style::Vorticity => [0.0, top(10.0 * speed / height)],
            Style::Density => {
                let top = self.look.range.unwrap_or(1.01 * heaviest);
                [(0.98 * lightest).min(0.99 * top), top]
            }
            Style::Material => [-0.5, MAX_MATERIALS as f64 - 0.5],
        }
    }
}

/// An sRGB component as linear light.
pub fn linear(channel: f32) -> f32 {
    if channel <= 0.04045 { channel / 12.92 } else { ((channel + 0.055) / 1.055).powf(2.4) }
}
