//! A model is a mesh as read from its file, before it is scaled.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Context, Result, bail, ensure};

use super::holes::Hole;
use super::polygons::Polygons;
use super::terrain::{Heights, esri, geotiff, png, xyz};
use super::vertices::{bounds, widen};
use super::{obj, orientation, ply, polygons, sheets, stl};
use crate::files::input::{self, MEGABYTE};
use crate::scene::{Cutout, Georeference, Vec3};

const MAX_BYTES: u64 = 500 * MEGABYTE;

/// The limit on surface area, in squares of the longest side. A cube has 6. Far more than that
/// means detail too fine for a distance field.
const MAX_AREA: f64 = 200.0;

/// The extensions of the files that hold a grid of heights on a map.
const RASTERS: [&str; 4] = ["asc", "tif", "tiff", "xyz"];

/// The name, format and contents of each built-in mesh.
const BUILT_IN: [(&str, &str, &[u8]); 10] = [
    ("boat", "obj", include_bytes!("../../../assets/meshes/boat.obj")),
    ("bottle", "obj", include_bytes!("../../../assets/meshes/bottle.obj")),
    ("duck", "obj", include_bytes!("../../../assets/meshes/duck.obj")),
    ("glass", "obj", include_bytes!("../../../assets/meshes/glass.obj")),
    ("hourglass", "obj", include_bytes!("../../../assets/meshes/hourglass.obj")),
    ("ring", "obj", include_bytes!("../../../assets/meshes/ring.obj")),
    ("spoked-wheel", "obj", include_bytes!("../../../assets/meshes/spoked-wheel.obj")),
    ("wheel", "obj", include_bytes!("../../../assets/meshes/wheel.obj")),
    ("stream.png", "png", include_bytes!("../../../assets/terrain/stream.png")),
    ("valley.png", "png", include_bytes!("../../../assets/terrain/valley.png")),
];

#[derive(Debug)]
pub struct Model {
    /// The file's name as the scene spells it.
    pub name: String,
    /// The absolute path, or `None` if the model is built in or came from a checkpoint.
    pub path: Option<PathBuf>,
    /// The point that the vertices are relative to. It is zero unless the file has map coordinates.
    pub origin: Vec3,
    pub vertices: Vec<[f32; 3]>,
    pub triangles: Vec<[u32; 3]>,
    /// The latitude of the centre, if the model is a grid that seems to be in degrees, and doesn't say.
    pub latitude: Option<f64>,
    /// `None` unless it comes from a raster.
    pub georeference: Option<Georeference>,
    holes: OnceLock<Vec<Hole>>,
    sheets: OnceLock<Vec<bool>>,
}

impl PartialEq for Model {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
            || (self.origin == other.origin
                && self.georeference == other.georeference
                && self.vertices == other.vertices
                && self.triangles == other.triangles)
    }
}

impl Model {
    /// `name` is a path from `folder`, or `builtin:NAME`.
    pub fn open(name: &str, folder: &Path, cutout: Cutout) -> Result<Self> {
        if let Some(wanted) = name.strip_prefix("builtin:") {
            let Some((_, format, bytes)) = BUILT_IN.iter().find(|(name, ..)| *name == wanted)
            else {
                bail!("the built-in meshes are {}", BUILT_IN.map(|(name, ..)| name).join(", "));
            };
            return Self::read_part(name, format, bytes, cutout);
        }
        let path = input::find(name, folder);
        let what = if Self::is_grid(&path) { "terrain" } else { "mesh" };
        let bytes = input::read_bytes(&path, what, MAX_BYTES)?;
        let model = Self::read_part(name, &input::extension(&path), &bytes, cutout)
            .with_context(|| format!("can't read the {what} {}", path.display()))?;
        Ok(Self { path: Some(std::path::absolute(path)?), ..model })
    }

    /// Whether a file of this name is a raster or a picture of heights.
    pub fn is_grid(path: &Path) -> bool {
        let extension = input::extension(path);
        extension == "png" || RASTERS.contains(&&*extension)
    }

    #[cfg(test)]
    pub fn read(name: &str, extension: &str, bytes: &[u8]) -> Result<Self> {
        Self::read_part(name, extension, bytes, Cutout::default())
    }

    fn read_part(name: &str, extension: &str, bytes: &[u8], cutout: Cutout) -> Result<Self> {
        ensure!(!bytes.is_empty(), "it is empty");
        let Cutout { crop, is_walled } = cutout;
        ensure!(
            cutout == Cutout::default() || RASTERS.contains(&extension),
            "only a GeoTIFF, an .asc or an .xyz file can be cropped or walled"
        );
        let of_raster = |heights: Heights| {
            Self::of_heights(name, if is_walled { heights.walled() } else { heights })
        };
        let polygons = match extension {
            "obj" => obj::read(&input::decode(bytes)?)?,
            "stl" => stl::read(bytes)?,
            "ply" => ply::read(bytes)?,
            "asc" => return of_raster(esri::read(&input::decode(bytes)?, crop)?),
            "xyz" => return of_raster(xyz::read(&input::decode(bytes)?, crop)?),
            "tif" | "tiff" => return of_raster(geotiff::read(name, bytes, crop)?),
            "png" => return Self::of_heights(name, png::read(bytes)?),
            _ => bail!(
                "its name must end in .obj, .stl or .ply, or for terrain in .tif, .asc, .xyz or .png"
            ),
        };
        Self::of_polygons(name, polygons)
    }

    /// The model is named by a hash of its contents, because a checkpoint identifies models by
    /// name.
    pub fn from_faces(vertices: &[Vec3], faces: &[impl AsRef<[u32]>]) -> Result<Self> {
        let mut polygons = Polygons::default();
        vertices.iter().try_for_each(|&vertex| polygons.add_vertex(vertex.into()).map(drop))?;
        faces.iter().try_for_each(|face| polygons.add_face(face.as_ref()))?;
        let model = Self::of_polygons("the mesh", polygons)?;
        let mut sum = crc32fast::Hasher::new();
        sum.update(bytemuck::cast_slice(model.origin.as_slice()));
        sum.update(bytemuck::cast_slice(&model.vertices));
        sum.update(bytemuck::cast_slice(&model.triangles));
        Ok(Self { name: format!("mesh-{:08x}.obj", sum.finalize()), ..model })
    }

    fn of_polygons(name: &str, polygons: Polygons) -> Result<Self> {
        let origin = polygons.origin();
        let (vertices, mut triangles) = polygons.into_triangles(origin)?;
        orientation::make_consistent(&vertices, &mut triangles);
        let model = Self::new(name, origin, vertices, triangles)?;
        if let Some(step) = model.visible_rounding() {
            tracing::warn!(
                "{name} has map coordinates in single precision, with steps of {step}, and may have lost \
                 its shape when it was saved. Save it as OBJ, or near the origin"
            );
        }
        Ok(model)
    }

    fn of_heights(name: &str, heights: Heights) -> Result<Self> {
        let (origin, latitude, georeference) =
            (heights.origin, heights.latitude, heights.georeference.clone());
        let (vertices, triangles) = heights.into_triangles(name)?;
        Ok(Self { latitude, georeference, ..Self::new(name, origin, vertices, triangles)? })
    }

    pub fn cutout(&self) -> Cutout {
        let of = |&Georeference { crop, is_walled, .. }: &Georeference| Cutout { crop, is_walled };
        self.georeference.as_ref().map(of).unwrap_or_default()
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
        Ok(Self {
            name: name.into(),
            path: None,
            origin,
            vertices,
            triangles,
            latitude: None,
            georeference: None,
            holes: OnceLock::new(),
            sheets: OnceLock::new(),
        })
    }
}
