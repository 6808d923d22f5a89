//! The shapes that fluids, solids and drains take.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, ensure};
use nalgebra::{Isometry3, Point3, UnitQuaternion, Vector2};

use super::Vec3;
use super::error::{Error, Result};
use super::mesh::{Detail, Mesh, Model, Playing, Sizing, Terrain, Up, Volume, bounds, open_model};
use crate::files::input;

pub const MAX_CUTS: usize = 100;

/// A box, a sphere, a cylinder or a mesh, at a place in the tank.
#[derive(Clone, Debug, PartialEq)]
pub struct Shape {
    pub(crate) geometry: Geometry,
    /// From the geometry's own frame to the tank's.
    pub(crate) pose: Isometry3<f64>,
    /// If other shapes are cut out of it, `geometry` is the mesh of what is left.
    pub(crate) carving: Option<Arc<Carving>>,
}

/// What a shape that has cuts was made from, in its own frame.
#[derive(Debug, PartialEq)]
pub struct Carving {
    pub whole: Geometry,
    pub cuts: Vec<Shape>,
}

/// A shape in its own frame, at its final scale.
#[derive(Clone, Debug, PartialEq)]
pub enum Geometry {
    Box {
        half_size: Vec3,
    },
    Sphere {
        radius: f64,
    },
    /// Along y.
    Cylinder {
        radius: f64,
        half_height: f64,
    },
    Mesh(Arc<Mesh>),
}

impl Shape {
    pub(crate) fn new(geometry: Geometry, position: Vec3) -> Self {
        Self::posed(geometry, position.into())
    }

    pub(crate) fn posed(geometry: Geometry, pose: Isometry3<f64>) -> Self {
        Self { geometry, pose, carving: None }
    }

    /// A box, by its lowest and its highest corner.
    pub fn cuboid(min: impl Into<Vec3>, max: impl Into<Vec3>) -> Self {
        let (min, max) = (min.into(), max.into());
        Self::new(Geometry::Box { half_size: (max - min) / 2.0 }, (min + max) / 2.0)
    }

    /// A box, by its centre and the lengths of its sides.
    pub fn cuboid_around(center: impl Into<Vec3>, size: impl Into<Vec3>) -> Self {
        Self::new(Geometry::Box { half_size: size.into() / 2.0 }, center.into())
    }

    /// A ball.
    pub fn sphere(center: impl Into<Vec3>, radius: f64) -> Self {
        Self::new(Geometry::Sphere { radius }, center.into())
    }

    /// An upright cylinder.
    pub fn cylinder(center: impl Into<Vec3>, radius: f64, height: f64) -> Self {
        Self::new(Geometry::Cylinder { radius, half_height: height / 2.0 }, center.into())
    }

    /// A mesh. Each face lists three or more indices into `vertices`.
    pub fn mesh(vertices: &[Vec3], faces: &[impl AsRef<[u32]>]) -> Result<Self> {
        let model = Model::from_faces(vertices, faces).context("can't make the mesh");
        model.map(Self::of_model).map_err(Error::file)
    }

    /// The mesh in a glTF, OBJ, STL or PLY file, in the file's own coordinates. The name can also be that
    /// of a built-in mesh, such as `builtin:duck`.
    pub fn load_mesh(file: impl AsRef<Path>) -> Result<Self> {
        let model =
            open_model(&file.as_ref().to_string_lossy(), Path::new(""), &Default::default());
        model.map(Self::of_model).map_err(Error::file)
    }

    fn of_model(model: Model) -> Self {
        let mesh = Mesh::new(model.into(), Sizing::default());
        Self::new(Geometry::Mesh(mesh.clone()), mesh.offset)
    }

    /// The same shape with its centre, or a mesh's origin, at another place.
    pub fn at(mut self, position: impl Into<Vec3>) -> Self {
        self.pose.translation.vector = position.into();
        self
    }

    /// The same shape, turned about its position by a rotation vector in degrees: `[0.0, 30.0, 0.0]`
    /// turns it by 30° about y. It replaces any earlier rotation.
    pub fn rotated(mut self, degrees: impl Into<Vec3>) -> Self {
        self.pose.rotation = UnitQuaternion::new(degrees.into().map(f64::to_radians));
        self
    }

    /// The same shape with another cut out of it. That one's position is relative to this one's, and along its
    /// own axes. A mesh must be closed.
    pub fn cut(self, other: Self) -> Result<Self> {
        let cuts = self.cuts().iter().cloned().chain([other]).collect();
        self.whole().carved(cuts).context("can't cut the shape").map_err(Error::file)
    }

    pub(crate) fn carved(self, cuts: Vec<Self>) -> anyhow::Result<Self> {
        if cuts.is_empty() {
            return Ok(self);
        }
        ensure!(!self.is_terrain(), "terrain can't be cut");
        ensure!(cuts.len() <= MAX_CUTS, "it has more than the limit of {MAX_CUTS} cuts");
        ensure!(cuts.iter().all(|it| it.carving.is_none()), "a cut can't have cuts of its own");
        ensure!(self.playing().is_none(), "a mesh that moves can't be cut. Give it `speed = 0`");
        let cut = |rest: Volume, cut: &Self| rest.without(&cut.geometry.volume()?, cut.pose);
        let (vertices, triangles) = cuts.iter().try_fold(self.geometry.volume()?, cut)?.faces();
        let sizing = Sizing { closed: Some(true), ..Sizing::default() };
        let rest = Mesh::new(Model::from_faces(&vertices, &triangles)?.into(), sizing);
        ensure!(
            rest.offset == Vec3::zeros(),
            "a mesh so far from its origin can't be cut. Give it a `fit`"
        );
        let carving = Some(Carving { whole: self.geometry, cuts }.into());
        Ok(Self { geometry: Geometry::Mesh(rest), pose: self.pose, carving })
    }

    /// The shape before its cuts.
    pub(crate) fn whole(&self) -> Self {
        Self::posed(self.uncut().clone(), self.pose)
    }

    pub(crate) fn uncut(&self) -> &Geometry {
        self.carving.as_ref().map_or(&self.geometry, |it| &it.whole)
    }

    pub(crate) fn cuts(&self) -> &[Self] {
        self.carving.as_ref().map_or(&[], |it| &it.cuts)
    }

    /// Its key in a scene file.
    pub(crate) fn key(&self) -> &'static str {
        self.uncut().key()
    }

    /// The models of the meshes that it was made from.
    pub(crate) fn models(&self) -> impl Iterator<Item = &Arc<Model>> {
        let parts = [self.uncut()].into_iter().chain(self.cuts().iter().map(|it| &it.geometry));
        parts.filter_map(|it| if let Geometry::Mesh(mesh) = it { Some(&mesh.model) } else { None })
    }

    /// Its mesh's animation, if that moves it.
    pub(crate) fn playing(&self) -> Option<Playing<'_>> {
        Playing::of(self.as_mesh()?).filter(|it| it.moves())
    }

    /// The mesh in a file, or `builtin:NAME`, with its middle at `center` and `size` at its longest.
    pub(crate) fn mesh_fitted(file: &Path, center: Vec3, size: f64) -> anyhow::Result<Self> {
        let model = open_model(&file.to_string_lossy(), Path::new(""), &Default::default())?;
        // STL has no word on it, but comes from CAD programs and slicers, where z is up.
        let up = if input::extension(file) == "stl" { Up::Z } else { Up::Y };
        let sizing = Sizing { fit: Some(size), up, ..Sizing::default() };
        Ok(Self::new(Geometry::Mesh(Mesh::new(model.into(), sizing)), center))
    }

    /// The heights or the sheet in a file, stretched over the floor of a tank.
    pub(crate) fn terrain_fitted(file: &Path, tank: Vec3) -> anyhow::Result<Self> {
        let model = open_model(&file.to_string_lossy(), Path::new(""), &Default::default())?;
        let terrain = Terrain { size: Some(Vec3::new(tank.x, tank.y / 2.0, tank.z)), floor: 0.0 };
        let sizing = Sizing { terrain: Some(terrain), ..Sizing::default() };
        Ok(Self::new(Geometry::Mesh(Mesh::new(model.into(), sizing)), Vec3::zeros()))
    }

    /// The heights in a file at their true size, with the lowest at the floor. Returns that size too.
    pub(crate) fn terrain_on_floor(file: &Path) -> anyhow::Result<(Self, Vec3)> {
        let model =
            Arc::new(open_model(&file.to_string_lossy(), Path::new(""), &Default::default())?);
        let sizing =
            |floor| Sizing { terrain: Some(Terrain { size: None, floor }), ..Sizing::default() };
        let (low, high) = bounds(&sizing(0.0).apply(&model).0);
        let mesh = Mesh::new(model, sizing(low.y));
        Ok((Self::new(Geometry::Mesh(mesh), Vec3::new(0.0, 0.0 - low.y, 0.0)), high - low))
    }

    pub(crate) fn as_mesh(&self) -> Option<&Arc<Mesh>> {
        if let Geometry::Mesh(mesh) = &self.geometry { Some(mesh) } else { None }
    }

    pub(crate) fn is_terrain(&self) -> bool {
        self.as_mesh().is_some_and(|mesh| mesh.is_terrain())
    }

    /// The lowest and highest corner of a box around it, in the tank's frame.
    pub fn bounds(&self) -> (Vec3, Vec3) {
        self.geometry.bounds_at(self.pose)
    }
}

impl Geometry {
    /// Its key in a scene file.
    fn key(&self) -> &'static str {
        match self {
            Self::Box { .. } => "box",
            Self::Sphere { .. } => "sphere",
            Self::Cylinder { .. } => "cylinder",
            Self::Mesh(mesh) if mesh.is_terrain() => "terrain",
            Self::Mesh(_) => "mesh",
        }
    }

    fn volume(&self) -> anyhow::Result<Volume> {
        Ok(match *self {
            Self::Box { half_size } => Volume::cuboid(half_size),
            Self::Sphere { radius } => Volume::sphere(radius),
            Self::Cylinder { radius, half_height } => Volume::cylinder(radius, half_height),
            Self::Mesh(ref mesh) => Volume::mesh(&mesh.vertices, &mesh.triangles)?,
        })
    }

    /// The signed distance to the surface, negative inside. A mesh's is rough.
    pub fn distance(&self, point: Vec3) -> f64 {
        match self {
            Self::Box { half_size } => {
                let beyond = point.abs() - half_size;
                beyond.sup(&Vec3::zeros()).norm() + beyond.max().min(0.0)
            }
            Self::Sphere { radius } => point.norm() - radius,
            Self::Cylinder { radius, half_height } => {
                let beyond = Vector2::new(point.xz().norm() - radius, point.y.abs() - half_height);
                beyond.sup(&Vector2::zeros()).norm() + beyond.max().min(0.0)
            }
            Self::Mesh(mesh) => mesh.field(Detail::ROUGH).distance(point),
        }
    }

    /// The lowest and highest corner of the box around it.
    pub fn bounds(&self) -> (Vec3, Vec3) {
        let half_size = match self {
            Self::Box { half_size } => *half_size,
            Self::Sphere { radius } => Vec3::repeat(*radius),
            Self::Cylinder { radius, half_height } => Vec3::new(*radius, *half_height, *radius),
            Self::Mesh(mesh) => return mesh.bounds,
        };
        (-half_size, half_size)
    }

    /// The same once it is put in a pose.
    pub fn bounds_at(&self, pose: Isometry3<f64>) -> (Vec3, Vec3) {
        let (low, high) = self.bounds();
        let middle = pose * Point3::from((low + high) / 2.0);
        let reach = pose.rotation.to_rotation_matrix().matrix().abs() * (high - low) / 2.0;
        (middle.coords - reach, middle.coords + reach)
    }
}

/// The middles of a grid of cells over a box, with x running fastest.
pub fn grid_points(first: Vec3, pitch: Vec3, counts: [usize; 3]) -> impl Iterator<Item = Vec3> {
    let [nx, ny, nz] = counts;
    (0..nz)
        .flat_map(move |z| (0..ny).flat_map(move |y| (0..nx).map(move |x| [x, y, z])))
        .map(move |index| first + Vec3::from(index.map(|n| n as f64 + 0.5)).component_mul(&pitch))
}
