//! Images in device memory.

use std::ffi::c_void;
use std::{fmt, ptr};

use cl3::info_type::InfoType;
use cl3::memory::*;

use super::{Context, Device, Doing, Error, Format, Memory, Result};

/// Not in cl3.
const CL_DEPTH_STENCIL: u32 = 0x10BE;

/// The dimensions of an [`Image`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ImageKind {
    /// An `image2d_t`.
    D2,
    /// An `image2d_array_t`.
    D2Array,
    /// An `image3d_t`. Kernels write one only with `cl_khr_3d_image_writes`.
    D3,
}

impl ImageKind {
    /// The largest width, height, and number of layers or slices that a device allows.
    pub fn largest_on(self, device: &Device) -> [usize; 3] {
        let it = device.handle;
        match self {
            Self::D2 => [it.image2d_max_width(), it.image2d_max_height(), Ok(1)],
            Self::D2Array => {
                [it.image2d_max_width(), it.image2d_max_height(), it.image_max_array_size()]
            }
            Self::D3 => [it.image3d_max_width(), it.image3d_max_height(), it.image3d_max_depth()],
        }
        .map(|limit| if device.has_images { limit.unwrap_or(usize::MAX) } else { 0 })
    }

    pub(crate) fn description(self, [width, height, depth]: [usize; 3]) -> cl_image_desc {
        // SAFETY: zero is the default of every field.
        let mut it: cl_image_desc = unsafe { std::mem::zeroed() };
        (it.image_width, it.image_height) = (width, height);
        match self {
            Self::D2 => it.image_type = CL_MEM_OBJECT_IMAGE2D,
            Self::D2Array => {
                (it.image_type, it.image_array_size) = (CL_MEM_OBJECT_IMAGE2D_ARRAY, depth)
            }
            Self::D3 => (it.image_type, it.image_depth) = (CL_MEM_OBJECT_IMAGE3D, depth),
        }
        it
    }
}

/// Pixels in device memory, such as OpenCL's side of a shared texture.
#[derive(Debug)]
pub struct Image {
    pub(crate) memory: Memory,
    kind: ImageKind,
    region: [usize; 3],
    pixel_bytes: usize,
    is_depth: bool,
}

impl Image {
    /// Allocates `[width, height, depth]` pixels, whose values are unspecified until they are
    /// written. The depth counts layers or slices, and is 1 for [`ImageKind::D2`].
    pub fn new(
        context: &Context,
        kind: ImageKind,
        size: [usize; 3],
        format: Format,
    ) -> Result<Self> {
        Self::allocate(context, kind, size, format.opencl())
    }

    pub(crate) fn allocate(
        context: &Context,
        kind: ImageKind,
        size: [usize; 3],
        format: cl_image_format,
    ) -> Result<Self> {
        let (device, largest) = (context.device(), kind.largest_on(context.device()));
        if size.iter().zip(largest).any(|(side, most)| !(1..=most).contains(side)) {
            return Err(Error::Refused(format!(
                "an image of {size:?} is empty, or beyond the {largest:?} that {} allows",
                device.name
            )));
        }
        let (flags, description) = (context.memory_flags(), kind.description(size));
        // SAFETY: the context is alive, and no host pointer is given.
        let handle = unsafe {
            create_image(context.as_raw(), flags, &format, &description, ptr::null_mut())
        }
        .doing("clCreateImage", format_args!("allocating {size:?} pixels"))?;
        Self::over(Memory::adopt(context, handle), kind, size)
    }

    /// Another reference to an image's `cl_mem` of this context.
    ///
    /// # Safety
    /// As for [`Buffer::from_raw`](super::Buffer::from_raw).
    pub unsafe fn from_raw(context: &Context, handle: *mut c_void) -> Result<Self> {
        // SAFETY: the caller vouches for the handle.
        let memory = unsafe { Memory::retain(context, handle) }?;
        let side = |what| info(&memory, what).map(InfoType::to_size);
        let (kind, depth) = match memory.info(CL_MEM_TYPE)?.to_uint() {
            CL_MEM_OBJECT_IMAGE2D => (ImageKind::D2, 1),
            CL_MEM_OBJECT_IMAGE2D_ARRAY => (ImageKind::D2Array, side(CL_IMAGE_ARRAY_SIZE)?),
            CL_MEM_OBJECT_IMAGE3D => (ImageKind::D3, side(CL_IMAGE_DEPTH)?),
            _ => return Err(Error::Refused("the memory object is no 2D or 3D image".into())),
        };
        let size = [side(CL_IMAGE_WIDTH)?, side(CL_IMAGE_HEIGHT)?, depth];
        Self::over(memory, kind, size)
    }

    /// Its `cl_mem`.
    pub fn as_raw(&self) -> *mut c_void {
        self.memory.handle
    }

    /// The driver is asked for the format, since it chooses that of a shared texture.
    pub(crate) fn over(memory: Memory, kind: ImageKind, region: [usize; 3]) -> Result<Self> {
        let pixel_bytes = info(&memory, CL_IMAGE_ELEMENT_SIZE)?.to_size();
        let is_depth = (info(&memory, CL_IMAGE_FORMAT)?.to_vec_image_format().iter())
            .any(|format| [CL_DEPTH, CL_DEPTH_STENCIL].contains(&format.image_channel_order));
        Ok(Self { memory, kind, region, pixel_bytes, is_depth })
    }

    /// Its dimensions.
    pub fn kind(&self) -> ImageKind {
        self.kind
    }

    /// Its width and height in pixels.
    pub fn size(&self) -> [usize; 2] {
        [self.region[0], self.region[1]]
    }

    /// The number of its layers or slices, which is 1 for [`ImageKind::D2`].
    pub fn depth(&self) -> usize {
        self.region[2]
    }

    pub(super) fn region(&self) -> &[usize; 3] {
        &self.region
    }

    pub(super) fn bytes(&self) -> usize {
        self.region.iter().product::<usize>() * self.pixel_bytes
    }

    pub(super) fn ensure_byte_count(&self, bytes: usize) -> Result<()> {
        if bytes != self.bytes() {
            return Err(Error::Refused(format!("{self} has {} bytes, not {bytes}", self.bytes())));
        }
        Ok(())
    }

    /// What a kernel declares it as.
    pub(super) fn type_name(&self) -> &'static str {
        match (self.kind, self.is_depth) {
            (ImageKind::D2, false) => "image2d_t",
            (ImageKind::D2, true) => "image2d_depth_t",
            (ImageKind::D2Array, false) => "image2d_array_t",
            (ImageKind::D2Array, true) => "image2d_array_depth_t",
            (ImageKind::D3, _) => "image3d_t",
        }
    }
}

impl fmt::Display for Image {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let [width, height, depth] = self.region;
        write!(formatter, "an {} of {width}×{height}", self.type_name())?;
        if self.kind == ImageKind::D2 { Ok(()) } else { write!(formatter, "×{depth}") }
    }
}

fn info(memory: &Memory, what: u32) -> Result<InfoType> {
    get_image_info(memory.handle, what).doing("clGetImageInfo", "examining an image")
}
