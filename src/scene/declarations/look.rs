//! The parameters of how a scene is drawn.

use crate::scene::parameter::field;
use crate::scene::{Cut, Described, Look, Parameter, Quality, Solid, Style, Texture};

pub const ROUGHNESS: Parameter<Solid> =
    Parameter::new("roughness", "Roughness", field!(Solid.finish.roughness))
        .number(0.4, "")
        .help("Of its surface, from polished to matt.");
pub const METAL: Parameter<Solid> = Parameter::new("metal", "Metal", field!(Solid.finish.metal))
    .number(0.0, "")
    .help("At 1 it mirrors in its own colour.");
pub const GLASS: Parameter<Solid> =
    Parameter::new("glass", "Glass", field!(Solid.finish.glass)).number(1.0, "").optional().help(
        "How much of the light passes into it. Left out: 1 if it is hollow and fixed, or else 0.",
    );
pub const TEXTURE: Parameter<Solid> =
    Parameter::new("texture", "Texture", field!(Solid.finish.texture))
        .choice(Texture::NAMES)
        .help("What its colour is varied to look like. Auto is ground for terrain, or else plain.");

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
