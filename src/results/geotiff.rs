//! Writes a map as a GeoTIFF, and recognises one that Millrace wrote.

use std::fs::File;
use std::io::{BufReader, Cursor};
use std::path::Path;

use anyhow::Result;
use tiff::decoder::Decoder;
use tiff::encoder::{Compression, DeflateLevel, TiffEncoder, colortype::Gray32Float};
use tiff::tags::Tag;

use crate::files::atomic::write_atomically;
use crate::scene::{GeoKeys, MapFrame, Vec3};

const SOFTWARE: &str = "Millrace";
const NO_DATA: f32 = -9999.0;

/// Square cells over the tank's floor, in rows from its origin.
pub struct Layout<'a> {
    pub size: [usize; 2],
    /// The side of a cell in the tank, in metres.
    pub cell: f64,
    pub frame: &'a MapFrame,
}

pub fn write(
    path: &Path,
    layout: &Layout,
    description: &str,
    values: impl Iterator<Item = Option<f64>>,
) -> Result<()> {
    let Layout { size: [columns, rows], cell, frame } = *layout;
    let far = Vec3::new(columns as f64, 0.0, rows as f64) * cell;
    let (corner, far) = (frame.to_map(Vec3::zeros()), frame.to_map(far));
    let scale = [(far.x - corner.x) / columns as f64, (corner.y - far.y) / rows as f64, 0.0];
    let GeoKeys { directory, doubles, text } = frame.keys.clone().by_corner();

    let mut bytes = Cursor::new(Vec::new());
    let mut encoder =
        TiffEncoder::new(&mut bytes)?.with_compression(Compression::Deflate(DeflateLevel::Fast));
    let mut image = encoder.new_image::<Gray32Float>(columns.try_into()?, rows.try_into()?)?;
    let tags = image.encoder();
    tags.write_tag(Tag::Software, SOFTWARE)?;
    tags.write_tag(Tag::ImageDescription, description)?;
    tags.write_tag(Tag::GdalNodata, &*NO_DATA.to_string())?;
    tags.write_tag(Tag::ModelPixelScaleTag, &scale[..])?;
    tags.write_tag(Tag::ModelTiepointTag, &[0.0, 0.0, 0.0, corner.x, corner.y, 0.0][..])?;
    if !directory.is_empty() {
        tags.write_tag(Tag::GeoKeyDirectoryTag, &directory[..])?;
    }
    if !doubles.is_empty() {
        tags.write_tag(Tag::GeoDoubleParamsTag, &doubles[..])?;
    }
    if !text.is_empty() {
        // The tag takes ASCII alone, and the keys count its bytes.
        let ascii = String::from_iter(
            text.bytes().map(|byte| if (1..128).contains(&byte) { byte.into() } else { '?' }),
        );
        tags.write_tag(Tag::GeoAsciiParamsTag, &*ascii)?;
    }
    image.write_data(&Vec::from_iter(values.map(|value| value.map_or(NO_DATA, |it| it as f32))))?;
    write_atomically(path, |file| file.write_all(bytes.get_ref()))
}

/// `None` if the file is not a map that [`write`] made.
pub fn description_of(path: &Path) -> Option<String> {
    let mut decoder = Decoder::new(BufReader::new(File::open(path).ok()?)).ok()?;
    decoder.get_tag_ascii_string(Tag::Software).ok().filter(|software| software == SOFTWARE)?;
    decoder.get_tag_ascii_string(Tag::ImageDescription).ok()
}
