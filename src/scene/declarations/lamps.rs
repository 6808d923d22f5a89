//! The parameters of lamps.

use crate::scene::parameter::field;
use crate::scene::{Described, Lamp, LampKind, Parameter, Vec3};

const POSITION: Parameter<Lamp> = Parameter::new("position", "Position", field!(Lamp.position))
    .point()
    .required()
    .help("The position of the lamp's middle.");
const DIRECTION: Parameter<Lamp> = Parameter::new("direction", "Direction", field!(Lamp.direction))
    .direction([0.0, -1.0, 0.0])
    .help("The direction in which a spot or an area shines.");
const POWER: Parameter<Lamp> = Parameter::new("power", "Power", field!(Lamp.power))
    .number(50.0, "W")
    .limits(0.0, 1e12)
    .log_slider(0.1, 1000.0)
    .help("The light that it gives. A point or a spot of 70 W is as bright at 1 m as the day's sun, and so is an area of 18 W.");
const COLOR: Parameter<Lamp> = Parameter::new("color", "Colour", field!(Lamp.color))
    .color([1.0; 3])
    .help("The colour of its light.");
const RADIUS: Parameter<Lamp> = Parameter::new("radius", "Radius", field!(Lamp.radius))
    .length(0.03)
    .help("The radius of a point's or a spot's bulb. A larger one casts softer shadows.");
const ANGLE: Parameter<Lamp> = Parameter::new("angle", "Angle", field!(Lamp.angle))
    .number(45.0, "°")
    .limits(1.0, 180.0)
    .help("The whole angle of a spot's cone.");
const WIDTH: Parameter<Lamp> = Parameter::new("width", "Width", field!(Lamp.width))
    .length(0.3)
    .help("The length of an area's level side.");
const HEIGHT: Parameter<Lamp> = Parameter::new("height", "Height", field!(Lamp.height))
    .length(0.3)
    .help("The length of an area's other side.");

impl Described for Lamp {
    fn parameters(&self) -> &'static [Parameter<Self>] {
        match self.kind {
            LampKind::Point => &[POSITION, POWER, COLOR, RADIUS],
            LampKind::Spot => &[POSITION, DIRECTION, POWER, COLOR, RADIUS, ANGLE],
            LampKind::Area => &[POSITION, DIRECTION, POWER, COLOR, WIDTH, HEIGHT],
        }
    }
}

impl Lamp {
    pub fn new(kind: LampKind) -> Self {
        let blank = Self {
            kind,
            position: Vec3::zeros(),
            direction: -Vec3::y(),
            power: 0.0,
            color: [0.0; 3],
            radius: 0.0,
            angle: 0.0,
            width: 0.0,
            height: 0.0,
        };
        blank.with_defaults()
    }
}
