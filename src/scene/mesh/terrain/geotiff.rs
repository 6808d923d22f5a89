//! Reads the heights of a GeoTIFF. Only the tiles or strips under the crop are decoded.

use std::io::Cursor;

use anyhow::{Context, Result, bail, ensure};
use tiff::decoder::ifd::Value;
use tiff::decoder::{ChunkType, DecodingResult};
use tiff::tags::Tag;
use tiff::{ColorType, TiffError, TiffUnsupportedError};

use super::crs::Units;
use super::heights::Heights;
use super::raster::{Grid, NO_DATA, Raster, height};
use crate::scene::mesh::polygons::read_number;
use crate::scene::{Bounds, GeoKeys};

type Decoder<'a> = tiff::decoder::Decoder<Cursor<&'a [u8]>>;

/// XML in which GDAL keeps the scale, the offset and the unit of the values.
const GDAL_METADATA: Tag = Tag::Unknown(42112);
/// The most values that are decoded, with those beside the crop in its tiles or strips.
const MAX_DECODED: usize = 400_000_000;

/// Warnings start with `name`.
pub fn read(name: &str, bytes: &[u8], crop: Option<Bounds>) -> Result<Heights> {
    read_raster(name, bytes, crop).map_err(explain)?.into_heights()
}

fn explain(error: anyhow::Error) -> anyhow::Error {
    match error.downcast_ref::<TiffError>() {
        Some(TiffError::UnsupportedError(TiffUnsupportedError::UnsupportedCompressionMethod(
            method,
        ))) => {
            anyhow::anyhow!(
                "its compression, {method:?}, can't be read. Save it with Deflate or LZW"
            )
        }
        Some(TiffError::UnsupportedError(_)) => {
            error.context("it is a kind of TIFF that can't be read")
        }
        Some(TiffError::LimitsExceeded) => {
            anyhow::anyhow!(
                "it is damaged, or one of its strips is over the limit of 256 MB. Save it in tiles"
            )
        }
        Some(_) => error.context("it is not a TIFF, or it is cut or damaged"),
        None => error,
    }
}

fn read_raster(name: &str, bytes: &[u8], crop: Option<Bounds>) -> Result<Raster> {
    let mut decoder = Decoder::new(Cursor::new(bytes))?;
    let bands = decoder.find_tag_unsigned(Tag::SamplesPerPixel)?.unwrap_or(1_u16);
    ensure!(
        bands == 1,
        "it has {bands} bands, as a picture does, and heights need a file with one"
    );
    let is_in_colour = decoder.find_tag(Tag::ColorMap)?.is_some();
    ensure!(
        !is_in_colour && matches!(decoder.colortype()?, ColorType::Gray(8 | 16 | 32 | 64)),
        "it is a picture, and holds no heights"
    );
    let keys = GeoKeys {
        directory: decoder.find_tag_unsigned_vec(Tag::GeoKeyDirectoryTag)?.unwrap_or_default(),
        doubles: numbers(&mut decoder, Tag::GeoDoubleParamsTag)?,
        text: text(&mut decoder, Tag::GeoAsciiParamsTag)?,
    };
    let (grid, metadata) = (grid_of(&mut decoder, &keys)?, text(&mut decoder, GDAL_METADATA)?);
    let item = |role: &str| {
        Some(metadata.split_once(&format!("role=\"{role}\">"))?.1.split_once('<')?.0.trim())
    };
    let units = Units::of(&keys, item("unittype"))?;
    if units.is_some_and(Units::guesses_heights) {
        tracing::warn!(
            "{name} doesn't state the unit of its heights, so they are taken to be in that of its map, which is not \
             metres. The y of `scale` can correct that"
        );
    }
    let (scale, offset) =
        (item("scale").map_or(Ok(1.0), read_number)?, item("offset").map_or(Ok(0.0), read_number)?);
    let no_data = match text(&mut decoder, Tag::GdalNodata)?.trim() {
        "" => NO_DATA,
        stated => read_number(stated).context("its no-data value is damaged")?,
    };

    let mut raster = Raster { units, keys, ..Raster::new(grid.window(crop)?) };
    let (width, length) = chunk_size(&mut decoder, &grid)?;
    let touched =
        |cells: &std::ops::Range<usize>, size: usize| cells.start / size..cells.end.div_ceil(size);
    let (across, down) =
        (touched(&raster.window.columns, width), touched(&raster.window.rows, length));
    ensure!(
        (across.len() * width).saturating_mul(down.len() * length) <= MAX_DECODED,
        "the strips under the crop hold more than the limit of {MAX_DECODED} heights. Save it in tiles"
    );
    let byte_counts = match decoder.get_chunk_type() {
        ChunkType::Strip => decoder.get_tag_u64_vec(Tag::StripByteCounts)?,
        ChunkType::Tile => decoder.get_tag_u64_vec(Tag::TileByteCounts)?,
    };
    for (row, column) in down.flat_map(|row| across.clone().map(move |column| (row, column))) {
        let index = row * grid.columns.div_ceil(width) + column;
        // GDAL may leave out a chunk that has no data.
        if byte_counts.get(index) == Some(&0) {
            continue;
        }
        let used = width.min(grid.columns - column * width);
        for_each_value(decoder.read_chunk(index.try_into()?)?, |at, value| {
            let height = f64::from(height(value, no_data)) * scale + offset;
            raster.set(column * width + at % used, row * length + at / used, height as f32);
        });
    }
    Ok(raster)
}

/// The columns and rows of a tile or a strip.
fn chunk_size(decoder: &mut Decoder, grid: &Grid) -> Result<(usize, usize)> {
    let (width, length) = decoder.chunk_dimensions();
    ensure!(width > 0 && length > 0, "it is damaged: its tiles have no size");
    Ok(((width as usize).min(grid.columns), (length as usize).min(grid.rows)))
}

fn grid_of(decoder: &mut Decoder, keys: &GeoKeys) -> Result<Grid> {
    const ADVICE: &str = "Warp it in a GIS, so that north is up";
    let (columns, rows) = decoder.dimensions()?;
    let (scale, ties) =
        (numbers(decoder, Tag::ModelPixelScaleTag)?, numbers(decoder, Tag::ModelTiepointTag)?);
    let (cell, [west, north]) =
        match (&scale[..], &ties[..], &numbers(decoder, Tag::ModelTransformationTag)?[..]) {
            (&[width, height, ..], &[column, row, _, east, north, ..], _) => {
                ([width, height], [east - column * width, north + row * height])
            }
            (.., &[width, east_by_row, _, west, north_by_column, south_step, _, north, ..]) => {
                // The far corner may be off by a hundredth of a cell.
                let drift = (east_by_row / width * f64::from(rows))
                    .hypot(north_by_column / south_step * f64::from(columns));
                ensure!(drift < 0.01, "it is rotated. {ADVICE}");
                ([width, -south_step], [west, north])
            }
            (_, [_, ..], _) => bail!("it is placed by control points, and not as a grid. {ADVICE}"),
            _ => bail!(
                "it has no place on a map. Save it as a GeoTIFF, or as a PNG and give it a `size`"
            ),
        };
    ensure!(!cell.iter().any(|side| *side < 0.0), "it is mirrored. {ADVICE}");
    let inset =
        if keys.code(GeoKeys::RASTER_TYPE) == Some(GeoKeys::PIXEL_IS_POINT) { 0.5 } else { 0.0 };
    let (west, north) = (west - inset * cell[0], north + inset * cell[1]);
    Ok(Grid { columns: columns as usize, rows: rows as usize, west, north, cell })
}

fn numbers(decoder: &mut Decoder, tag: Tag) -> Result<Vec<f64>> {
    Ok(decoder.find_tag(tag)?.map(Value::into_f64_vec).transpose()?.unwrap_or_default())
}

fn text(decoder: &mut Decoder, tag: Tag) -> Result<String> {
    Ok(decoder.find_tag(tag)?.map(Value::into_string).transpose()?.unwrap_or_default())
}

fn for_each_value(chunk: DecodingResult, mut take: impl FnMut(usize, f64)) {
    macro_rules! each {
        ($($kind:ident)*) => {
            match chunk {
                DecodingResult::F16(values) => values.iter().enumerate().for_each(|(at, it)| take(at, it.to_f64())),
                $(DecodingResult::$kind(values) => values.iter().enumerate().for_each(|(at, it)| take(at, *it as f64)),)*
            }
        };
    }
    each!(U8 U16 U32 U64 I8 I16 I32 I64 F32 F64)
}
