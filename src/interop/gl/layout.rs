//! Pixel formats, and how OpenGL's correspond to OpenCL's.

use cl3::memory::*;

use crate::compute::{Device, Format};

/// How a texture's pixels lie on the host, and in the image that is their copy.
#[derive(Clone, Copy, Debug)]
pub(in crate::interop) struct Layout {
    pub(super) internal: u32,
    pub(super) channels: u32,
    pub(super) scalar: u32,
    pixel_bytes: usize,
    /// The format of the copy. Depth is copied as floats.
    pub(in crate::interop) format: Format,
}

impl Layout {
    pub(in crate::interop) fn of(format: Format) -> Self {
        let opencl = format.opencl();
        let (scalar, bytes, is_integer) = match opencl.image_channel_data_type {
            CL_UNORM_INT8 => (glow::UNSIGNED_BYTE, 1, false),
            CL_UNORM_INT16 => (glow::UNSIGNED_SHORT, 2, false),
            CL_HALF_FLOAT => (glow::HALF_FLOAT, 2, false),
            CL_FLOAT => (glow::FLOAT, 4, false),
            CL_UNSIGNED_INT8 => (glow::UNSIGNED_BYTE, 1, true),
            CL_UNSIGNED_INT16 => (glow::UNSIGNED_SHORT, 2, true),
            CL_UNSIGNED_INT32 => (glow::UNSIGNED_INT, 4, true),
            CL_SIGNED_INT8 => (glow::BYTE, 1, true),
            CL_SIGNED_INT16 => (glow::SHORT, 2, true),
            _ => (glow::INT, 4, true),
        };
        let (count, floats, integers) = match opencl.image_channel_order {
            CL_R => (1, glow::RED, glow::RED_INTEGER),
            CL_RG => (2, glow::RG, glow::RG_INTEGER),
            _ => (4, glow::RGBA, glow::RGBA_INTEGER),
        };
        let channels = if is_integer { integers } else { floats };
        Self { internal: internal(format), channels, scalar, pixel_bytes: count * bytes, format }
    }

    /// `None` if OpenCL has no equivalent of this internal format.
    pub(super) fn of_internal(wanted: u32) -> Option<Self> {
        let layout = match wanted {
            // Some drivers name a format as it was asked for, with no size.
            glow::RED => Self::of(Format::R8),
            glow::RG => Self::of(Format::Rg8),
            glow::RGBA => Self::of(Format::Rgba8),
            _ if DEPTH.contains(&wanted) || DEPTH_AND_STENCIL.contains(&wanted) => {
                Self { channels: glow::DEPTH_COMPONENT, ..Self::of(Format::R32F) }
            }
            _ => Self::of(*Format::ALL.iter().find(|format| internal(**format) == wanted)?),
        };
        Some(Self { internal: wanted, ..layout })
    }

    pub(in crate::interop) fn is_depth(self) -> bool {
        self.channels == glow::DEPTH_COMPONENT
    }

    pub(in crate::interop) fn has_stencil(self) -> bool {
        DEPTH_AND_STENCIL.contains(&self.internal)
    }

    pub(super) fn is_integer(self) -> bool {
        [glow::RED_INTEGER, glow::RG_INTEGER, glow::RGBA_INTEGER].contains(&self.channels)
    }

    pub(in crate::interop) fn bytes(self, size: [usize; 3]) -> usize {
        size.iter().product::<usize>() * self.pixel_bytes
    }

    /// The format of the copy on this device, so that a kernel takes it as it takes the original.
    pub(in crate::interop) fn opencl(self, device: &Device) -> cl_image_format {
        let mut format = self.format.opencl();
        if self.is_depth() && device.has_extension("cl_khr_depth_images") {
            format.image_channel_order = CL_DEPTH;
        }
        format
    }
}

const DEPTH: [u32; 5] = [
    glow::DEPTH_COMPONENT,
    glow::DEPTH_COMPONENT16,
    glow::DEPTH_COMPONENT24,
    glow::DEPTH_COMPONENT32,
    glow::DEPTH_COMPONENT32F,
];
const DEPTH_AND_STENCIL: [u32; 3] =
    [glow::DEPTH_STENCIL, glow::DEPTH24_STENCIL8, glow::DEPTH32F_STENCIL8];

fn internal(format: Format) -> u32 {
    match format {
        Format::R8 => glow::R8,
        Format::R16 => glow::R16,
        Format::R16F => glow::R16F,
        Format::R32F => glow::R32F,
        Format::R8U => glow::R8UI,
        Format::R16U => glow::R16UI,
        Format::R32U => glow::R32UI,
        Format::R8I => glow::R8I,
        Format::R16I => glow::R16I,
        Format::R32I => glow::R32I,
        Format::Rg8 => glow::RG8,
        Format::Rg16 => glow::RG16,
        Format::Rg16F => glow::RG16F,
        Format::Rg32F => glow::RG32F,
        Format::Rg8U => glow::RG8UI,
        Format::Rg16U => glow::RG16UI,
        Format::Rg32U => glow::RG32UI,
        Format::Rg8I => glow::RG8I,
        Format::Rg16I => glow::RG16I,
        Format::Rg32I => glow::RG32I,
        Format::Rgba8 => glow::RGBA8,
        Format::Rgba16 => glow::RGBA16,
        Format::Rgba16F => glow::RGBA16F,
        Format::Rgba32F => glow::RGBA32F,
        Format::Rgba8U => glow::RGBA8UI,
        Format::Rgba16U => glow::RGBA16UI,
        Format::Rgba32U => glow::RGBA32UI,
        Format::Rgba8I => glow::RGBA8I,
        Format::Rgba16I => glow::RGBA16I,
        Format::Rgba32I => glow::RGBA32I,
    }
}
