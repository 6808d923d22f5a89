//! Where a terrain lies on its map.

use serde::{Deserialize, Serialize};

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
    #[serde(default)]
    pub is_walled: bool,
}

/// A GeoTIFF's three tags that name its coordinate system. They are empty for any other raster.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct GeoKeys {
    /// Rows of four numbers: a header, and then a key, the tag with its value, a count, and the value or its index.
    pub directory: Vec<u16>,
    /// The keys' real numbers.
    pub doubles: Vec<f64>,
    /// The keys' names.
    pub text: String,
}

impl GeoKeys {
    /// Its value says whether a position is that of a cell's corner, or of its centre.
    pub(crate) const RASTER_TYPE: u16 = 1025;
    pub(crate) const PIXEL_IS_AREA: u16 = 1;
    pub(crate) const PIXEL_IS_POINT: u16 = 2;

    fn row(&self, key: u16) -> Option<&[u16; 4]> {
        self.directory.as_chunks().0.iter().skip(1).find(|row| row[0] == key)
    }

    /// The value of a key that holds a code.
    pub(crate) fn code(&self, key: u16) -> Option<u16> {
        self.row(key).filter(|row| row[1] == 0).map(|row| row[3])
    }

    pub(crate) fn number(&self, key: u16) -> Option<f64> {
        self.doubles.get(usize::from(self.row(key)?[3])).copied()
    }

    /// The same coordinate system, for a raster that is placed by its corner.
    pub fn by_corner(mut self) -> Self {
        let rows = self.directory.as_chunks_mut::<4>().0.iter_mut().skip(1);
        rows.filter(|row| row[0] == Self::RASTER_TYPE).for_each(|row| row[3] = Self::PIXEL_IS_AREA);
        self
    }
}
