//! The parameters of force fields.

use crate::scene::parameter::field;
use crate::scene::*;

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

impl Described for Force {
    fn parameters(&self) -> &'static [Parameter<Self>] {
        match self {
            Self::Attractor { .. } => &[CENTER, STRENGTH, RADIUS],
            Self::Vortex { .. } => &[CENTER, AXIS, STRENGTH, RADIUS],
        }
    }
}

impl Force {
    pub(crate) fn attractor() -> Self {
        Self::Attractor { position: Vec3::zeros(), strength: 0.0, radius: 0.0 }.with_defaults()
    }

    pub(crate) fn vortex() -> Self {
        let (position, axis) = (Vec3::zeros(), Vec3::zeros());
        Self::Vortex { position, axis, strength: 0.0, radius: 0.0 }.with_defaults()
    }

    /// Its key in a scene file.
    pub(crate) fn key(&self) -> &'static str {
        match self {
            Self::Attractor { .. } => "attractor",
            Self::Vortex { .. } => "vortex",
        }
    }
}
