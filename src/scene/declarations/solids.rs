//! The parameters of solids, and of what holds them.

use super::described;
use super::look::{GLASS, METAL, ROUGHNESS, TEXTURE};
use crate::scene::parameter::field;
use crate::scene::*;

pub const SOLID: &[Parameter<Solid>] = &[
    Parameter::new("density", "Density", field!(Solid.density))
        .number(500.0, "kg/m³")
        .optional()
        .limits(0.1, 1e5)
        .log_slider(50.0, 10000.0)
        .help("Given, it is a body that floats or sinks. Left out: the fluid can't move it."),
    Parameter::new("mass", "Mass", field!(Solid.mass))
        .number(1.0, "kg")
        .optional()
        .limits(1e-12, 1e12)
        .log_slider(0.01, 1000.0)
        .help("Makes it a body of this mass, in place of a density."),
    Parameter::new("center_of_mass", "Centre of mass", field!(Solid.center_of_mass))
        .sway()
        .optional()
        .help("From its position, along its own axes. Left out: the centre of its volume."),
    Parameter::new("hollow", "Hollow", field!(Solid.hollow))
        .length(0.03)
        .optional()
        .log_slider(0.002, 0.3)
        .help("The thickness of the shell that is left inside its surface, or of a sheet. Left out: filled."),
    Parameter::new("velocity", "Velocity", field!(Solid.velocity))
        .velocity()
        .fixed()
        .help("The velocity that a body starts with."),
    Parameter::new("respawn", "Respawn", field!(Solid.respawn))
        .number(20.0, "s")
        .optional()
        .limits(0.01, 1e9)
        .slider(1.0, 60.0)
        .help("A body starts again when it has left the tank, and at the latest after this long. Left out: never."),
    Parameter::new("axle", "Axle", field!(Solid.axle))
        .direction([0.0, 0.0, 1.0])
        .optional()
        .fixed()
        .help("A body with an axle only turns, about this direction through its position."),
    Parameter::new("spin", "Spin", field!(Solid.spin))
        .vector([0.0; 3], "°/s")
        .limits(-1e5, 1e5)
        .slider(-720.0, 720.0)
        .help("Angular velocity about its position. A body only starts with it."),
    Parameter::new("oscillate.amplitude", "Oscillation", field!(Solid.oscillate.amplitude))
        .sway()
        .help("How far a solid that is no body moves to either side."),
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

const HINGE: &[Parameter<Hinge>] = &[
    Parameter::new("point", "Point", field!(Hinge.point))
        .point()
        .required()
        .fixed()
        .help("Any point of its line."),
    Parameter::new("axis", "Axis", field!(Hinge.axis))
        .direction([0.0, 0.0, 1.0])
        .fixed()
        .help("The direction of its line."),
    Parameter::new("stiffness", "Spring", field!(Hinge.stiffness))
        .number(0.0, "N·m/rad")
        .limits(0.0, 1e12)
        .log_slider(0.0, 1000.0)
        .help("Pulls the body back to where it began, from up to half a turn."),
    Parameter::new("damping", "Damper", field!(Hinge.damping))
        .number(0.0, "N·m·s/rad")
        .limits(0.0, 1e12)
        .log_slider(0.0, 100.0)
        .help("Brakes its turning."),
];

pub const ROPE: &[Parameter<Rope>] = &[
    Parameter::new("anchor", "Anchor", field!(Rope.anchor))
        .point()
        .required()
        .help("Where its fixed end is."),
    Parameter::new("length", "Length", field!(Rope.length))
        .length(0.5)
        .required()
        .help("It pulls only when it is taut."),
    Parameter::new("stiffness", "Stiffness", field!(Rope.stiffness))
        .number(200.0, "N/m")
        .optional()
        .limits(1e-6, 1e12)
        .log_slider(1.0, 1e5)
        .help("Its pull for each metre of stretch. Left out: it doesn't stretch."),
    Parameter::new("attachment", "Attachment", field!(Rope.attachment))
        .sway()
        .help("Where it is tied: from the body's position, along the body's own axes."),
];

described! {
    Hinge by HINGE, from Self { point: Vec3::zeros(), axis: Vec3::zeros(), stiffness: 0.0, damping: 0.0 };
}

impl Described for Solid {
    fn parameters(&self) -> &'static [Parameter<Self>] {
        SOLID
    }
}

impl Described for Rope {
    fn parameters(&self) -> &'static [Parameter<Self>] {
        ROPE
    }
}

impl Solid {
    /// A fixed solid. With a `density` or a `mass` it becomes a body.
    pub fn new(shape: Shape) -> Self {
        Self {
            name: None,
            shape,
            hollow: None,
            density: None,
            mass: None,
            center_of_mass: None,
            velocity: Vec3::zeros(),
            axle: None,
            respawn: None,
            hinge: None,
            oscillate: Oscillation::default(),
            spin: Vec3::zeros(),
            color: [0.0; 3],
            finish: Default::default(),
        }
        .with_defaults()
    }
}

impl Rope {
    /// A rope on the solid with this index. It needs an `anchor` and a `length`.
    pub fn on(solid: usize) -> Self {
        let (attachment, anchor) = (Vec3::zeros(), Vec3::zeros());
        Self { solid, attachment, anchor, length: 0.0, stiffness: None }.with_defaults()
    }
}
