//! Textures and their formats.

use anyhow::{Error, Result};
use glow::{HasContext, PixelUnpackData};

use super::Gl;

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Bytes,
    Srgb,
    Halves,
    /// Half floats with mipmaps, which [`Texture::make_mipmaps`] fills.
    Mipmapped,
    Float,
    Depth,
    /// Depth that is compared and filtered when it is sampled.
    Shadow,
}

impl Format {
    /// The internal format, the channels and their type.
    fn describe(self) -> (u32, u32, u32) {
        match self {
            Self::Bytes => (glow::RGBA8, glow::RGBA, glow::UNSIGNED_BYTE),
            Self::Srgb => (glow::SRGB8_ALPHA8, glow::RGBA, glow::UNSIGNED_BYTE),
            Self::Halves | Self::Mipmapped => (glow::RGBA16F, glow::RGBA, glow::FLOAT),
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
            if format == Format::Mipmapped {
                set(glow::TEXTURE_MIN_FILTER, glow::LINEAR_MIPMAP_LINEAR);
                set(glow::TEXTURE_MAX_LEVEL, 4);
            }
            if format == Format::Shadow {
                set(glow::TEXTURE_COMPARE_MODE, glow::COMPARE_REF_TO_TEXTURE);
            }
            Ok(Self { gl: gl.clone(), name, kind, size })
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
        // SAFETY: the context is current, and `row`, the one caller with bytes, has four a texel.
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

    /// A 3D texture of bytes.
    pub fn volume(gl: &Gl, size: [u32; 3]) -> Result<Self> {
        let texture = Self::bound(gl, glow::TEXTURE_3D, Format::Bytes, size)?;
        let (internal, channels, kind) = Format::Bytes.describe();
        let ([x, y, z], nothing) = (size.map(|side| side as i32), PixelUnpackData::Slice(None));
        // SAFETY: the context is current, and no data is given.
        unsafe {
            gl.0.tex_image_3d(
                glow::TEXTURE_3D,
                0,
                internal as i32,
                x,
                y,
                z,
                0,
                channels,
                kind,
                nothing,
            )
        };
        Ok(texture)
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
        let from = PixelUnpackData::BufferOffset(0);
        // SAFETY: the context is current, and GL refuses to read past the buffer's end.
        unsafe {
            gl.bind_texture(self.kind, Some(self.name));
            gl.bind_buffer(glow::PIXEL_UNPACK_BUFFER, Some(texels));
            gl.tex_sub_image_3d(
                self.kind,
                0,
                0,
                0,
                0,
                x,
                y,
                z,
                glow::RGBA,
                glow::UNSIGNED_BYTE,
                from,
            );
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
