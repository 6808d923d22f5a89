//! The shapes and images that the frames of a surface or a USD export refer to. Each is written once.

use anyhow::Result;
use image::codecs::hdr::HdrEncoder;
use image::codecs::jpeg::JpegEncoder;

use super::formats::Format;
use super::names::ExportFile;
use super::state::ExportState;
use super::{surface, usd};
use crate::picture::Asset;
use crate::results::kind::{HDR_START, JPEG_COMMENT};

const JPEG_QUALITY: u8 = 92;

/// Adds an asset to an export, unless a resumed one has it already. Returns the name of its file.
pub fn add(state: &mut ExportState, asset: Asset) -> Result<String> {
    let mut bytes = Vec::new();
    match asset {
        Asset::Shape(model) if state.format == Format::Usd => bytes = usd::shape(model),
        Asset::Shape(model) => bytes = surface::shape(model)?,
        Asset::Texture(image) => {
            JpegEncoder::new_with_quality(&mut bytes, JPEG_QUALITY).encode_image(image)?;
            let (at, comment) = JPEG_COMMENT;
            bytes.splice(at..at, comment.iter().copied());
        }
        Asset::Sky(image) => {
            image.write_with_encoder(HdrEncoder::new(&mut bytes))?;
            let first_line = bytes.iter().position(|&byte| byte == b'\n').unwrap_or(0);
            bytes.splice(..=first_line, HDR_START.bytes());
        }
    }
    let index = state.assets.iter().position(|known| *known == bytes).unwrap_or_else(|| {
        state.assets.push(bytes.into());
        state.assets.len() - 1
    });
    Ok(ExportFile::asset(index, &state.assets[index]).name())
}
