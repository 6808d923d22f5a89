//! The parameters of how a scene is drawn.

use crate::scene::parameter::field;
use crate::scene::{
    Cut, Described, Environment, Labels, Look, Parameter, Quality, RendererChoice, Scale, Solid,
    Style, Texture, Viewpoint, Walls,
};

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
    Parameter::new("environment", "Environment", field!(Look.environment))
        .choice(Environment::NAMES)
        .help(
            "The surroundings, which light it. A file can name an .hdr or .exr panorama instead.",
        ),
    Parameter::new("style", "Style", field!(Look.style))
        .choice(Style::NAMES)
        .help("A liquid's surface, or spheres coloured by a quantity."),
    Parameter::new("quality", "Quality", field!(Look.quality))
        .choice(Quality::NAMES)
        .help("How much work goes into the picture. Auto picks by the graphics driver."),
    Parameter::new("renderer", "Renderer", field!(Look.renderer))
        .choice(RendererChoice::NAMES)
        .help(
            "Whether a surface is traced, or drawn in screen space. Auto traces on a strong GPU.",
        ),
    Parameter::new("exposure", "Exposure", field!(Look.exposure))
        .number(0.0, "stops")
        .limits(-10.0, 10.0)
        .slider(-2.0, 2.0)
        .help("Brightens or darkens a traced picture."),
    Parameter::new("walls", "Walls", field!(Look.walls))
        .choice(Walls::NAMES)
        .help("What the tank's closed sides are traced as."),
    Parameter::new("wall_height", "Basin height", field!(Look.wall_height))
        .number(0.2, "")
        .limits(0.01, 1.0)
        .help("Of a basin's walls, as a fraction of the tank."),
    Parameter::new("floor", "Floor", field!(Look.floor))
        .choice(Texture::NAMES)
        .help("What the tank's floor is traced as. Auto is tiles."),
    Parameter::new("ripples", "Ripples", field!(Look.ripples))
        .number(1.0, "")
        .limits(0.0, 4.0)
        .help("Waves finer than the particles, painted on a traced surface where it moves."),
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
    Parameter::new("scale", "Scale", field!(Look.scale)).choice(Scale::NAMES).help(
        "Whether colours and arrows keep a scale that the scene sets, or are fitted to the data.",
    ),
    Parameter::new("labels", "Labels", field!(Look.labels))
        .choice(Labels::NAMES)
        .help("What is written in a saved picture."),
    Parameter::new("view", "View", field!(Look.view))
        .choice(Viewpoint::NAMES)
        .help("The camera's, or without perspective from +z, from above or from +x."),
    Parameter::new("arrows", "Arrows", field!(Look.arrows))
        .number(0.0, "")
        .limits(0.0, 200.0)
        .slider(0.0, 80.0)
        .help("How many velocity arrows there are along the tank's longest side."),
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
        .help("The sun's height above the horizon. A sunset's is 0.3 of this."),
    Parameter::new("shutter", "Shutter", field!(Look.shutter))
        .number(0.001, "s")
        .limits(0.0, 0.1)
        .slider(0.0, 0.02)
        .help(
            "How long `render` exposes a traced frame, in seconds on screen. It blurs what moves.",
        ),
    Parameter::new("aperture", "Aperture", field!(Look.aperture))
        .number(0.004, "")
        .limits(0.0, 0.2)
        .slider(0.0, 0.05)
        .help("The width of `render`'s lens over its distance from the target, which stays sharp."),
];

impl Described for Look {
    fn parameters(&self) -> &'static [Parameter<Self>] {
        // A panorama stands under the key of the environment.
        &LOOK[self.panorama.is_some().into()..]
    }
}

impl Default for Look {
    fn default() -> Self {
        Self {
            style: Style::Surface,
            quality: Quality::Auto,
            renderer: RendererChoice::Auto,
            environment: Environment::Day,
            panorama: None,
            exposure: 0.0,
            walls: Walls::Glass,
            wall_height: 0.0,
            floor: Texture::Auto,
            ripples: 0.0,
            arrows: 0.0,
            scale: Scale::Scene,
            labels: Labels::None,
            view: Viewpoint::Camera,
            shutter: 0.0,
            aperture: 0.0,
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
