//! Reads a greyscale PNG as heights from 0 (black) to 1 (white). Its pixels are 1 apart.

use std::io::Cursor;

use anyhow::{Context, Result, ensure};
use image::{ImageFormat, ImageReader};

use super::heights::{Heights, check_size};
use crate::scene::Vec3;

/// The largest difference between channels that still counts as grey, out of 65,535. Editors save
/// grey as three channels, and dithering can make them differ a little.
const MAX_TINT: u16 = 1000;

pub fn read(bytes: &[u8]) -> Result<Heights> {
    const DAMAGED: &str = "it is not a PNG, or it is cut";
    let reader = || ImageReader::with_format(Cursor::new(bytes), ImageFormat::Png);
    let (columns, rows) = reader().into_dimensions().context(DAMAGED)?;
    check_size(columns as usize, rows as usize)?;
    let picture = reader().decode().context(DAMAGED)?.into_rgba16();

    let height = |&image::Rgba([red, green, blue, alpha])| {
        ensure!(
            alpha == 0 || u16::abs_diff(red, green).max(u16::abs_diff(green, blue)) <= MAX_TINT,
            "it is in colour, and heights must be grey"
        );
        Ok(if alpha == 0 { f32::NAN } else { f32::from(green) / f32::from(u16::MAX) })
    };
    let [xs, zs] = [columns, rows].map(|count| (0..count).map(|at| at as f32).collect());
    let values = picture.pixels().map(height).collect::<Result<_>>()?;
    Ok(Heights { xs, zs, values, origin: Vec3::zeros(), latitude: None, georeference: None })
}
