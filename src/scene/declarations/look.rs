//! The parameters of how a scene is drawn.

use crate::scene::parameter::field;
use crate::scene::{
    Cut, Described, Environment, Floor, Labels, Look, Parameter, Quality, RendererChoice, Scale,
    Solid, Style, Surroundings, Texture, Viewpoint, Walls,
};

pub const ROUGHNESS: Parameter<Solid> =
    Parameter::new("roughness", "Roughness", field!(Solid.finish.roughness))
        .number(0.4, "")
        .help("The roughness of the surface, from polished (0) to matt (1).");
pub const METAL: Parameter<Solid> = Parameter::new("metal", "Metal", field!(Solid.finish.metal))
    .number(0.0, "")
    .help("How metallic the surface is. At 1 it reflects like a metal of the solid's colour.");
pub const GLASS: Parameter<Solid> =
    Parameter::new("glass", "Glass", field!(Solid.finish.glass)).number(1.0, "").optional().help(
        "The fraction of light that passes into the solid. Left out: it is 1 for a fixed, hollow solid, and 0 for any other.",
    );
pub const TEXTURE: Parameter<Solid> =
    Parameter::new("texture", "Texture", field!(Solid.finish.texture))
        .choice(Texture::NAMES)
        .help("The pattern that varies the solid's colour. Auto is ground for terrain, and plain for other solids.");
pub const HIDDEN: Parameter<Solid> =
    Parameter::new("hidden", "Hidden", field!(Solid.finish.hidden))
        .flag(false)
        .help("Leaves the solid out of the picture. The liquid still meets it.");
pub const HOLDOUT: Parameter<Solid> = Parameter::new("holdout", "Held out", field!(Solid.finish.holdout))
    .flag(false)
    .help("Makes the picture transparent where the solid is. It still casts shadows, and shows in reflections.");

const LOOK: &[Parameter<Look>] = &[
    Parameter::new("environment", "Environment", field!(Look.environment))
        .choice(Environment::NAMES)
        .help(
            "The surroundings that light the scene. A scene file can name an .hdr or .exr panorama instead.",
        ),
    Parameter::new("environment_strength", "Strength", field!(Look.environment_strength))
        .number(1.0, "")
        .limits(0.0, 100.0)
        .slider(0.0, 2.0)
        .help("The brightness of the environment and its sun. Lower it to light a scene by lamps."),
    Parameter::new("surroundings", "Surroundings", field!(Look.surroundings))
        .choice(Surroundings::NAMES)
        .help("What lies around the tank: the environment's own ground (stage), or open water to the horizon (sea). Auto carries terrain on into the distance, and is otherwise the stage."),
    Parameter::new("style", "Style", field!(Look.style))
        .choice(Style::NAMES)
        .help("How the liquid is drawn: as a surface, as spheres coloured by a quantity, or as a map of the flood so far."),
    Parameter::new("quality", "Quality", field!(Look.quality))
        .choice(Quality::NAMES)
        .help("The level of detail of the picture. Auto chooses it to suit the device."),
    Parameter::new("renderer", "Renderer", field!(Look.renderer))
        .choice(RendererChoice::NAMES)
        .help(
            "Whether the surface is ray traced or drawn in screen space. Auto uses ray tracing on a fast GPU.",
        ),
    Parameter::new("exposure", "Exposure", field!(Look.exposure))
        .number(0.0, "stops")
        .limits(-10.0, 10.0)
        .slider(-2.0, 2.0)
        .help("Brightens or darkens the picture."),
    Parameter::new("transparent", "Transparent", field!(Look.transparent))
        .flag(false)
        .help("Makes the sky and the ground transparent, so that a picture has alpha for compositing."),
    Parameter::new("walls", "Walls", field!(Look.walls))
        .choice(Walls::NAMES)
        .help("How the tank's closed sides look."),
    Parameter::new("wall_height", "Basin height", field!(Look.wall_height))
        .number(0.2, "")
        .limits(0.01, 1.0)
        .help("The height of a basin's walls, as a fraction of the tank's height."),
    Parameter::new("floor", "Floor", field!(Look.floor))
        .choice(Floor::NAMES)
        .help("The texture of the tank's floor. Auto is tiles. None hides the floor and the ground, and shadows shows only what falls on them."),
    Parameter::new("ripples", "Ripples", field!(Look.ripples))
        .number(1.0, "")
        .limits(0.0, 4.0)
        .help("The strength of the ripples, finer than the particles, that are painted on the surface where it moves."),
    Parameter::new("foam", "Foam", field!(Look.foam))
        .number(1.0, "")
        .limits(0.0, 4.0)
        .help("The amount of spray, foam and bubbles."),
    Parameter::new("clarity", "Clarity", field!(Look.clarity))
        .number(1.0, "")
        .limits(0.1, 10.0)
        .log_slider(0.1, 10.0)
        .help("How far one can see into a clear liquid."),
    Parameter::new("range", "Range", field!(Look.range))
        .number(5.0, "")
        .optional()
        .limits(1e-6, 1e9)
        .log_slider(0.01, 1e5)
        .help("The value at the top of the colour scale, in the unit of the quantity shown. Left out: it is estimated from the scene."),
    Parameter::new("scale", "Scale", field!(Look.scale)).choice(Scale::NAMES).help(
        "Whether the scale of colours and arrows is set by the scene, or fitted to the data.",
    ),
    Parameter::new("labels", "Labels", field!(Look.labels))
        .choice(Labels::NAMES)
        .help("The labels that are drawn on a saved picture."),
    Parameter::new("view", "View", field!(Look.view))
        .choice(Viewpoint::NAMES)
        .help("The viewpoint: the camera, or an orthographic view from +z (side), from above (top) or from +x (front)."),
    Parameter::new("arrows", "Arrows", field!(Look.arrows))
        .number(0.0, "")
        .limits(0.0, 200.0)
        .slider(0.0, 80.0)
        .help("The number of velocity arrows along the tank's longest side."),
    Parameter::new("cut", "Cut", field!(Look.cut))
        .choice(Cut::NAMES)
        .help("Hides the fluid beyond a plane that is perpendicular to this axis."),
    Parameter::new("cut_at", "Cut at", field!(Look.cut_at))
        .number(0.5, "")
        .help("The position of the cutting plane, as a fraction of the tank's size."),
    Parameter::new("sun_azimuth", "Sun azimuth", field!(Look.sun_azimuth))
        .number(-125.0, "°")
        .limits(-180.0, 180.0)
        .help("The direction of the sun, as an angle about the vertical from +z towards +x."),
    Parameter::new("sun_elevation", "Sun elevation", field!(Look.sun_elevation))
        .number(52.0, "°")
        .limits(15.0, 90.0)
        .help("The sun's angle above the horizon. The sunset environment uses 0.3 times this angle."),
    Parameter::new("shutter", "Shutter", field!(Look.shutter))
        .number(0.001, "s")
        .limits(0.0, 0.1)
        .slider(0.0, 0.02)
        .help(
            "The exposure time of a ray-traced frame in `render`, in seconds of playback. A longer time gives more motion blur.",
        ),
    Parameter::new("aperture", "Aperture", field!(Look.aperture))
        .number(0.004, "")
        .limits(0.0, 0.2)
        .slider(0.0, 0.05)
        .help("The width of the lens in `render`, as a fraction of the distance to the camera's target. A wider lens blurs what is nearer or farther than the target."),
];

impl Described for Look {
    fn parameters(&self) -> &'static [Parameter<Self>] {
        // A panorama is saved under the key `environment`, so it replaces that first parameter.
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
            environment_strength: 0.0,
            surroundings: Surroundings::Auto,
            transparent: false,
            exposure: 0.0,
            walls: Walls::Glass,
            wall_height: 0.0,
            floor: Floor::None,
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
