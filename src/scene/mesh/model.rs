//! A model is a mesh as read from its file, before it is scaled.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use anyhow::{Result, ensure};

use super::animation::Animation;
use super::holes::Hole;
use super::paint::Paint;
use super::polygons::{Polygons, Triangulated};
use super::terrain::Heights;
use super::vertices::{bounds, widen};
use super::{polygons, sheets};
use crate::files::input;
use crate::scene::{Cutout, Georeference, Picks, Vec3};

/// The limit on surface area, in squares of the longest side. A cube has 6. Far more than that
/// means detail too fine for a distance field.
const MAX_AREA: f64 = 200.0;

/// The extensions of the files that hold a grid of heights on a map.
pub const RASTERS: [&str; 4] = ["asc", "tif", "tiff", "xyz"];

#[derive(Debug)]
pub struct Model {
    /// The file's name as the scene spells it.
    pub name: String,
    /// The absolute path, or `None` if the model is built in or came from a checkpoint.
    pub path: Option<PathBuf>,
    /// Every file that was read for it.
    pub inputs: Vec<PathBuf>,
    /// The point that the vertices are relative to. It is zero unless the file has map coordinates.
    pub origin: Vec3,
    pub vertices: Vec<[f32; 3]>,
    pub triangles: Vec<[u32; 3]>,
    /// The latitude of the centre, if the model is a grid that seems to be in degrees, and doesn't say.
    pub latitude: Option<f64>,
    /// `None` unless it comes from a raster.
    pub georeference: Option<Georeference>,
    pub picks: Picks,
    pub paint: Option<Arc<Paint>>,
    /// The vertices are those of its start.
    pub animation: Option<Arc<Animation>>,
    holes: OnceLock<Vec<Hole>>,
    sheets: OnceLock<Vec<bool>>,
}

impl PartialEq for Model {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
            || (self.origin == other.origin
                && self.georeference == other.georeference
                && self.vertices == other.vertices
                && self.triangles == other.triangles
                && self.picks == other.picks
                && self.paint == other.paint
                && self.animation == other.animation)
    }
}

impl Model {
    /// Whether a file of this name is a raster or a picture of heights.
    pub fn is_grid(path: &Path) -> bool {
        let extension = input::extension(path);
        extension == "png" || RASTERS.contains(&&*extension)
    }

    /// The model is named by a hash of its contents, because a checkpoint identifies models by
    /// name.
    pub fn from_faces(vertices: &[Vec3], faces: &[impl AsRef<[u32]>]) -> Result<Self> {
        let mut polygons = Polygons::default();
        vertices.iter().try_for_each(|&vertex| polygons.add_vertex(vertex.into()).map(drop))?;
        faces.iter().try_for_each(|face| polygons.add_face(face.as_ref()))?;
        let origin = polygons.origin();
        let model = Self::of_triangles("the mesh", origin, polygons.into_triangles(origin)?)?;
        let mut sum = crc32fast::Hasher::new();
        sum.update(bytemuck::cast_slice(model.origin.as_slice()));
        sum.update(bytemuck::cast_slice(&model.vertices));
        sum.update(bytemuck::cast_slice(&model.triangles));
        Ok(Self { name: format!("mesh-{:08x}.obj", sum.finalize()), ..model })
    }

    pub(super) fn of_triangles(name: &str, origin: Vec3, mesh: Triangulated) -> Result<Self> {
        let model = Self {
            paint: mesh.paint.map(Arc::new),
            ..Self::new(name, origin, mesh.vertices, mesh.triangles)?
        };
        if let Some(step) = model.visible_rounding() {
            tracing::warn!(
                "{name} has map coordinates in single precision, with steps of {step}, and may have lost \
                 its shape when it was saved. Save it as OBJ, or near the origin"
            );
        }
        Ok(model)
    }

    pub(super) fn of_heights(name: &str, heights: Heights) -> Result<Self> {
        let (origin, latitude, georeference) =
            (heights.origin, heights.latitude, heights.georeference.clone());
        let (vertices, triangles) = heights.into_triangles(name)?;
        Ok(Self { latitude, georeference, ..Self::new(name, origin, vertices, triangles)? })
    }

    pub fn cutout(&self) -> Cutout {
        let (crop, is_walled) =
            self.georeference.as_ref().map_or((None, false), |it| (it.crop, it.is_walled));
        Cutout { crop, is_walled, picks: self.picks.clone() }
    }

    /// The resolution of single precision at the model's position, if the vertices were rounded to
    /// it and the rounding is visible.
    fn visible_rounding(&self) -> Option<f32> {
        let (far, (low, high)) = (self.origin.amax() as f32, bounds(&self.vertices));
        let step = far.next_up() - far;
        let is_single = |&vertex| {
            let place = self.origin + widen(vertex);
            (place - place.cast::<f32>().cast()).amax() < 1e-3 * f64::from(step)
        };
        (f64::from(step) > 1e-3 * (high - low).max() && self.vertices.iter().all(is_single))
            .then_some(step)
    }

    /// Whether the model is a PNG height map, whose heights are grey levels and whose coordinates
    /// are pixels.
    pub fn is_picture(&self) -> bool {
        input::extension(Path::new(&self.name)) == "png"
    }

    pub fn has_holes(&self) -> bool {
        !self.holes().is_empty()
    }

    pub(super) fn holes(&self) -> &[Hole] {
        self.holes.get_or_init(|| Hole::all(self.vertices.len(), &self.triangles))
    }

    /// Whether each triangle is part of a sheet. The slice is empty if there are no sheets.
    pub(super) fn sheets(&self) -> &[bool] {
        self.sheets.get_or_init(|| sheets::find(&self.vertices, &self.triangles, self.holes()))
    }

    pub fn new(
        name: &str,
        origin: Vec3,
        vertices: Vec<[f32; 3]>,
        triangles: Vec<[u32; 3]>,
    ) -> Result<Self> {
        ensure!(!triangles.is_empty(), "it has no faces");
        let known = |&index: &u32| (index as usize) < vertices.len();
        ensure!(triangles.as_flattened().iter().all(known), "a face has a vertex that isn't there");
        vertices.iter().try_for_each(|&at| polygons::check_vertex((origin + widen(at)).into()))?;
        let (low, high) = bounds(&vertices);
        ensure!((high - low).max() > 1e-12, "it has no size");
        let area = |triangle: &[u32; 3]| {
            let [a, b, c] = triangle.map(|index| widen(vertices[index as usize]));
            (b - a).cross(&(c - a)).norm() / 2.0
        };
        ensure!(
            triangles.iter().map(area).sum::<f64>() <= MAX_AREA * (high - low).max().powi(2),
            "it has too much surface: its area is over the limit of {MAX_AREA} times the square \
             of its longest side"
        );
        Ok(Self::unchecked(name, origin, vertices, triangles))
    }

    pub(super) fn unchecked(
        name: &str,
        origin: Vec3,
        vertices: Vec<[f32; 3]>,
        triangles: Vec<[u32; 3]>,
    ) -> Self {
        Self {
            name: name.into(),
            path: None,
            inputs: Vec::new(),
            origin,
            vertices,
            triangles,
            latitude: None,
            georeference: None,
            picks: Picks::default(),
            paint: None,
            animation: None,
            holes: OnceLock::new(),
            sheets: OnceLock::new(),
        }
    }
}
