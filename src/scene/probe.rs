//! What a scene measures.

use super::Vec3;
use crate::tables::Channel;

/// A measurement that has a name, and is part of a scene.
#[derive(Clone, Debug, PartialEq)]
pub struct Probe {
    /// It heads the probe's columns, and must differ from the names of the other probes.
    pub name: String,
    /// What it measures.
    pub measure: Measure,
}

/// A quantity that can be measured, and where.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Measure {
    /// The depth of all the liquid over a point of the floor, in metres.
    Height {
        /// The point's x.
        x: f64,
        /// The point's z.
        z: f64,
    },
    /// The pressure above the atmosphere's, in Pa.
    Pressure {
        /// Where it is measured.
        position: Vec3,
    },
    /// The y of the surface over a point of the floor, without spray.
    Level {
        /// The point's x.
        x: f64,
        /// The point's z.
        z: f64,
    },
    /// The liquid's velocity: three values, in m/s.
    Velocity {
        /// Where it is measured.
        position: Vec3,
    },
    /// The liquid's temperature, in °C. Where there is no liquid it is the air's.
    Temperature {
        /// Where it is measured.
        position: Vec3,
    },
    /// The liquid's salinity, in g/kg.
    Salinity {
        /// Where it is measured.
        position: Vec3,
    },
    /// The flow through a plane, in m³/s. Give one of the three coordinates.
    Discharge {
        /// The plane is at this x, and flow towards +x counts as positive.
        x: Option<f64>,
        /// Or it is at this y.
        y: Option<f64>,
        /// Or it is at this z.
        z: Option<f64>,
    },
    /// The liquid's force on a solid: three values, in N.
    Force {
        /// The solid's index, or `None` for the tank.
        solid: Option<usize>,
    },
    /// The liquid's moment on a solid: three values, in N·m.
    Moment {
        /// The solid's index, or `None` for the tank.
        solid: Option<usize>,
        /// With `None` it is taken about the solid's position, or the middle of the tank's floor.
        about: Option<Vec3>,
    },
    /// A solid's position, velocity and rotation vector in degrees: nine values.
    Motion {
        /// The solid's index.
        solid: usize,
    },
    /// How far the liquid reaches from the origin, in metres.
    Front {
        /// The direction in which that is measured.
        direction: Vec3,
    },
}

impl Probe {
    /// A probe of this name.
    pub fn new(name: impl Into<String>, measure: Measure) -> Self {
        Self { name: name.into(), measure }
    }

    /// A column for each of its values.
    pub fn channels(&self) -> Vec<Channel> {
        let channel = |(suffix, unit)| Channel { name: format!("{}{suffix}", self.name), unit };
        self.measure.components().into_iter().map(channel).collect()
    }
}

impl Measure {
    /// A point that it measures at, if it has a place.
    pub(crate) fn point(&self) -> Option<Vec3> {
        match *self {
            Self::Height { x, z } | Self::Level { x, z } => Some(Vec3::new(x, 0.0, z)),
            Self::Pressure { position }
            | Self::Velocity { position }
            | Self::Temperature { position }
            | Self::Salinity { position } => Some(position),
            Self::Discharge { x, y, z } => Some([x, y, z].map(Option::unwrap_or_default).into()),
            _ => None,
        }
    }

    /// What each of its values adds to its name, and its unit.
    pub(crate) fn components(&self) -> Vec<(&'static str, &'static str)> {
        let vector = |suffixes: [&'static str; 3], unit| suffixes.map(|suffix| (suffix, unit));
        let plain = |unit| vector(["_x", "_y", "_z"], unit);
        match self {
            Self::Height { .. } | Self::Level { .. } | Self::Front { .. } => vec![("", "m")],
            Self::Pressure { .. } => vec![("", "Pa")],
            Self::Temperature { .. } => vec![("", "°C")],
            Self::Salinity { .. } => vec![("", "g/kg")],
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
    pub(crate) fn solid(&self) -> Option<usize> {
        self.clone().solid_mut().copied()
    }

    pub(crate) fn solid_mut(&mut self) -> Option<&mut usize> {
        match self {
            Self::Force { solid } | Self::Moment { solid, .. } => solid.as_mut(),
            Self::Motion { solid } => Some(solid),
            _ => None,
        }
    }

    /// Whether it is of what the liquid does to a solid or to the tank.
    pub(crate) fn is_load(&self) -> bool {
        matches!(self, Self::Force { .. } | Self::Moment { .. })
    }

    /// Whether it is on a solid or on the tank.
    pub(crate) fn has_solid(&self) -> bool {
        matches!(self, Self::Force { .. } | Self::Moment { .. } | Self::Motion { .. })
    }
}
