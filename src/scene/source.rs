//! Where a scene's liquid comes from.

use nalgebra::{Isometry3, Rotation3};

use super::{Shape, Vec3};

#[derive(Clone, Debug, PartialEq)]
pub struct Fluid {
    pub region: Region,
    pub material: usize,
    pub velocity: Vec3,
    /// sRGB.
    pub dye: Option<[f32; 3]>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Region {
    Shape(Shape),
    Fill(Fill),
}

/// All that connects to a point, up to a level.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fill {
    pub from: Vec3,
    pub level: f64,
}

/// A nozzle.
#[derive(Clone, Debug, PartialEq)]
pub struct Emitter {
    pub position: Vec3,
    /// Of unit length.
    pub direction: Vec3,
    pub opening: Opening,
    pub speed: f64,
    pub material: usize,
    pub start: f64,
    pub stop: Option<f64>,
    pub dye: Option<[f32; 3]>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Opening {
    Round {
        diameter: f64,
    },
    /// The width is level, unless the nozzle points along y: then it is along x.
    Rectangle {
        width: f64,
        height: f64,
    },
}

impl Fluid {
    pub fn shape(&self) -> Option<&Shape> {
        if let Region::Shape(shape) = &self.region { Some(shape) } else { None }
    }

    /// The lowest and highest corner of a box that holds it, in a tank of this size.
    pub fn bounds(&self, tank: Vec3) -> (Vec3, Vec3) {
        match &self.region {
            Region::Shape(shape) => shape.bounds(),
            Region::Fill(fill) => (Vec3::zeros(), Vec3::new(tank.x, fill.level, tank.z)),
        }
    }
}

impl Region {
    /// Its key in a scene file.
    pub fn key(&self) -> &'static str {
        match self {
            Self::Shape(shape) => shape.geometry.key(),
            Self::Fill(_) => "fill",
        }
    }
}

impl Emitter {
    /// From a frame with the opening's middle at its origin, its width along x and its jet along y.
    pub fn pose(&self) -> Isometry3<f64> {
        let along = self.direction;
        let level = Vec3::y().cross(&along).try_normalize(1e-6).unwrap_or_else(Vec3::x);
        let turn = Rotation3::from_basis_unchecked(&[level, along, level.cross(&along)]);
        Isometry3::from_parts(self.position.into(), turn.into())
    }
}

impl Opening {
    /// Its diameter, or its longer side.
    pub fn span(self) -> f64 {
        match self {
            Self::Round { diameter } => diameter,
            Self::Rectangle { width, height } => width.max(height),
        }
    }

    pub fn area(self) -> f64 {
        match self {
            Self::Round { diameter } => std::f64::consts::FRAC_PI_4 * diameter * diameter,
            Self::Rectangle { width, height } => width * height,
        }
    }
}
