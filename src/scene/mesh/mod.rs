//! Triangle meshes: read from files, brought to size, and turned into distance fields.

mod field;
mod model;
mod obj;
mod orientation;
mod ply;
mod polygons;
mod stl;
#[cfg(test)]
pub mod tests;
mod vertices;
mod voxelize;

use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};

pub use field::DistanceField;
pub use model::{Model, Models};

use super::Vec3;
use vertices::{bounds, widen};

/// A [`Model`] at its size in the scene.
#[derive(Debug)]
pub struct Mesh {
    pub vertices: Vec<[f32; 3]>,
    pub triangles: Vec<[u32; 3]>,
    /// The lowest and highest corner of the box around it.
    pub bounds: (Vec3, Vec3),
    pub model: Arc<Model>,
    pub sizing: Sizing,
    field: OnceLock<DistanceField>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sizing {
    pub scale: Vec3,
    /// After scaling it is centred, and its longest side is made this long.
    pub fit: Option<f64>,
}

impl Default for Sizing {
    fn default() -> Self {
        Self { scale: Vec3::repeat(1.0), fit: None }
    }
}

impl Mesh {
    /// Equal meshes are one mesh, so that a copy of a solid or a reloaded scene costs no new field.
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
        let (low, high) = bounds(&model.vertices);
        let (middle, scale) = match sizing.fit {
            Some(size) => {
                let longest = (high - low).component_mul(&sizing.scale).max();
                ((low + high) / 2.0, sizing.scale * size / longest)
            }
            None => (Vec3::zeros(), sizing.scale),
        };
        let resize = |&vertex| (widen(vertex) - middle).component_mul(&scale).cast::<f32>().into();
        let vertices: Vec<[f32; 3]> = model.vertices.iter().map(resize).collect();
        let (bounds, triangles) = (bounds(&vertices), model.triangles.clone());
        Self { vertices, triangles, bounds, model, sizing, field: OnceLock::new() }
    }

    /// Computed at the first call, which is too slow to make within a frame.
    pub fn field(&self) -> &DistanceField {
        self.field.get_or_init(|| voxelize::field_of(&self.vertices, &self.triangles))
    }
}

impl PartialEq for Mesh {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || (self.sizing == other.sizing && self.model == other.model)
    }
}
