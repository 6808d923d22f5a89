//! Textures and their formats.

use anyhow::{Error, Result};
use glow::{HasContext, PixelUnpackData};

use super::Gl;
use crate::launch::Float4;

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Bytes,
    Srgb,
    Halves,
    /// Half floats with mipmaps, which [`Texture::make_mipmaps`] fills.
    Mipmapped,
    /// As `Mipmapped`, down to the coarsest level, and repeating across.
    Panorama,
    /// Bytes with every mipmap level.
    Pattern,
    /// sRGB with every mipmap level, repeating both ways.
    Paint,
    Float,
    Floats,
    Depth,
    /// Depth that is compared and filtered when it is sampled.
    Shadow,
}

impl Format {
    /// The internal format, the channels and their type.
    fn describe(self) -> (u32, u32, u32) {
        match self {
            Self::Bytes | Self::Pattern => (glow::RGBA8, glow::RGBA, glow::UNSIGNED_BYTE),
            Self::Srgb | Self::Paint => (glow::SRGB8_ALPHA8, glow::RGBA, glow::UNSIGNED_BYTE),
            Self::Halves | Self::Mipmapped | Self::Panorama => {
                (glow::RGBA16F, glow::RGBA, glow::FLOAT)
            }
            Self::Floats => (glow::RGBA32F, glow::RGBA, glow::FLOAT),
            Self::Float => (glow::R32F, glow::RED, glow::FLOAT),
            Self::Depth | Self::Shadow => {
                (glow::DEPTH_COMPONENT32F, glow::DEPTH_COMPONENT, glow::FLOAT)
            }
        }
    }

    pub(super) fn is_depth(self) -> bool {
        matches!(self, Self::Depth | Self::Shadow)
    }
}

pub struct Texture {
    gl: Gl,
    pub(super) name: glow::Texture,
    pub(super) kind: u32,
    format: Format,
    pub size: [u32; 3],
}

impl Texture {
    fn bound(gl: &Gl, kind: u32, format: Format, size: [u32; 3]) -> Result<Self> {
        let exact = matches!(format, Format::Float | Format::Depth);
        let filter = if exact { glow::NEAREST } else { glow::LINEAR };
        // SAFETY: the context is current.
        unsafe {
            let name = gl.0.create_texture().map_err(Error::msg)?;
            gl.0.bind_texture(kind, Some(name));
            let set = |parameter, value: u32| gl.0.tex_parameter_i32(kind, parameter, value as i32);
            set(glow::TEXTURE_MIN_FILTER, filter);
            set(glow::TEXTURE_MAG_FILTER, filter);
            for wrap in [glow::TEXTURE_WRAP_S, glow::TEXTURE_WRAP_T, glow::TEXTURE_WRAP_R] {
                set(wrap, glow::CLAMP_TO_EDGE);
            }
            if matches!(
                format,
                Format::Mipmapped | Format::Panorama | Format::Pattern | Format::Paint
            ) {
                set(glow::TEXTURE_MIN_FILTER, glow::LINEAR_MIPMAP_LINEAR);
            }
            match format {
                Format::Mipmapped => set(glow::TEXTURE_MAX_LEVEL, 4),
                Format::Panorama => set(glow::TEXTURE_WRAP_S, glow::REPEAT),
                Format::Paint => {
                    set(glow::TEXTURE_WRAP_S, glow::REPEAT);
                    set(glow::TEXTURE_WRAP_T, glow::REPEAT);
                }
                Format::Shadow => set(glow::TEXTURE_COMPARE_MODE, glow::COMPARE_REF_TO_TEXTURE),
                _ => {}
            }
            Ok(Self { gl: gl.clone(), name, kind, format, size })
        }
    }

    pub(super) fn flat(
        gl: &Gl,
        format: Format,
        [width, height]: [u32; 2],
        bytes: Option<&[u8]>,
    ) -> Result<Self> {
        let texture = Self::bound(gl, glow::TEXTURE_2D, format, [width, height, 1])?;
        let (internal, channels, kind) = format.describe();
        let (width, height, bytes) = (width as i32, height as i32, PixelUnpackData::Slice(bytes));
        // SAFETY: the context is current, and the callers with bytes have a whole texel for each.
        unsafe {
            gl.0.tex_image_2d(
                glow::TEXTURE_2D,
                0,
                internal as i32,
                width,
                height,
                0,
                channels,
                kind,
                bytes,
            );
        }
        Ok(texture)
    }

    /// One row of sRGB colours.
    pub fn row(gl: &Gl, colors: &[[u8; 4]]) -> Result<Self> {
        Self::flat(gl, Format::Srgb, [colors.len() as u32, 1], Some(colors.as_flattened()))
    }

    /// Of a format that has four floats.
    pub fn of_floats(gl: &Gl, format: Format, size: [u32; 2], texels: &[Float4]) -> Result<Self> {
        assert_eq!(texels.len(), size[0] as usize * size[1] as usize);
        Self::flat(gl, format, size, Some(bytemuck::cast_slice(texels)))
    }

    /// An array of square sRGB textures, which repeat. With no texels it has one, which is white.
    pub fn layers(gl: &Gl, side: u32, texels: &[u8]) -> Result<Self> {
        let (side, texels) = if texels.is_empty() { (1, &[255; 4][..]) } else { (side, texels) };
        let size = [side, side, texels.len() as u32 / (4 * side * side)];
        let texture = Self::bound(gl, glow::TEXTURE_2D_ARRAY, Format::Paint, size)?;
        texture.allocate(Some(texels));
        texture.make_mipmaps();
        Ok(texture)
    }

    /// A 3D texture of bytes, or of half floats.
    pub fn volume(gl: &Gl, format: Format, size: [u32; 3]) -> Result<Self> {
        let texture = Self::bound(gl, glow::TEXTURE_3D, format, size)?;
        texture.allocate(None);
        Ok(texture)
    }

    /// For a volume or an array that is bound.
    fn allocate(&self, bytes: Option<&[u8]>) {
        let (internal, channels, kind) = self.format.describe();
        let ([x, y, z], bytes) = (self.size.map(|side| side as i32), PixelUnpackData::Slice(bytes));
        // SAFETY: the context is current, and the caller with bytes has a whole texel for each.
        unsafe {
            self.gl.0.tex_image_3d(self.kind, 0, internal as i32, x, y, z, 0, channels, kind, bytes)
        }
    }

    pub fn make_mipmaps(&self) {
        // SAFETY: the context is current.
        unsafe {
            self.gl.0.bind_texture(self.kind, Some(self.name));
            self.gl.0.generate_mipmap(self.kind);
        }
    }

    /// Fills a volume from a buffer, without leaving the GPU.
    pub fn unpack(&self, texels: glow::Buffer) {
        let (gl, [x, y, z]) = (&self.gl.0, self.size.map(|side| side as i32));
        let kind =
            if self.format == Format::Bytes { glow::UNSIGNED_BYTE } else { glow::HALF_FLOAT };
        let from = PixelUnpackData::BufferOffset(0);
        // SAFETY: the context is current, and GL refuses to read past the buffer's end.
        unsafe {
            gl.bind_texture(self.kind, Some(self.name));
            gl.bind_buffer(glow::PIXEL_UNPACK_BUFFER, Some(texels));
            gl.tex_sub_image_3d(self.kind, 0, 0, 0, 0, x, y, z, glow::RGBA, kind, from);
            gl.bind_buffer(glow::PIXEL_UNPACK_BUFFER, None);
        }
    }
}

impl Drop for Texture {
    fn drop(&mut self) {
        // SAFETY: the context is current.
        unsafe { self.gl.0.delete_texture(self.name) }
    }
}
