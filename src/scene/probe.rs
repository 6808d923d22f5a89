//! What a scene measures.

use super::Vec3;

#[derive(Clone, Debug, PartialEq)]
pub struct Probe {
    pub name: String,
    pub measure: Measure,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Measure {
    /// The height of the water over a point of the floor.
    Height {
        x: f64,
        z: f64,
    },
    Pressure {
        position: Vec3,
    },
    /// The fluid's force on the solid with this index.
    Force {
        solid: usize,
    },
    /// How far the fluid reaches along a unit direction.
    Front {
        direction: Vec3,
    },
}
