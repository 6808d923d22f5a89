//! The colours and textures that a mesh's file gives it.

use std::io::Cursor;

use anyhow::{Context, Result, ensure};
use image::imageops::{self, FilterType};
use image::{ImageReader, RgbaImage};
use serde::{Deserialize, Serialize};

use crate::scene::srgb::linear;

/// The sRGB colour of a solid that is given none.
pub const UNPAINTED: [f32; 3] = [0.8, 0.76, 0.7];

const MAX_TEXTURES: usize = 256;
/// The longest side of a texture's file, in pixels.
const MAX_FILE_SIDE: u32 = 8192;
/// Textures are scaled down to this side, and further until all of them have `MAX_TEXELS`.
const MAX_SIDE: u32 = 2048;
const MAX_TEXELS: usize = 1 << 24;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Paint {
    /// For each triangle of the model.
    pub corners: Vec<[CornerPaint; 3]>,
    /// Every texture is a square of this many texels, and repeats.
    pub side: u32,
    /// The textures one after another, each with its top row first, in sRGB with an unused alpha.
    #[serde(with = "serde_bytes")]
    pub texels: Vec<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct CornerPaint {
    /// Linear. It multiplies the texture.
    pub color: [f32; 3],
    /// From the texture's top left corner.
    pub uv: [f32; 2],
    pub texture: Option<u8>,
}

impl Default for CornerPaint {
    fn default() -> Self {
        Self { color: UNPAINTED.map(linear), uv: [0.0; 2], texture: None }
    }
}

impl Paint {
    pub fn texture_count(&self) -> usize {
        self.texels.len() / self.texture_bytes()
    }

    fn texture_bytes(&self) -> usize {
        4 * (self.side as usize).pow(2)
    }

    /// A linear colour for each of the `count` vertices that these triangles share, from just inside one of them.
    pub fn vertex_colors(&self, triangles: &[[u32; 3]], count: usize) -> Vec<[f32; 3]> {
        let mut colors = vec![[0.0; 3]; count];
        for (triangle, corners) in triangles.iter().zip(&self.corners) {
            let middle = [0, 1].map(|axis| corners.iter().map(|it| it.uv[axis]).sum::<f32>() / 3.0);
            for (&vertex, &corner) in triangle.iter().zip(corners) {
                let uv = [0, 1].map(|axis| 0.9 * corner.uv[axis] + 0.1 * middle[axis]);
                colors[vertex as usize] = self.color_at(CornerPaint { uv, ..corner });
            }
        }
        colors
    }

    /// A corner's linear colour, with that of the nearest texel.
    pub fn color_at(&self, CornerPaint { color, uv, texture }: CornerPaint) -> [f32; 3] {
        let Some(texture) = texture else { return color };
        let side = self.side as usize;
        let [x, y] = uv.map(|it| (it.rem_euclid(1.0) * side as f32) as usize % side);
        let texel =
            &self.texels[usize::from(texture) * self.texture_bytes() + 4 * (y * side + x)..];
        [0, 1, 2].map(|channel| color[channel] * linear(f32::from(texel[channel]) / 255.0))
    }

    /// For a paint that was stored.
    pub fn check(&self, triangles: usize) -> Result<()> {
        let is_known = |texture: u8| usize::from(texture) < self.texture_count();
        ensure!(
            self.corners.len() == triangles
                && (1..=MAX_SIDE).contains(&self.side)
                && self.texels.len().is_multiple_of(self.texture_bytes())
                && self.corners.as_flattened().iter().all(|it| it.texture.is_none_or(is_known)),
            "its colours don't fit its faces"
        );
        Ok(())
    }
}

/// The textures that have been read so far.
#[derive(Default)]
pub struct Textures(Vec<RgbaImage>);

impl Textures {
    /// Decodes a PNG or a JPEG, and returns its index. Along an axis that `mirrors`, it is followed by its
    /// mirror image.
    pub fn add(&mut self, bytes: &[u8], mirrors: [bool; 2]) -> Result<u8> {
        const UNREADABLE: &str = "it is not a whole PNG or JPEG";
        ensure!(self.0.len() < MAX_TEXTURES, "there are more than the limit of {MAX_TEXTURES}");
        let reader = || ImageReader::new(Cursor::new(bytes)).with_guessed_format();
        let (width, height) = reader()?.into_dimensions().context(UNREADABLE)?;
        ensure!(
            width.max(height) <= MAX_FILE_SIDE,
            "it is wider or higher than the limit of {MAX_FILE_SIDE} pixels"
        );
        let image = reader()?.decode().context(UNREADABLE)?.into_rgba8();
        let [across, down] = mirrors.map(|mirrors| 1 + u32::from(mirrors));
        let fold = |at: u32, side: u32| at.min(2 * side - 1 - at);
        self.0.push(match mirrors {
            [false, false] => image,
            _ => RgbaImage::from_fn(across * width, down * height, |x, y| {
                *image.get_pixel(fold(x, width), fold(y, height))
            }),
        });
        let most = self.most_side();
        for image in self.0.iter_mut().filter(|it| it.width().max(it.height()) > most) {
            *image = imageops::thumbnail(image, image.width().min(most), image.height().min(most));
        }
        Ok((self.0.len() - 1) as u8)
    }

    fn most_side(&self) -> u32 {
        MAX_SIDE.min(1 << (MAX_TEXELS / self.0.len()).isqrt().ilog2())
    }

    pub fn into_paint(self, corners: Vec<[CornerPaint; 3]>) -> Paint {
        let side = self.0.iter().map(|it| it.width().max(it.height())).max().unwrap_or(1);
        let square = |image: RgbaImage| match image.dimensions() == (side, side) {
            true => image,
            false => imageops::resize(&image, side, side, FilterType::Triangle),
        };
        let texels = self.0.into_iter().flat_map(|image| square(image).into_raw()).collect();
        Paint { corners, side, texels }
    }
}
