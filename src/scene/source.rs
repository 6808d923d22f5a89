//! Where a scene's liquid comes from.

use nalgebra::{Isometry3, Rotation3};

use super::mesh::Silhouette;
use super::{Shape, Vec3};

/// Liquid that is in the tank at the start. Solids displace it.
#[derive(Clone, Debug, PartialEq)]
pub struct Fluid {
    /// Where it is.
    pub region: Region,
    /// An index into the world's materials.
    pub material: usize,
    /// The velocity that it starts with.
    pub velocity: Vec3,
    /// A colour that it carries and mixes, in sRGB from 0 to 1.
    pub dye: Option<[f32; 3]>,
    /// In °C. With `None` it is the material's.
    pub temperature: Option<f64>,
    /// The salt that its liquid carries, in g/kg.
    pub salinity: Option<f64>,
}

/// The space that a fluid takes up.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Region {
    /// The inside of a shape.
    Shape(Shape),
    /// A flooded space.
    Fill(Fill),
}

/// All the space that connects to a point, up to a level.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fill {
    /// Any point in the water, or above it.
    pub from: Vec3,
    /// The y of the surface.
    pub level: f64,
}

/// A nozzle.
#[derive(Clone, Debug, PartialEq)]
pub struct Emitter {
    /// The middle of its opening.
    pub position: Vec3,
    /// Where it points.
    pub direction: Vec3,
    /// The shape and size of its opening.
    pub opening: Opening,
    /// A mesh that takes the place of the opening, placed relative to `position`. The liquid leaves from all of
    /// it that is seen from in front.
    pub mesh: Option<Shape>,
    /// How fast the liquid leaves. The nozzle delivers its area times this speed.
    pub speed: f64,
    /// An index into the world's materials.
    pub material: usize,
    /// The time at which it opens.
    pub start: f64,
    /// The time at which it closes, if it does.
    pub stop: Option<f64>,
    /// A colour that its liquid carries and mixes, in sRGB from 0 to 1.
    pub dye: Option<[f32; 3]>,
    /// In °C. With `None` it is the material's.
    pub temperature: Option<f64>,
    /// The salt that its liquid carries, in g/kg.
    pub salinity: Option<f64>,
}

/// Rain, which falls evenly on the whole tank. It is laid at rest on whatever is uppermost.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rain {
    /// The depth that falls in an hour, in millimetres.
    pub mm_per_hour: f64,
    /// An index into the world's materials.
    pub material: usize,
}

impl Rain {
    /// The volume that falls on a tank of this size, in m³/s.
    pub(crate) fn discharge(self, tank: Vec3) -> f64 {
        self.mm_per_hour / 3.6e6 * tank.x * tank.z
    }
}

/// The opening of an [`Emitter`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Opening {
    /// A circle.
    Round {
        /// Its width.
        diameter: f64,
    },
    /// A slot.
    Rectangle {
        /// The side that is level. If the nozzle points along y, it is the side along x.
        width: f64,
        /// The other side.
        height: f64,
    },
}

impl From<Shape> for Region {
    fn from(shape: Shape) -> Self {
        Self::Shape(shape)
    }
}

impl From<Fill> for Region {
    fn from(fill: Fill) -> Self {
        Self::Fill(fill)
    }
}

impl Fluid {
    pub(crate) fn shape(&self) -> Option<&Shape> {
        if let Region::Shape(shape) = &self.region { Some(shape) } else { None }
    }

    /// The lowest and highest corner of a box that holds it, in a tank of this size.
    pub(crate) fn bounds(&self, tank: Vec3) -> (Vec3, Vec3) {
        match &self.region {
            Region::Shape(shape) => shape.bounds(),
            Region::Fill(fill) => (Vec3::zeros(), Vec3::new(tank.x, fill.level, tank.z)),
        }
    }
}

impl Region {
    /// Its key in a scene file.
    pub(crate) fn key(&self) -> &'static str {
        match self {
            Self::Shape(shape) => shape.key(),
            Self::Fill(_) => "fill",
        }
    }
}

impl Emitter {
    /// From a frame with the opening's middle at its origin, its width along x and its jet along y.
    pub(crate) fn pose(&self) -> Isometry3<f64> {
        let along = self.direction;
        let level = Vec3::y().cross(&along).try_normalize(1e-6).unwrap_or_else(Vec3::x);
        let turn = Rotation3::from_basis_unchecked(&[level, along, level.cross(&along)]);
        Isometry3::from_parts(self.position.into(), turn.into())
    }

    /// What its mesh covers, in the frame of [`pose`](Self::pose).
    pub(crate) fn silhouette(&self, coarsest: f64) -> Option<Silhouette> {
        let shape = self.mesh.as_ref()?;
        let (mesh, pose) = (shape.as_mesh()?, self.pose().rotation.inverse() * shape.pose);
        let placed =
            |&vertex: &[f32; 3]| pose.transform_point(&vertex.map(f64::from).into()).coords;
        Some(Silhouette::of(
            &Vec::from_iter(mesh.vertices.iter().map(placed)),
            &mesh.triangles,
            coarsest,
        ))
    }

    /// The area of its jet.
    pub(crate) fn area(&self) -> f64 {
        self.silhouette(f64::INFINITY).map_or_else(|| self.opening.area(), |it| it.area())
    }

    /// The two sides of a rectangle round its jet.
    pub(crate) fn sides(&self) -> [f64; 2] {
        match (&self.mesh, self.opening) {
            (Some(shape), _) => {
                let (low, high) =
                    shape.geometry.bounds_at(self.pose().rotation.inverse() * shape.pose);
                (high - low).xz().into()
            }
            (None, Opening::Round { diameter }) => [diameter; 2],
            (None, Opening::Rectangle { width, height }) => [width, height],
        }
    }

    /// The longer of those sides.
    pub(crate) fn span(&self) -> f64 {
        self.sides().into_iter().fold(0.0, f64::max)
    }
}

impl Opening {
    fn area(self) -> f64 {
        match self {
            Self::Round { diameter } => std::f64::consts::FRAC_PI_4 * diameter * diameter,
            Self::Rectangle { width, height } => width * height,
        }
    }
}
