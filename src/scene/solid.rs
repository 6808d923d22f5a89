//! Solids, and what holds them.

use super::{Finish, ManningMap, Playing, Shape, Vec3};

/// An obstacle, a vessel or a body. With a `density` or a `mass` it is a body, which the liquid moves.
/// Otherwise it stays where it is put, or follows its `oscillate` and `spin`.
#[derive(Clone, Debug, PartialEq)]
pub struct Solid {
    /// A name for keys such as `solid.wheel.density`. It must differ from those of other solids.
    pub name: Option<String>,
    /// Its shape, at the place where it starts.
    pub shape: Shape,
    /// The thickness of a shell that is left inside the shape's surface. With `None` it is filled.
    pub hollow: Option<f64>,
    /// In kg/m³.
    pub density: Option<f64>,
    /// In kg. It takes the place of a density.
    pub mass: Option<f64>,
    /// In the shape's own frame. With `None` it is the centre of the volume.
    pub center_of_mass: Option<Vec3>,
    /// The moments of inertia about the shape's own axes through the centre of mass, in kg·m². With `None` they
    /// are those of its volume.
    pub inertia: Option<Vec3>,
    /// The motions that a body can't make: along the tank's x, y and z, and then about them.
    pub lock: [bool; 6],
    /// The velocity that a body starts with.
    pub velocity: Vec3,
    /// A body with an axle only turns, about the line in this direction through its shape's position.
    pub axle: Option<Vec3>,
    /// A body starts again when it has left the tank, and at the latest after so many seconds.
    pub respawn: Option<f64>,
    /// A body with a hinge only turns. It takes the place of an axle.
    pub hinge: Option<Hinge>,
    /// The motion of a solid that is not a body, in metres.
    pub oscillate: Oscillation,
    /// The angular velocity about the shape's position, in degrees a second. A body only starts with it.
    pub spin: Vec3,
    /// Its roughness as a bed, as Manning's n. With `None` it is smooth. A body is always smooth.
    pub manning: Option<f64>,
    /// For terrain, a raster that takes the place of `manning`.
    pub manning_map: Option<ManningMap>,
    /// The temperature that its surface is held at, in °C. With `None` it passes no heat.
    pub temperature: Option<f64>,
    /// The salinity that its surface is held at, in g/kg. With `None` it passes no salt.
    pub salinity: Option<f64>,
    /// Red, green and blue in sRGB, from 0 to 1. While it is the default, a mesh has the colours of its file.
    pub color: [f32; 3],
    /// How its surface is drawn.
    pub finish: Finish,
}

/// The motion `amplitude · sin(2π · frequency · t)`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Oscillation {
    /// Zero means no motion.
    pub amplitude: Vec3,
    /// In Hz.
    pub frequency: f64,
}

/// A line that a body turns about.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hinge {
    /// Any point on the line.
    pub point: Vec3,
    /// The line's direction.
    pub axis: Vec3,
    /// That of a spring which pulls the body back to where it began, in N·m/rad.
    pub stiffness: f64,
    /// In N·m·s/rad.
    pub damping: f64,
}

/// A rope from a body to a fixed point. It pulls only when it is taut.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rope {
    /// The index of the solid that it holds.
    pub solid: usize,
    /// Where it is tied, in that solid's own frame.
    pub attachment: Vec3,
    /// Where its fixed end is.
    pub anchor: Vec3,
    /// Its length when it is not stretched.
    pub length: f64,
    /// In N/m. With `None` it doesn't stretch.
    pub stiffness: Option<f64>,
}

impl Solid {
    /// The keys that would make terrain move with the water, or hollow it.
    pub(crate) const NOT_FOR_TERRAIN: [&str; 9] = [
        "density",
        "mass",
        "center_of_mass",
        "inertia",
        "lock",
        "hollow",
        "velocity",
        "axle",
        "respawn",
    ];

    /// Whether the fluid moves it.
    pub(crate) fn is_body(&self) -> bool {
        self.density.is_some() || self.mass.is_some()
    }

    /// Its mesh's animation, if that moves it. A body is moved by the liquid alone.
    pub(crate) fn playing(&self) -> Option<Playing<'_>> {
        self.shape.playing().filter(|_| !self.is_body())
    }

    /// The same, if the animation changes its shape.
    pub(crate) fn deforming(&self) -> Option<Playing<'_>> {
        self.playing().filter(|it| it.deforms())
    }

    /// For the axes of the tank, 1 where a body is free to move and 0 where it is locked, and then the same for
    /// turning. A hinge takes the place of the locks.
    pub(crate) fn freedom(&self) -> [Vec3; 2] {
        let is_free = |motion: usize| !self.lock[motion] || self.joint().is_some();
        [0, 3].map(|first| Vec3::from_fn(|axis, _| is_free(first + axis).into()))
    }

    pub(crate) fn is_rough(&self) -> bool {
        (self.manning.is_some() || self.manning_map.is_some()) && !self.is_body()
    }

    /// The thickness of what is left inside its surface. A sheet has no inside.
    pub(crate) fn shell(&self) -> Option<f64> {
        self.hollow.filter(|_| !self.shape.as_mesh().is_some_and(|mesh| mesh.has_sheets()))
    }

    /// A body's hinge, or its axle as one.
    pub(crate) fn joint(&self) -> Option<Hinge> {
        let point = self.shape.pose.translation.vector;
        let axle = self.axle.map(|axis| Hinge { point, axis, stiffness: 0.0, damping: 0.0 });
        self.hinge.or(axle).filter(|_| self.is_body())
    }

    /// Whether it keeps its motion when it is edited into `other`. Otherwise that starts afresh.
    pub(crate) fn goes_on_as(&self, other: &Self) -> bool {
        let line = |solid: &Self| solid.joint().map(|hinge| (hinge.point, hinge.axis));
        self.shape.pose == other.shape.pose
            && self.is_body() == other.is_body()
            && line(self) == line(other)
    }
}
