//! The parameters of solids, hinges and ropes.

use super::described;
use super::look::{GLASS, HIDDEN, HOLDOUT, METAL, ROUGHNESS, TEXTURE};
use crate::scene::parameter::field;
use crate::scene::*;

/// `manning` is last, since a solid that has a raster in its place goes without it.
pub const SOLID: &[Parameter<Solid>] = &[
    Parameter::new("density", "Density", field!(Solid.density))
        .number(500.0, "kg/m³")
        .optional()
        .limits(0.1, 1e5)
        .log_slider(50.0, 10000.0)
        .help("A density makes the solid a body, which floats or sinks. Left out: the fluid can't move the solid, unless it has a mass."),
    Parameter::new("mass", "Mass", field!(Solid.mass))
        .number(1.0, "kg")
        .optional()
        .limits(1e-12, 1e12)
        .log_slider(0.01, 1000.0)
        .help("A mass makes the solid a body. Give it in place of a density."),
    Parameter::new("center_of_mass", "Centre of mass", field!(Solid.center_of_mass))
        .displacement()
        .optional()
        .help("The centre of mass, relative to the body's position and along its own axes. Left out: it is the centre of the body's volume."),
    Parameter::new("inertia", "Inertia", field!(Solid.inertia))
        .vector([0.01; 3], "kg·m²")
        .optional()
        .limits(1e-24, 1e18)
        .log_slider(1e-5, 100.0)
        .help("The moments of inertia about the body's own axes, through its centre of mass. Left out: they are those of its volume. FLIP only."),
    Parameter::new("lock", "Lock", field!(Solid.lock))
        .flags(&["x", "y", "z", "rx", "ry", "rz"])
        .help("The motions that the body can't make: along the tank's axes, and about them. FLIP only."),
    Parameter::new("hollow", "Hollow", field!(Solid.hollow))
        .length(0.03)
        .optional()
        .log_slider(0.002, 0.3)
        .help("Makes the solid a shell of this thickness, inside its surface. For a sheet, it is the sheet's thickness. Left out: the solid is filled."),
    Parameter::new("velocity", "Velocity", field!(Solid.velocity))
        .velocity()
        .fixed()
        .help("The velocity that a body starts with."),
    Parameter::new("respawn", "Respawn", field!(Solid.respawn))
        .number(20.0, "s")
        .optional()
        .limits(0.01, 1e9)
        .slider(1.0, 60.0)
        .help("Returns a body to its start after this time, or sooner if it leaves the tank. Left out: the body never returns."),
    Parameter::new("axle", "Axle", field!(Solid.axle))
        .direction([0.0, 0.0, 1.0])
        .optional()
        .fixed()
        .help("The direction of an axle through the body's position. A body with an axle can only rotate about it."),
    Parameter::new("spin", "Spin", field!(Solid.spin))
        .vector([0.0; 3], "°/s")
        .limits(-1e5, 1e5)
        .slider(-720.0, 720.0)
        .help("The angular velocity about the solid's position. For a body, it is only the initial value."),
    Parameter::new("oscillate.amplitude", "Oscillation", field!(Solid.oscillate.amplitude))
        .displacement()
        .help("How far the solid oscillates to either side of its position. It has no effect on a body."),
    Parameter::new("oscillate.frequency", "Frequency", field!(Solid.oscillate.frequency))
        .frequency(),
    Parameter::new("temperature", "Temperature", field!(Solid.temperature))
        .temperature()
        .help("Holds the solid at this temperature, so that it heats or cools the liquid that touches it. Left out: it passes no heat. FLIP only."),
    Parameter::new("salinity", "Salinity", field!(Solid.salinity))
        .salinity()
        .help("Holds the liquid at the solid's surface at this salinity. Left out: it passes no salt. FLIP only."),
    Parameter::new("color", "Colour", field!(Solid.color))
        .color(UNPAINTED)
        .help("The colour of the solid's surface. Any but the default takes the place of the colours in a mesh's file."),
    ROUGHNESS,
    METAL,
    GLASS,
    TEXTURE,
    HIDDEN,
    HOLDOUT,
    Parameter::new("manning", "Manning's n", field!(Solid.manning))
        .manning()
        .help("The roughness of a fixed solid as a bed, as Manning's n. On terrain it can be a raster: `{ file = \"n.tif\" }`. Left out: the solid is smooth. FLIP only."),
];

const HINGE: &[Parameter<Hinge>] = &[
    Parameter::new("point", "Point", field!(Hinge.point))
        .point()
        .required()
        .fixed()
        .help("Any point on the hinge's axis."),
    Parameter::new("axis", "Axis", field!(Hinge.axis))
        .direction([0.0, 0.0, 1.0])
        .fixed()
        .help("The direction of the hinge's axis."),
    Parameter::new("stiffness", "Spring", field!(Hinge.stiffness))
        .number(0.0, "N·m/rad")
        .limits(0.0, 1e12)
        .log_slider(0.0, 1000.0)
        .help("The stiffness of a spring that pulls the body back to its starting angle, from up to half a turn away."),
    Parameter::new("damping", "Damper", field!(Hinge.damping))
        .number(0.0, "N·m·s/rad")
        .limits(0.0, 1e12)
        .log_slider(0.0, 100.0)
        .help("The damping that slows the body's rotation."),
];

pub const ROPE: &[Parameter<Rope>] = &[
    Parameter::new("anchor", "Anchor", field!(Rope.anchor))
        .point()
        .required()
        .help("The position of the rope's fixed end."),
    Parameter::new("length", "Length", field!(Rope.length))
        .length(0.5)
        .required()
        .help("The length of the rope. It pulls only when it is taut."),
    Parameter::new("stiffness", "Stiffness", field!(Rope.stiffness))
        .number(200.0, "N/m")
        .optional()
        .limits(1e-6, 1e12)
        .log_slider(1.0, 1e5)
        .help("The rope's force for each metre that it is stretched. Left out: the rope doesn't stretch."),
    Parameter::new("attachment", "Attachment", field!(Rope.attachment))
        .displacement()
        .help("The point where the rope is tied, relative to the body's position and along its own axes."),
];

described! {
    Hinge by HINGE, from Self { point: Vec3::zeros(), axis: Vec3::zeros(), stiffness: 0.0, damping: 0.0 };
}

impl Described for Solid {
    fn parameters(&self) -> &'static [Parameter<Self>] {
        &SOLID[..SOLID.len() - usize::from(self.manning_map.is_some())]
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
            inertia: None,
            lock: [false; 6],
            velocity: Vec3::zeros(),
            axle: None,
            respawn: None,
            hinge: None,
            oscillate: Oscillation::default(),
            spin: Vec3::zeros(),
            manning: None,
            manning_map: None,
            temperature: None,
            salinity: None,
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
