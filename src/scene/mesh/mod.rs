//! Triangle meshes: reading and scaling them, and deriving the distance fields, moments and
//! collision shapes that the solvers need.

mod animation;
mod boolean;
mod cached_field;
mod collider;
mod field;
mod gltf;
mod holes;
mod model;
mod moments;
mod mtl;
mod nearest;
mod obj;
mod orientation;
mod paint;
mod playing;
mod ply;
mod polygons;
mod reading;
mod remesh;
mod rig;
mod samples;
mod sequence;
mod sheets;
mod side_files;
mod silhouette;
mod sizing;
mod stl;
mod terrain;
#[cfg(test)]
pub mod tests;
mod tree;
mod triangle;
mod vertices;
mod voxelize;
mod winding;

use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};
use std::time::Instant;

pub use animation::Animation;
pub use boolean::Volume;
pub use field::{BRICK, DistanceField};
pub use model::Model;
pub use moments::Moments;
use nalgebra::Matrix4;
pub use paint::{CornerPaint, Paint, UNPAINTED};
pub use playing::{PlacedFrame, Playhead, Playing};
use rapier3d::prelude::SharedShape;
#[cfg(test)]
pub use reading::read_model;
pub use reading::{built_in_meshes, open_model};
pub use samples::SampledSurface;
pub use silhouette::Silhouette;
pub use sizing::{Sizing, Terrain, Up};
pub use vertices::{bounds, bounds_of};

use self::triangle::Vector;
use self::vertices::widen;
use self::voxelize::Resolution;
use super::Vec3;

/// A mesh caches three distance fields: a rough one for counting particles, the current one, and
/// the previous one.
const CACHED_FIELDS: usize = 3;
/// How far terrain extends below the tank's floor, as a fraction of its longest side.
const GROUND_DEPTH: f64 = 0.03;

/// A [`Model`] at its size in the scene. Slow results are computed on first use, and cached.
#[derive(Debug)]
pub struct Mesh {
    pub vertices: Vec<[f32; 3]>,
    pub triangles: Vec<[u32; 3]>,
    /// The lowest and the highest corner of the bounding box.
    pub bounds: (Vec3, Vec3),
    /// The map coordinates of the mesh's local origin. It is zero unless the file has map
    /// coordinates.
    pub offset: Vec3,
    pub model: Arc<Model>,
    pub sizing: Sizing,
    /// From the model's coordinates to the mesh's.
    to_own: Matrix4<f64>,
    /// Whether the model's animation moves any of its vertices.
    can_move: bool,
    /// The node of the model's rig that carries all of it without changing its shape.
    rigid_carrier: Option<usize>,
    /// Whether it is one moment of an animation.
    pub is_posed: bool,
    area: OnceLock<f64>,
    inside: OnceLock<Moments>,
    /// The collision shapes as a fixed solid and as a body.
    colliders: [OnceLock<Option<SharedShape>>; 2],
    samples: OnceLock<Option<Arc<SampledSurface>>>,
    fields: Mutex<Vec<(Detail, Resolution, Arc<DistanceField>)>>,
}

/// The requirements for a distance field.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Detail {
    pub spacing: f64,
    /// A box, in the mesh's own frame, that no fluid can leave. The field need only cover this box.
    pub within: Option<(Vec3, Vec3)>,
    /// Whether the mesh describes a volume, and so counts as closed unless the scene says
    /// otherwise.
    pub is_volume: bool,
}

impl Detail {
    /// A field that is quick to build, and good enough for an estimate.
    pub const ROUGH: Self = Self { spacing: f64::INFINITY, within: None, is_volume: false };
}

impl Mesh {
    /// Returns an existing mesh if an equal one is in use, so that a copied solid or a reloaded
    /// scene shares its cached fields.
    pub fn new(model: Arc<Model>, sizing: Sizing) -> Arc<Self> {
        static IN_USE: Mutex<Vec<Weak<Mesh>>> = Mutex::new(Vec::new());
        let mut in_use = IN_USE.lock().unwrap_or_else(PoisonError::into_inner);
        in_use.retain(|mesh| mesh.strong_count() > 0);
        let equal = |mesh: &Arc<Self>| {
            let same_file = mesh.model.name == model.name && mesh.model.path == model.path;
            same_file && mesh.sizing == sizing && mesh.model == model
        };
        in_use.iter().filter_map(Weak::upgrade).find(equal).unwrap_or_else(|| {
            let mesh = Arc::new(Self::sized(model, sizing));
            in_use.push(Arc::downgrade(&mesh));
            mesh
        })
    }

    fn sized(model: Arc<Model>, sizing: Sizing) -> Self {
        let ((mut vertices, offset), mut triangles) =
            (sizing.apply(&model), model.triangles.clone());
        if let Some(Terrain { floor, .. }) = sizing.terrain {
            let (low, high) = bounds(&vertices);
            let bottom = low.y.min(floor) - GROUND_DEPTH * (high - low).max();
            terrain::ground::close(model.holes(), bottom as f32, &mut vertices, &mut triangles);
        }
        let to_own = sizing.matrix(&model);
        let can_move = model.animation.as_ref().is_some_and(|it| it.moves_vertices());
        let rig = model.animation.as_deref().and_then(Animation::rig);
        let rigid_carrier = rig.and_then(|rig| rig.rigid_carrier(to_own));
        let (bounds, (area, inside, colliders, samples, fields)) =
            (bounds(&vertices), Default::default());
        Self {
            vertices,
            triangles,
            bounds,
            offset,
            model,
            sizing,
            to_own,
            can_move,
            rigid_carrier,
            is_posed: false,
            area,
            inside,
            colliders,
            samples,
            fields,
        }
    }

    /// The same mesh with other vertices, which are those of `model`.
    fn posed(&self, model: Arc<Model>, vertices: Vec<[f32; 3]>) -> Self {
        let (bounds, (area, inside, colliders, samples, fields)) =
            (bounds(&vertices), Default::default());
        let triangles = model.triangles.clone();
        Self {
            vertices,
            triangles,
            bounds,
            model,
            is_posed: true,
            area,
            inside,
            colliders,
            samples,
            fields,
            ..*self
        }
    }

    pub fn is_terrain(&self) -> bool {
        self.sizing.terrain.is_some()
    }

    /// The colours that its file gives its triangles. Terrain has more triangles than its file.
    pub fn paint(&self) -> Option<&Arc<Paint>> {
        self.model.paint.as_ref().filter(|_| !self.is_terrain())
    }

    /// Splits the faces into those of closed parts and those of sheets.
    pub fn faces(&self, is_volume: bool) -> [Vec<[u32; 3]>; 2] {
        let closed = self.sizing.closed.or((is_volume || self.is_terrain()).then_some(true));
        let mut faces = [Vec::new(), Vec::new()];
        for (index, &face) in self.triangles.iter().enumerate() {
            let is_closed = closed.unwrap_or_else(|| self.model.sheets().get(index) != Some(&true));
            faces[usize::from(!is_closed)].push(face);
        }
        faces
    }

    /// Whether any part of the mesh is a sheet, with no inside, when it is used as a solid.
    pub fn has_sheets(&self) -> bool {
        let is_open = || !self.model.sheets().is_empty();
        !self.is_terrain() && self.sizing.closed.map_or_else(is_open, |closed| !closed)
    }

    pub fn corners(&self, face: &[u32; 3]) -> [Vec3; 3] {
        face.map(|corner| widen(self.vertices[corner as usize]))
    }

    /// The faces, simplified to at most `most` triangles where that is possible.
    pub fn simplified(&self, most: usize) -> Vec<[u32; 3]> {
        remesh::simplify(&self.vertices, &self.triangles, self.area(), most)
    }

    /// The moments of the enclosed volume.
    pub fn moments(&self) -> Moments {
        *self.inside.get_or_init(|| Moments::of_inside(&self.vertices, &self.faces(false)[0]))
    }

    pub fn collider(&self, is_body: bool) -> Option<SharedShape> {
        let make = || match is_body {
            true => collider::for_body(
                &self.vertices,
                &self.triangles,
                self.area(),
                self.moments().volume,
            ),
            false => collider::exact(&self.vertices, &self.triangles),
        };
        self.colliders[usize::from(is_body)].get_or_init(make).clone()
    }

    /// For the contacts of a body that is closed, concave and not thin.
    pub fn samples(&self) -> Option<Arc<SampledSurface>> {
        let make = || {
            let collider = self.collider(true).filter(|_| !self.has_sheets())?;
            let (mesh, thickness) =
                (collider.as_trimesh()?, 2.0 * self.moments().volume / self.area());
            SampledSurface::of(mesh, self.field(Detail::ROUGH), thickness).map(Arc::new)
        };
        self.samples.get_or_init(make).clone()
    }

    /// Returns a cached distance field, or builds one. Building is too slow to do within a frame.
    pub fn field(&self, mut detail: Detail) -> Arc<DistanceField> {
        detail.is_volume &= self.has_sheets();
        let fields = || self.fields.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((.., field)) = fields().iter().find(|(known, ..)| *known == detail) {
            return field.clone();
        }
        let triangles = self.triangles().map(|triangle| triangle.map(Vector::from));
        let resolution = Resolution::choose(
            triangles,
            (self.area(), self.bounds),
            detail.spacing,
            detail.within,
        );
        let alike = fields().iter().find_map(|(known, its_resolution, field)| {
            (known.is_volume == detail.is_volume && *its_resolution == resolution)
                .then(|| field.clone())
        });
        let field = alike.unwrap_or_else(|| {
            let [closed, sheets] = self.faces(detail.is_volume);
            let began = Instant::now();
            let field = cached_field::get(&self.vertices, [&closed, &sheets], resolution);
            let (name, cell) = (&self.model.name, field.cell);
            tracing::debug!("{name} took {:.2?} for cells of {cell:.4} m", began.elapsed());
            field.into()
        });
        let mut fields = fields();
        fields.insert(0, (detail, resolution, field.clone()));
        fields.truncate(CACHED_FIELDS);
        field
    }

    /// A field that is quick enough to build while a scene runs. It is not cached.
    pub fn quick_field(&self, spacing: f64) -> DistanceField {
        let [closed, sheets] = self.faces(false);
        voxelize::field_of(
            &self.vertices,
            [&closed, &sheets],
            Resolution::quick(self.area(), self.bounds, spacing),
        )
    }

    fn triangles(&self) -> impl Iterator<Item = [[f32; 3]; 3]> {
        self.triangles.iter().map(|face| face.map(|corner| self.vertices[corner as usize]))
    }

    pub fn area(&self) -> f64 {
        let area = |corners: [[f32; 3]; 3]| f64::from(triangle::area(&corners.map(Vector::from)));
        *self.area.get_or_init(|| self.triangles().map(area).sum())
    }
}

impl PartialEq for Mesh {
    fn eq(&self, other: &Self) -> bool {
        let is_alike = || self.sizing == other.sizing && self.model == other.model;
        std::ptr::eq(self, other) || (!self.is_posed && !other.is_posed && is_alike())
    }
}
