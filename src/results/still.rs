//! Saves one picture: as PNG or JPEG, or as OpenEXR with any channels.

use std::io::Cursor;
use std::path::Path;

use anyhow::Result;
use exr::prelude::{
    AnyChannel, AnyChannels, AttributeValue, Encoding, FlatSamples, Layer, LayerAttributes, Text,
    WritableImage,
};
use image::codecs::jpeg::JpegEncoder;
use image::{DynamicImage, ImageFormat, Rgb, RgbImage};

use crate::files::atomic::write_atomically;
use crate::picture::Channels;

pub enum Still {
    /// sRGB, with straight alpha if it has any.
    Pixels(DynamicImage),
    /// Linear light, premultiplied.
    Channels(Channels),
}

impl Still {
    pub fn save(self, path: &Path) -> Result<()> {
        match self {
            Self::Pixels(image) => save_image(&image, path),
            Self::Channels(channels) => save_channels(channels, path),
        }
    }
}

/// The format that the extension names, if it is PNG or JPEG.
pub fn image_format(path: &Path) -> Option<ImageFormat> {
    ImageFormat::from_path(path)
        .ok()
        .filter(|format| [ImageFormat::Png, ImageFormat::Jpeg].contains(format))
}

pub fn save_image(image: &DynamicImage, path: &Path) -> Result<()> {
    let mut bytes = Cursor::new(Vec::new());
    match image_format(path) {
        Some(ImageFormat::Jpeg) => {
            over_black(image).write_with_encoder(JpegEncoder::new_with_quality(&mut bytes, 90))
        }
        _ => image.write_to(&mut bytes, ImageFormat::Png),
    }?;
    write_atomically(path, |file| file.write_all(bytes.get_ref()))
}

/// For a format that has no alpha.
pub fn over_black(image: &DynamicImage) -> RgbImage {
    let Some(straight) = image.as_rgba8() else { return image.to_rgb8() };
    RgbImage::from_fn(image.width(), image.height(), |x, y| {
        let [colors @ .., alpha] = straight[(x, y)].0.map(u32::from);
        Rgb(colors.map(|color| ((color * alpha + 127) / 255) as u8))
    })
}

fn save_channels(Channels { size, channels, attributes }: Channels, path: &Path) -> Result<()> {
    // OpenEXR's text is UTF-8, though the crate's checked constructors take only Latin-1.
    let text = |text: String| Text::from_slice_unchecked(text.as_bytes());
    let channel = |(name, values)| AnyChannel::new(text(name), FlatSamples::F32(values));
    let attribute = |(name, value)| (text(name), AttributeValue::Text(text(value)));
    let layer = Layer::new(
        (size[0] as usize, size[1] as usize),
        LayerAttributes {
            other: attributes.into_iter().map(attribute).collect(),
            ..Default::default()
        },
        Encoding::SMALL_LOSSLESS,
        AnyChannels::sort(channels.into_iter().map(channel).collect()),
    );
    let mut bytes = Cursor::new(Vec::new());
    exr::image::Image::from_layer(layer).write().to_buffered(&mut bytes)?;
    write_atomically(path, |file| file.write_all(bytes.get_ref()))
}
