//! The parameters of what a tank holds: fluids, solids, emitters, forces and probes.

use super::REACH;
use super::look::{GLASS, METAL, ROUGHNESS, TEXTURE};
use crate::scene::parameter::field;
use crate::scene::{
    Described, Emitter, Fluid, Force, Measure, Opening, Oscillation, Parameter, Shape, Solid, Vec3,
};

const FLUID: &[Parameter<Fluid>] =
    &[Parameter::new("velocity", "Velocity", field!(Fluid.velocity))
        .velocity()
        .help("The velocity that it starts with.")];

const SOLID: &[Parameter<Solid>] = &[
    Parameter::new("density", "Density", field!(Solid.density))
        .number(500.0, "kg/m³")
        .optional()
        .limits(0.1, 1e5)
        .log_slider(50.0, 10000.0)
        .help("Given, it is a body that floats or sinks. Left out: the fluid can't move it."),
    Parameter::new("hollow", "Hollow", field!(Solid.hollow))
        .length(0.03)
        .optional()
        .log_slider(0.002, 0.3)
        .help("The thickness of the shell that is left inside its surface. Left out: filled."),
    Parameter::new("velocity", "Velocity", field!(Solid.velocity))
        .velocity()
        .help("The velocity that a body starts with."),
    Parameter::new("axle", "Axle", field!(Solid.axle))
        .direction([0.0, 0.0, 1.0])
        .optional()
        .help("A body with an axle only turns, about this direction through its position."),
    Parameter::new("spin", "Spin", field!(Solid.spin))
        .vector([0.0; 3], "°/s")
        .limits(-1e5, 1e5)
        .slider(-720.0, 720.0)
        .help("Angular velocity about its position. A body only starts with it."),
    Parameter::new("oscillate.amplitude", "Oscillation", field!(Solid.oscillate.amplitude))
        .sway()
        .help("How far a solid without a density moves to either side."),
    Parameter::new("oscillate.frequency", "Frequency", field!(Solid.oscillate.frequency))
        .frequency(),
    Parameter::new("color", "Colour", field!(Solid.color))
        .color([0.8, 0.76, 0.7])
        .help("The colour of its surface."),
    ROUGHNESS,
    METAL,
    GLASS,
    TEXTURE,
];

const NOZZLE: Parameter<Emitter> = Parameter::new("position", "Position", field!(Emitter.position))
    .point()
    .required()
    .help("The middle of the opening.");
const AIM: Parameter<Emitter> = Parameter::new("direction", "Direction", field!(Emitter.direction))
    .direction([0.0, -1.0, 0.0])
    .help("Where it points.");
const SPEED: Parameter<Emitter> = Parameter::new("speed", "Speed", field!(Emitter.speed))
    .number(2.0, "m/s")
    .limits(0.0, 1000.0)
    .slider(0.0, 10.0)
    .help("How fast the fluid leaves. It delivers area × speed.");
const START: Parameter<Emitter> = Parameter::new("start", "Start", field!(Emitter.start))
    .number(0.0, "s")
    .limits(0.0, 1e9)
    .slider(0.0, 30.0)
    .help("When it opens.");
const STOP: Parameter<Emitter> = Parameter::new("stop", "Stop", field!(Emitter.stop))
    .number(10.0, "s")
    .optional()
    .limits(0.0, 1e9)
    .slider(0.0, 60.0)
    .help("When it closes. Left out: never.");
const DIAMETER: Parameter<Emitter> = Parameter::new(
    "diameter",
    "Diameter",
    field!(Emitter: Emitter { opening: Opening::Round { diameter }, .. } => diameter),
)
.length(0.15)
.help("Of a round opening.");
const WIDTH: Parameter<Emitter> = Parameter::new(
    "width",
    "Width",
    field!(Emitter: Emitter { opening: Opening::Rectangle { width, .. }, .. } => width),
)
.length(0.15)
.help("Of a rectangular opening: level, or along x if it points along y.");
const HEIGHT: Parameter<Emitter> = Parameter::new(
    "height",
    "Height",
    field!(Emitter: Emitter { opening: Opening::Rectangle { height, .. }, .. } => height),
)
.length(0.15)
.help("Of a rectangular opening.");

const CENTER: Parameter<Force> = Parameter::new(
    "position",
    "Position",
    field!(Force: Force::Attractor { position, .. } | Force::Vortex { position, .. } => position),
)
.point()
.required()
.help("Its centre.");
const STRENGTH: Parameter<Force> = Parameter::new(
    "strength",
    "Strength",
    field!(Force: Force::Attractor { strength, .. } | Force::Vortex { strength, .. } => strength),
)
.number(10.0, "m/s²")
.limits(-1e4, 1e4)
.slider(-30.0, 30.0)
.help("The acceleration at the radius. A negative one acts the other way.");
const RADIUS: Parameter<Force> = Parameter::new(
    "radius",
    "Radius",
    field!(Force: Force::Attractor { radius, .. } | Force::Vortex { radius, .. } => radius),
)
.length(0.5)
.help("It grows from the centre to here, and fades beyond.");
const AXIS: Parameter<Force> =
    Parameter::new("axis", "Axis", field!(Force: Force::Vortex { axis, .. } => axis))
        .direction([0.0, 1.0, 0.0])
        .help("It swirls anticlockwise, seen from this direction.");

const HEIGHT_PROBE: &[Parameter<Measure>] = &[
    Parameter::new("x", "x", field!(Measure: Measure::Height { x, .. } => x))
        .number(0.0, "m")
        .limits(0.0, REACH)
        .required()
        .help("Where on the floor the water's height is measured."),
    Parameter::new("z", "z", field!(Measure: Measure::Height { z, .. } => z))
        .number(0.0, "m")
        .limits(0.0, REACH)
        .required()
        .help("Likewise."),
];
const PRESSURE_PROBE: &[Parameter<Measure>] = &[Parameter::new(
    "position",
    "Position",
    field!(Measure: Measure::Pressure { position } => position),
)
.point()
.required()
.help("Where the pressure is measured.")];
const FRONT_PROBE: &[Parameter<Measure>] = &[Parameter::new(
    "direction",
    "Direction",
    field!(Measure: Measure::Front { direction } => direction),
)
.direction([1.0, 0.0, 0.0])
.help("The fluid's reach is measured along this, from the origin.")];

impl Described for Fluid {
    fn parameters(&self) -> &'static [Parameter<Self>] {
        FLUID
    }
}

impl Described for Solid {
    fn parameters(&self) -> &'static [Parameter<Self>] {
        SOLID
    }
}

impl Described for Emitter {
    fn parameters(&self) -> &'static [Parameter<Self>] {
        match self.opening {
            Opening::Round { .. } => &[NOZZLE, AIM, SPEED, START, STOP, DIAMETER],
            Opening::Rectangle { .. } => &[NOZZLE, AIM, SPEED, START, STOP, WIDTH, HEIGHT],
        }
    }
}

impl Described for Force {
    fn parameters(&self) -> &'static [Parameter<Self>] {
        match self {
            Self::Attractor { .. } => &[CENTER, STRENGTH, RADIUS],
            Self::Vortex { .. } => &[CENTER, AXIS, STRENGTH, RADIUS],
        }
    }
}

impl Described for Measure {
    fn parameters(&self) -> &'static [Parameter<Self>] {
        match self {
            Self::Height { .. } => HEIGHT_PROBE,
            Self::Pressure { .. } => PRESSURE_PROBE,
            Self::Force { .. } => &[],
            Self::Front { .. } => FRONT_PROBE,
        }
    }
}

impl Fluid {
    pub fn new(shape: Shape, material: usize) -> Self {
        Self { shape, material, velocity: Vec3::zeros() }.with_defaults()
    }
}

impl Solid {
    /// A fixed solid.
    pub fn new(shape: Shape) -> Self {
        Self {
            name: None,
            shape,
            hollow: None,
            density: None,
            velocity: Vec3::zeros(),
            axle: None,
            oscillate: Oscillation::default(),
            spin: Vec3::zeros(),
            color: [0.0; 3],
            finish: Default::default(),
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
            speed: 0.0,
            material: 0,
            start: 0.0,
            stop: None,
        }
        .with_defaults()
    }
}

impl Emitter {
    pub fn rectangular() -> Self {
        let opening = Opening::Rectangle { width: 0.0, height: 0.0 };
        Self { opening, ..Self::default() }.with_defaults()
    }
}

impl Force {
    pub fn attractor() -> Self {
        Self::Attractor { position: Vec3::zeros(), strength: 0.0, radius: 0.0 }.with_defaults()
    }

    pub fn vortex() -> Self {
        let (position, axis) = (Vec3::zeros(), Vec3::zeros());
        Self::Vortex { position, axis, strength: 0.0, radius: 0.0 }.with_defaults()
    }

    /// Its key in a scene file.
    pub fn key(&self) -> &'static str {
        match self {
            Self::Attractor { .. } => "attractor",
            Self::Vortex { .. } => "vortex",
        }
    }
}

impl Measure {
    /// One of each kind.
    pub fn kinds() -> [Self; 4] {
        [
            Self::Height { x: 0.0, z: 0.0 },
            Self::Pressure { position: Vec3::zeros() },
            Self::Force { solid: 0 },
            Self::Front { direction: Vec3::zeros() },
        ]
        .map(Self::with_defaults)
    }

    /// Its key in a scene file.
    pub fn key(&self) -> &'static str {
        match self {
            Self::Height { .. } => "height",
            Self::Pressure { .. } => "pressure",
            Self::Force { .. } => "force",
            Self::Front { .. } => "front",
        }
    }

    pub fn unit(&self) -> &'static str {
        match self {
            Self::Height { .. } | Self::Front { .. } => "m",
            Self::Pressure { .. } => "Pa",
            Self::Force { .. } => "N",
        }
    }
}
