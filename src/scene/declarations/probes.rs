//! The parameters of probes.

use super::REACH;
use crate::scene::parameter::field;
use crate::scene::*;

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
