//! The parameters of probes.

use super::MAX_COORDINATE;
use crate::scene::parameter::{Access, field};
use crate::scene::*;

const fn coordinate(key: &'static str, access: Access<Measure>) -> Parameter<Measure> {
    Parameter::new(key, key, access).number(0.0, "m").limits(0.0, MAX_COORDINATE).slider(0.0, 5.0)
}

const ON_THE_FLOOR: &[Parameter<Measure>] = &[
    coordinate("x", field!(Measure: Measure::Height { x, .. } | Measure::Level { x, .. } => x))
        .required()
        .help("The x of the point on the floor where the probe stands."),
    coordinate("z", field!(Measure: Measure::Height { z, .. } | Measure::Level { z, .. } => z))
        .required()
        .help("The z of the point on the floor where the probe stands."),
];
const AT_A_POINT: &[Parameter<Measure>] = &[Parameter::new(
    "position",
    "Position",
    field!(Measure: Measure::Pressure { position } | Measure::Velocity { position } | Measure::Temperature { position } | Measure::Salinity { position } => position),
)
.point()
.required()
.help("The point where the probe measures.")];
const DISCHARGE: &[Parameter<Measure>] = &[
    coordinate("x", field!(Measure: Measure::Discharge { x, .. } => x))
        .optional()
        .help("Measures the flow through the plane at this x. Flow towards +x is positive."),
    coordinate("y", field!(Measure: Measure::Discharge { y, .. } => y))
        .optional()
        .help("Measures the flow through the plane at this y. Flow towards +y is positive."),
    coordinate("z", field!(Measure: Measure::Discharge { z, .. } => z))
        .optional()
        .help("Measures the flow through the plane at this z. Flow towards +z is positive."),
];
const MOMENT: &[Parameter<Measure>] =
    &[Parameter::new("about", "About", field!(Measure: Measure::Moment { about, .. } => about))
        .point()
        .optional()
        .help("The point that the moment is taken about. Left out: it is the solid's position, or for the tank the middle of its floor.")];
const FRONT: &[Parameter<Measure>] = &[Parameter::new(
    "direction",
    "Direction",
    field!(Measure: Measure::Front { direction } => direction),
)
.direction([1.0, 0.0, 0.0])
.help("The probe measures how far the fluid reaches from the origin in this direction.")];

impl Described for Measure {
    fn parameters(&self) -> &'static [Parameter<Self>] {
        match self {
            Self::Height { .. } | Self::Level { .. } => ON_THE_FLOOR,
            Self::Pressure { .. }
            | Self::Velocity { .. }
            | Self::Temperature { .. }
            | Self::Salinity { .. } => AT_A_POINT,
            Self::Discharge { .. } => DISCHARGE,
            Self::Force { .. } | Self::Motion { .. } => &[],
            Self::Moment { .. } => MOMENT,
            Self::Front { .. } => FRONT,
        }
    }
}

impl Measure {
    /// One measure of each kind, with its defaults.
    pub(crate) fn kinds() -> [Self; 11] {
        [
            Self::Height { x: 0.0, z: 0.0 },
            Self::Level { x: 0.0, z: 0.0 },
            Self::Pressure { position: Vec3::zeros() },
            Self::Velocity { position: Vec3::zeros() },
            Self::Temperature { position: Vec3::zeros() },
            Self::Salinity { position: Vec3::zeros() },
            Self::Discharge { x: None, y: None, z: None },
            Self::Force { solid: None },
            Self::Moment { solid: None, about: None },
            Self::Motion { solid: 0 },
            Self::Front { direction: Vec3::zeros() },
        ]
        .map(Self::with_defaults)
    }

    /// The key of this kind of probe in a scene file.
    pub(crate) fn key(&self) -> &'static str {
        match self {
            Self::Height { .. } => "height",
            Self::Level { .. } => "level",
            Self::Pressure { .. } => "pressure",
            Self::Velocity { .. } => "velocity",
            Self::Temperature { .. } => "temperature",
            Self::Salinity { .. } => "salinity",
            Self::Discharge { .. } => "discharge",
            Self::Force { .. } => "force",
            Self::Moment { .. } => "moment",
            Self::Motion { .. } => "motion",
            Self::Front { .. } => "front",
        }
    }
}
