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
    /// The y of the surface over a point of the floor, without spray.
    Level {
        x: f64,
        z: f64,
    },
    Velocity {
        position: Vec3,
    },
    /// Through the plane at the first coordinate that is given.
    Discharge {
        x: Option<f64>,
        y: Option<f64>,
        z: Option<f64>,
    },
    /// The fluid's force on the solid with this index, or else on the tank.
    Force {
        solid: Option<usize>,
    },
    /// Likewise its moment, about a point or else about the solid's own position.
    Moment {
        solid: Option<usize>,
        about: Option<Vec3>,
    },
    /// A solid's place, velocity and rotation.
    Motion {
        solid: usize,
    },
    /// How far the fluid reaches along a unit direction.
    Front {
        direction: Vec3,
    },
}
/// A probe, or one component of it.
#[derive(Clone, Debug)]
pub struct Channel {
    pub name: String,
    pub unit: &'static str,
}

impl Channel {
    pub fn list(probes: &[Probe]) -> Vec<Self> {
        let of_probe = |probe: &Probe| {
            let channel = |(suffix, unit)| Self { name: format!("{}{suffix}", probe.name), unit };
            Vec::from_iter(probe.measure.components().into_iter().map(channel))
        };
        probes.iter().flat_map(of_probe).collect()
    }
}

impl Measure {
    /// What each of its values adds to its name, and its unit.
    pub fn components(&self) -> Vec<(&'static str, &'static str)> {
        let vector = |suffixes: [&'static str; 3], unit| suffixes.map(|suffix| (suffix, unit));
        let plain = |unit| vector(["_x", "_y", "_z"], unit);
        match self {
            Self::Height { .. } | Self::Level { .. } | Self::Front { .. } => vec![("", "m")],
            Self::Pressure { .. } => vec![("", "Pa")],
            Self::Discharge { .. } => vec![("", "m³/s")],
            Self::Velocity { .. } => plain("m/s").into(),
            Self::Force { .. } => plain("N").into(),
            Self::Moment { .. } => plain("N·m").into(),
            Self::Motion { .. } => [
                plain("m"),
                vector(["_vx", "_vy", "_vz"], "m/s"),
                vector(["_rx", "_ry", "_rz"], "°"),
            ]
            .concat(),
        }
    }

    /// The index of the solid that it is on.
    pub fn solid(&self) -> Option<usize> {
        self.clone().solid_mut().copied()
    }

    pub fn solid_mut(&mut self) -> Option<&mut usize> {
        match self {
            Self::Force { solid } | Self::Moment { solid, .. } => solid.as_mut(),
            Self::Motion { solid } => Some(solid),
            _ => None,
        }
    }

    /// Whether it is of what the liquid does to a solid or to the tank.
    pub fn is_load(&self) -> bool {
        matches!(self, Self::Force { .. } | Self::Moment { .. })
    }

    /// Whether it is on a solid or on the tank.
    pub fn has_solid(&self) -> bool {
        matches!(self, Self::Force { .. } | Self::Moment { .. } | Self::Motion { .. })
    }
}
