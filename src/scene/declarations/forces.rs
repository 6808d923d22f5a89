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
.help("The centre of the force field.");
const STRENGTH: Parameter<Force> = Parameter::new(
    "strength",
    "Strength",
    field!(Force: Force::Attractor { strength, .. } | Force::Vortex { strength, .. } => strength),
)
.number(10.0, "m/s²")
.limits(-1e4, 1e4)
.slider(-30.0, 30.0)
.help("The acceleration at a distance of one radius. A negative strength reverses the force.");
const RADIUS: Parameter<Force> = Parameter::new(
    "radius",
    "Radius",
    field!(Force: Force::Attractor { radius, .. } | Force::Vortex { radius, .. } => radius),
)
.length(0.5)
.help("The distance from the centre at which the force is strongest. It grows up to there, and fades beyond.");
const AXIS: Parameter<Force> =
    Parameter::new("axis", "Axis", field!(Force: Force::Vortex { axis, .. } => axis))
        .direction([0.0, 1.0, 0.0])
        .help("The axis of the vortex. Seen from this direction, the liquid swirls anticlockwise.");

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

    /// The key of this kind of force in a scene file.
    pub(crate) fn key(&self) -> &'static str {
        match self {
            Self::Attractor { .. } => "attractor",
            Self::Vortex { .. } => "vortex",
        }
    }
}
