//! How a scene is drawn. None of it reaches the solver.

use super::parameter::{choices, field};
use super::{Described, MAX_MATERIALS, Parameter, Scene, Tank, Vec3};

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

const LOOK: &[Parameter<Look>] = &[
    Parameter::new("style", "Style", field!(Look.style))
        .choice(Style::NAMES)
        .help("A liquid's surface, or spheres coloured by a quantity."),
    Parameter::new("quality", "Quality", field!(Look.quality))
        .choice(Quality::NAMES)
        .help("How much work goes into the picture. Auto picks by the graphics driver."),
    Parameter::new("foam", "Foam", field!(Look.foam))
        .number(1.0, "")
        .limits(0.0, 4.0)
        .help("How much spray, foam and bubbles there is."),
    Parameter::new("clarity", "Clarity", field!(Look.clarity))
        .number(1.0, "")
        .limits(0.1, 10.0)
        .log_slider(0.1, 10.0)
        .help("How far one can see into the liquid."),
    Parameter::new("range", "Range", field!(Look.range))
        .number(5.0, "")
        .optional()
        .limits(1e-6, 1e9)
        .log_slider(0.01, 1e5)
        .help("The top of the colour scale, in the quantity's unit. Left out: from the scene."),
    Parameter::new("cut", "Cut", field!(Look.cut))
        .choice(Cut::NAMES)
        .help("Hides the fluid beyond a plane across this axis."),
    Parameter::new("cut_at", "Cut at", field!(Look.cut_at))
        .number(0.5, "")
        .help("Where that plane is, as a fraction of the tank."),
    Parameter::new("sun_azimuth", "Sun azimuth", field!(Look.sun_azimuth))
        .number(-125.0, "°")
        .limits(-180.0, 180.0)
        .help("The sun's bearing."),
    Parameter::new("sun_elevation", "Sun elevation", field!(Look.sun_elevation))
        .number(52.0, "°")
        .limits(15.0, 90.0)
        .help("The sun's height above the horizon."),
];

impl Described for Look {
    fn parameters(&self) -> &'static [Parameter<Self>] {
        LOOK
    }
}

impl Default for Look {
    fn default() -> Self {
        Self {
            style: Style::Surface,
            quality: Quality::Auto,
            foam: 0.0,
            clarity: 0.0,
            range: None,
            cut: Cut::None,
            cut_at: 0.0,
            sun_azimuth: 0.0,
            sun_elevation: 0.0,
        }
        .with_defaults()
    }
}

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

impl Tank {
    /// A bit for each open side, as kernels and shaders take them.
    pub fn open_sides(&self) -> u32 {
        self.open.iter().enumerate().map(|(side, &open)| u32::from(open) << side).sum()
    }
}

/// An sRGB component as linear light.
pub fn linear(channel: f32) -> f32 {
    if channel <= 0.04045 { channel / 12.92 } else { ((channel + 0.055) / 1.055).powf(2.4) }
}
