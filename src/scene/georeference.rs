//! Where a terrain lies on its map, and how the map's coordinates become the tank's.

use serde::{Deserialize, Serialize};

use super::{Mesh, Shape, Vec3, World};

/// The west, south, east and north edges of a rectangle on a map.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bounds(pub [f64; 4]);

/// What a model keeps of the raster that it was made from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Georeference {
    /// The metres in one unit of the map: to the east, to the north and up.
    pub metres: [f64; 3],
    pub keys: GeoKeys,
    /// The part of the raster that was asked for.
    pub crop: Option<Bounds>,
}

/// A GeoTIFF's three tags that name its coordinate system. They are empty for any other raster.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct GeoKeys {
    /// Rows of four numbers: a header, and then a key, the tag with its value, a count, and the value or its index.
    pub directory: Vec<u16>,
    pub doubles: Vec<f64>,
    pub text: String,
}

impl GeoKeys {
    /// Its value says whether a position is that of a cell's corner, or of its centre.
    pub const RASTER_TYPE: u16 = 1025;
    pub const PIXEL_IS_AREA: u16 = 1;
    pub const PIXEL_IS_POINT: u16 = 2;

    fn row(&self, key: u16) -> Option<&[u16; 4]> {
        self.directory.as_chunks().0.iter().skip(1).find(|row| row[0] == key)
    }

    /// The value of a key that holds a code.
    pub fn code(&self, key: u16) -> Option<u16> {
        self.row(key).filter(|row| row[1] == 0).map(|row| row[3])
    }

    pub fn number(&self, key: u16) -> Option<f64> {
        self.doubles.get(usize::from(self.row(key)?[3])).copied()
    }

    /// The same coordinate system, for a raster that is placed by its corner.
    pub fn by_corner(mut self) -> Self {
        let rows = self.directory.as_chunks_mut::<4>().0.iter_mut().skip(1);
        rows.filter(|row| row[0] == Self::RASTER_TYPE).for_each(|row| row[3] = Self::PIXEL_IS_AREA);
        self
    }
}

/// Converts between the tank's frame and a map's, where a place is its east, its north and its height.
#[derive(Clone, Debug, PartialEq)]
pub struct MapFrame {
    /// The place of the tank's origin.
    origin: Vec3,
    /// The tank's metres in one unit of the map, along each of the map's axes.
    metres: Vec3,
    pub keys: GeoKeys,
}

impl MapFrame {
    /// That of the first terrain that comes from a raster.
    pub fn of(world: &World) -> Option<Self> {
        world.solids.iter().find_map(|solid| Self::of_terrain(&solid.shape))
    }

    pub fn of_terrain(shape: &Shape) -> Option<Self> {
        let (Mesh { model, sizing, .. }, position) =
            (&**shape.as_mesh()?, shape.pose.translation.vector);
        let georeference = model.georeference.as_ref().filter(|_| sizing.is_upright_terrain())?;
        let (own, placement) = (Vec3::from(georeference.metres), sizing.placement(model));
        let stretch = sizing.scale.component_mul(&placement.stretch);
        let corner = model.origin
            + (placement.zero - position.component_div(&placement.stretch))
                .component_div(&sizing.scale);
        Some(Self {
            origin: map_axes(corner).component_div(&own),
            metres: own.component_mul(&stretch.xzy()),
            keys: georeference.keys.clone(),
        })
    }

    /// For a scene that has no map: metres from the tank's origin.
    pub fn local() -> Self {
        Self { origin: Vec3::zeros(), metres: Vec3::repeat(1.0), keys: GeoKeys::default() }
    }

    pub fn to_tank(&self, place: Vec3) -> Vec3 {
        let [east, north, up] = (place - self.origin).component_mul(&self.metres).into();
        Vec3::new(east, up, -north)
    }

    pub fn to_map(&self, point: Vec3) -> Vec3 {
        self.origin + map_axes(point).component_div(&self.metres)
    }
}

/// North is −z.
fn map_axes(point: Vec3) -> Vec3 {
    Vec3::new(point.x, -point.z, point.y)
}
