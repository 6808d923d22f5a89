//! A raster of Manning's n over a terrain.

use std::path::Path;
use std::sync::Arc;

use super::mesh::open_model;
use super::{Error, MapFrame, Model, Result, Shape, Vec3};

/// The least and the greatest n. Glass has 0.01, and dense forest 0.2.
pub const MANNING_RANGE: (f64, f64) = (0.001, 1.0);

/// Manning's n at each place of a terrain, from a raster in the terrain's own coordinate system.
// It is read and stored as terrain is, with n for its heights.
#[derive(Clone, Debug, PartialEq)]
pub struct ManningMap(pub(crate) Arc<Model>);

impl ManningMap {
    /// Reads a GeoTIFF, an `.asc` or an `.xyz` file.
    pub fn open(file: impl AsRef<Path>) -> Result<Self> {
        let model =
            open_model(&file.as_ref().to_string_lossy(), Path::new(""), &Default::default());
        Ok(Self(model.map_err(Error::file)?.into()))
    }

    /// A function that gives the n of the cell at a place on the map.
    pub(crate) fn sampler(&self) -> impl Fn(Vec3) -> f32 {
        let Model { vertices, origin, .. } = &*self.0;
        let columns = vertices.iter().take_while(|vertex| vertex[2] == vertices[0][2]).count();
        let borders = |places: Vec<f32>| {
            Vec::from_iter(places.array_windows().map(|[a, b]| f64::from(a + b) / 2.0))
        };
        let xs = borders(vertices[..columns].iter().map(|vertex| vertex[0]).collect());
        let zs = borders(vertices.iter().step_by(columns).map(|vertex| vertex[2]).collect());
        let [east, north, up] = self.metres();
        move |place| {
            let column = xs.partition_point(|x| *x < place.x * east - origin.x);
            let row = zs.partition_point(|z| *z < -place.y * north - origin.z);
            vertices.get(row * columns + column).map_or(0.0, |vertex| vertex[1] / up as f32)
        }
    }

    /// The error completes a sentence that starts with the key.
    pub(crate) fn check(&self, shape: &Shape) -> std::result::Result<(), String> {
        let terrain = MapFrame::of_terrain(shape).and(shape.as_mesh());
        let (Some(terrain), Some(_)) = (terrain, &self.0.georeference) else {
            return Err("can be a file only on terrain, and both must be a GeoTIFF, an .asc or an .xyz file".into());
        };
        let values = self.0.vertices.iter().map(|vertex| vertex[1] / self.metres()[2] as f32);
        let (least, most) = MANNING_RANGE;
        if let Some(stray) = values.into_iter().find(|n| !(least as f32..=most as f32).contains(n))
        {
            return Err(format!(
                "has the value {stray}, and Manning's n must be from {least} to {most}"
            ));
        }
        let (own, wanted) = (edges(&self.0), edges(&terrain.model));
        // Two rasters of one area end at other cells.
        let margin = 0.02 * (wanted[2] - wanted[0]).max(wanted[3] - wanted[1]);
        if (0..2).any(|axis| {
            own[axis] > wanted[axis] + margin || own[axis + 2] < wanted[axis + 2] - margin
        }) {
            return Err(format!(
                "covers {own:.4?}, and not all of the terrain's {wanted:.4?}. Both need the same coordinate system"
            ));
        }
        Ok(())
    }

    fn metres(&self) -> [f64; 3] {
        self.0.georeference.as_ref().map_or([1.0; 3], |it| it.metres)
    }
}

/// The west, south, east and north edges of a raster on its map.
fn edges(model: &Model) -> [f64; 4] {
    let [east, north, _] = model.georeference.as_ref().map_or([1.0; 3], |it| it.metres);
    let [width, _, depth] = model.vertices.last().copied().unwrap_or_default().map(f64::from);
    let Model { origin, .. } = model;
    [origin.x / east, -(origin.z + depth) / north, (origin.x + width) / east, -origin.z / north]
}
