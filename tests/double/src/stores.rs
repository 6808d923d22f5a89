//! What GL's objects hold.

use opencl_sys::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GlObject {
    Buffer(u32),
    Texture(u32),
    Renderbuffer(u32),
}

/// A texture's target and mip level.
pub type Level = (u32, i32);

pub const FLAT: Level = (glow::TEXTURE_2D, 0);

#[derive(Clone, Copy)]
pub enum Store {
    Bytes(usize),
    Pixels { level: Level, size: [usize; 3], format: Format },
}

#[derive(Clone, Copy)]
pub struct Format {
    pub opencl: cl_image_format,
    pub internal: u32,
    pub channels: u32,
    pub scalar: u32,
    pixel_bytes: usize,
}

impl Store {
    pub fn bytes(self) -> usize {
        match self {
            Self::Bytes(bytes) => bytes,
            Self::Pixels { size: [x, y, z], format, .. } => x * y * z * format.pixel_bytes,
        }
    }
}

impl Format {
    pub fn of(internal: u32) -> Option<Self> {
        use glow::*;
        // The formats with one channel and with four. PoCL has none with two, and none for depth.
        let (one, _, image_channel_data_type, scalar, bytes, is_integer) = [
            (R8, RGBA8, CL_UNORM_INT8, UNSIGNED_BYTE, 1, false),
            (RED, RGBA, CL_UNORM_INT8, UNSIGNED_BYTE, 1, false),
            (R16, RGBA16, CL_UNORM_INT16, UNSIGNED_SHORT, 2, false),
            (R16F, RGBA16F, CL_HALF_FLOAT, HALF_FLOAT, 2, false),
            (R32F, RGBA32F, CL_FLOAT, FLOAT, 4, false),
            (DEPTH_COMPONENT32F, NONE, CL_FLOAT, FLOAT, 4, false),
            (R8UI, RGBA8UI, CL_UNSIGNED_INT8, UNSIGNED_BYTE, 1, true),
            (R16UI, RGBA16UI, CL_UNSIGNED_INT16, UNSIGNED_SHORT, 2, true),
            (R32UI, RGBA32UI, CL_UNSIGNED_INT32, UNSIGNED_INT, 4, true),
            (R8I, RGBA8I, CL_SIGNED_INT8, BYTE, 1, true),
            (R16I, RGBA16I, CL_SIGNED_INT16, SHORT, 2, true),
            (R32I, RGBA32I, CL_SIGNED_INT32, INT, 4, true),
        ]
        .into_iter()
        .find(|(one, four, ..)| [*one, *four].contains(&internal))?;
        let (image_channel_order, count, channels) = match (internal == one, is_integer) {
            _ if internal == DEPTH_COMPONENT32F => (CL_R, 1, DEPTH_COMPONENT),
            (true, false) => (CL_R, 1, RED),
            (true, true) => (CL_R, 1, RED_INTEGER),
            (false, false) => (CL_RGBA, 4, RGBA),
            (false, true) => (CL_RGBA, 4, RGBA_INTEGER),
        };
        let opencl = cl_image_format { image_channel_order, image_channel_data_type };
        Some(Self { opencl, internal, channels, scalar, pixel_bytes: count * bytes })
    }
}

/// What a texture of this target is bound to, and the name of that binding.
pub fn binding_of(target: u32) -> Option<(u32, u32)> {
    Some(match target {
        glow::TEXTURE_2D => (target, glow::TEXTURE_BINDING_2D),
        glow::TEXTURE_RECTANGLE => (target, glow::TEXTURE_BINDING_RECTANGLE),
        glow::TEXTURE_2D_ARRAY => (target, glow::TEXTURE_BINDING_2D_ARRAY),
        glow::TEXTURE_3D => (target, glow::TEXTURE_BINDING_3D),
        glow::TEXTURE_CUBE_MAP_POSITIVE_X..=glow::TEXTURE_CUBE_MAP_NEGATIVE_Z => {
            (glow::TEXTURE_CUBE_MAP, glow::TEXTURE_BINDING_CUBE_MAP)
        }
        _ => return None,
    })
}
