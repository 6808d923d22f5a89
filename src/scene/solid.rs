//! Solids, and what holds them.

use super::{Finish, Shape, Vec3};

#[derive(Clone, Debug, PartialEq)]
pub struct Solid {
    pub name: Option<String>,
    pub shape: Shape,
    /// The thickness of the shell that is left inside the shape's surface. `None`: filled.
    pub hollow: Option<f64>,
    /// kg/m³. Given, the solid is a body that the fluid moves.
    pub density: Option<f64>,
    /// In kg, in place of a density.
    pub mass: Option<f64>,
    /// In the shape's own frame. `None`: that of its volume.
    pub center_of_mass: Option<Vec3>,
    /// A body's first velocity.
    pub velocity: Vec3,
    /// A body with this direction only turns, about the line through its shape's position.
    pub axle: Option<Vec3>,
    /// A body starts again when it has left the tank, and at the latest after so many seconds.
    pub respawn: Option<f64>,
    /// In place of an axle.
    pub hinge: Option<Hinge>,
    /// Displacement of a solid without a density, in metres.
    pub oscillate: Oscillation,
    /// Angular velocity about the shape's position, in degrees a second. A body starts with it.
    pub spin: Vec3,
    pub color: [f32; 3],
    pub finish: Finish,
}

/// `amplitude · sin(2π · frequency · t)`. A zero amplitude is no motion.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Oscillation {
    pub amplitude: Vec3,
    pub frequency: f64,
}

/// A line that a body turns about.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hinge {
    pub point: Vec3,
    /// Of unit length.
    pub axis: Vec3,
    /// In N·m/rad, towards the body's first pose.
    pub stiffness: f64,
    /// In N·m·s/rad.
    pub damping: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rope {
    /// The index of the solid that it holds.
    pub solid: usize,
    /// Where it is tied, in that solid's own frame.
    pub attachment: Vec3,
    pub anchor: Vec3,
    pub length: f64,
    /// In N/m. `None`: it doesn't stretch.
    pub stiffness: Option<f64>,
}

impl Solid {
    /// The keys that would make terrain move with the water, or hollow it.
    pub const NOT_FOR_TERRAIN: [&str; 7] =
        ["density", "mass", "center_of_mass", "hollow", "velocity", "axle", "respawn"];

    /// Whether the fluid moves it.
    pub fn is_body(&self) -> bool {
        self.density.is_some() || self.mass.is_some()
    }

    /// The thickness of what is left inside its surface. A sheet has no inside.
    pub fn shell(&self) -> Option<f64> {
        self.hollow.filter(|_| !self.shape.mesh().is_some_and(|mesh| mesh.has_sheets()))
    }

    /// A body's hinge, or its axle as one.
    pub fn joint(&self) -> Option<Hinge> {
        let point = self.shape.pose.translation.vector;
        let axle = self.axle.map(|axis| Hinge { point, axis, stiffness: 0.0, damping: 0.0 });
        self.hinge.or(axle).filter(|_| self.is_body())
    }

    /// Whether it keeps its motion when it is edited into `other`. Otherwise that starts afresh.
    pub fn goes_on_as(&self, other: &Self) -> bool {
        let line = |solid: &Self| solid.joint().map(|hinge| (hinge.point, hinge.axis));
        self.shape.pose == other.shape.pose
            && self.is_body() == other.is_body()
            && line(self) == line(other)
    }
}
