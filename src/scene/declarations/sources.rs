//! The parameters of fluids, emitters and rain.

use super::{MAX_COORDINATE, described};
use crate::scene::parameter::field;
use crate::scene::*;

pub const FLUID: &[Parameter<Fluid>] = &[
    Parameter::new("velocity", "Velocity", field!(Fluid.velocity))
        .velocity()
        .help("The velocity that the fluid starts with."),
    Parameter::new("dye", "Dye", field!(Fluid.dye)).dye(),
    Parameter::new("temperature", "Temperature", field!(Fluid.temperature)).poured_temperature(),
    Parameter::new("salinity", "Salinity", field!(Fluid.salinity)).poured_salinity(),
];

const FILL: &[Parameter<Fill>] = &[
    Parameter::new("from", "From", field!(Fill.from))
        .point()
        .required()
        .help("Any point in or above the space to be filled."),
    Parameter::new("level", "Level", field!(Fill.level))
        .number(0.3, "m")
        .limits(0.0, MAX_COORDINATE)
        .slider(0.0, 2.0)
        .required()
        .help("The height (y) of the liquid's surface."),
];

const RAIN: &[Parameter<Rain>] =
    &[Parameter::new("mm_per_hour", "Intensity", field!(Rain.mm_per_hour))
        .number(50.0, "mm/h")
        .limits(0.0, 1e6)
        .log_slider(1.0, 1e5)
        .required()
        .help("The depth of rain that falls in an hour, all over the tank.")];

described! {
    Rain by RAIN, from Self { mm_per_hour: 0.0, material: 0 };
    Fill by FILL, from Self { from: Vec3::zeros(), level: 0.0 };
}

const POSITION: Parameter<Emitter> =
    Parameter::new("position", "Position", field!(Emitter.position))
        .point()
        .required()
        .help("The centre of the opening.");
const DIRECTION: Parameter<Emitter> =
    Parameter::new("direction", "Direction", field!(Emitter.direction))
        .direction([0.0, -1.0, 0.0])
        .help("The direction of the jet.");
const SPEED: Parameter<Emitter> = Parameter::new("speed", "Speed", field!(Emitter.speed))
    .number(2.0, "m/s")
    .limits(0.0, 1000.0)
    .slider(0.0, 10.0)
    .help("The speed of the jet. The discharge is this speed times the area of the opening.");
const START: Parameter<Emitter> = Parameter::new("start", "Start", field!(Emitter.start))
    .number(0.0, "s")
    .limits(0.0, 1e9)
    .slider(0.0, 30.0)
    .help("The time at which the jet starts.");
const STOP: Parameter<Emitter> = Parameter::new("stop", "Stop", field!(Emitter.stop))
    .number(10.0, "s")
    .optional()
    .limits(0.0, 1e9)
    .slider(0.0, 60.0)
    .help("The time at which the jet stops. Left out: it never stops.");
const DYE: Parameter<Emitter> = Parameter::new("dye", "Dye", field!(Emitter.dye)).dye();
const TEMPERATURE: Parameter<Emitter> =
    Parameter::new("temperature", "Temperature", field!(Emitter.temperature)).poured_temperature();
const SALINITY: Parameter<Emitter> =
    Parameter::new("salinity", "Salinity", field!(Emitter.salinity)).poured_salinity();
const DIAMETER: Parameter<Emitter> = Parameter::new(
    "diameter",
    "Diameter",
    field!(Emitter: Emitter { opening: Opening::Round { diameter }, .. } => diameter),
)
.length(0.15)
.help("The diameter of a round opening.");
const WIDTH: Parameter<Emitter> = Parameter::new(
    "width",
    "Width",
    field!(Emitter: Emitter { opening: Opening::Rectangle { width, .. }, .. } => width),
)
.length(0.15)
.help("The width of a rectangular opening. It is horizontal, and lies along x if the jet is vertical.");
const HEIGHT: Parameter<Emitter> = Parameter::new(
    "height",
    "Height",
    field!(Emitter: Emitter { opening: Opening::Rectangle { height, .. }, .. } => height),
)
.length(0.15)
.help("The height of a rectangular opening.");

impl Described for Fluid {
    fn parameters(&self) -> &'static [Parameter<Self>] {
        FLUID
    }
}

impl Described for Emitter {
    fn parameters(&self) -> &'static [Parameter<Self>] {
        match self.opening {
            _ if self.mesh.is_some() => {
                &[POSITION, DIRECTION, SPEED, START, STOP, DYE, TEMPERATURE, SALINITY]
            }
            Opening::Round { .. } => {
                &[POSITION, DIRECTION, SPEED, START, STOP, DIAMETER, DYE, TEMPERATURE, SALINITY]
            }
            Opening::Rectangle { .. } => &[
                POSITION,
                DIRECTION,
                SPEED,
                START,
                STOP,
                WIDTH,
                HEIGHT,
                DYE,
                TEMPERATURE,
                SALINITY,
            ],
        }
    }
}

impl Fluid {
    /// A fluid of the scene's first material, at rest, in a [`Shape`] or up to the level of a
    /// [`Fill`].
    pub fn new(region: impl Into<Region>) -> Self {
        Self {
            region: region.into(),
            material: 0,
            velocity: Vec3::zeros(),
            dye: None,
            temperature: None,
            salinity: None,
        }
        .with_defaults()
    }
}

impl Default for Emitter {
    fn default() -> Self {
        Self {
            position: Vec3::zeros(),
            direction: Vec3::zeros(),
            opening: Opening::Round { diameter: 0.0 },
            mesh: None,
            speed: 0.0,
            material: 0,
            start: 0.0,
            stop: None,
            dye: None,
            temperature: None,
            salinity: None,
        }
        .with_defaults()
    }
}

impl Emitter {
    pub(crate) fn rectangular() -> Self {
        let opening = Opening::Rectangle { width: 0.0, height: 0.0 };
        Self { opening, ..Self::default() }.with_defaults()
    }
}
