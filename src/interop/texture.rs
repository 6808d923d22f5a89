//! A GL texture that kernels can use.

use std::num::NonZeroU32;

use opencl3::memory::{CL_FLOAT, CL_HALF_FLOAT, CL_R, CL_RGBA, CL_UNORM_INT8, cl_image_format};
use opencl3::types::cl_mem;

use super::guard::Token;
use super::guard::sealed::{Link, List, Object};
use super::{Error, Flow, Interop, Objects, Result, self_test};
use crate::compute::{Doing, Image};

/// What a texture's pixels hold. Kernels see each as a `float4`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Four bytes, each from 0 to 1.
    Rgba8,
    /// Four 16-bit floats.
    Rgba16F,
    /// Four 32-bit floats.
    Rgba32F,
    /// One 32-bit float. Unlike the others, OpenCL 1.2 does not promise it on every device.
    R32F,
}

/// A [`Format`] in the terms of both sides.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub(super) internal: u32,
    pub(super) channels: u32,
    pub(super) scalar: u32,
    opencl: cl_image_format,
    pixel_bytes: usize,
}

impl Layout {
    pub(super) fn bytes(self, [width, height]: [usize; 2]) -> usize {
        width * height * self.pixel_bytes
    }
}

impl Format {
    pub(super) fn layout(self) -> Layout {
        use glow::{FLOAT, HALF_FLOAT, RED, RGBA, UNSIGNED_BYTE};
        let (internal, channels, scalar, image_channel_order, image_channel_data_type, pixel_bytes) =
            match self {
                Self::Rgba8 => (glow::RGBA8, RGBA, UNSIGNED_BYTE, CL_RGBA, CL_UNORM_INT8, 4),
                Self::Rgba16F => (glow::RGBA16F, RGBA, HALF_FLOAT, CL_RGBA, CL_HALF_FLOAT, 8),
                Self::Rgba32F => (glow::RGBA32F, RGBA, FLOAT, CL_RGBA, CL_FLOAT, 16),
                Self::R32F => (glow::R32F, RED, FLOAT, CL_R, CL_FLOAT, 4),
            };
        let opencl = cl_image_format { image_channel_order, image_channel_data_type };
        Layout { internal, channels, scalar, opencl, pixel_bytes }
    }
}

/// A GL 2D texture that kernels can use while it is [acquired](Interop::acquire).
#[derive(Debug)]
pub struct SharedTexture<'a> {
    link: Link<'a>,
    /// GL's store as OpenCL sees it, or else the twin that is copied.
    memory: Option<Image>,
    format: Format,
}

impl<'a> SharedTexture<'a> {
    pub(super) fn new(
        interop: &'a Interop,
        size: [usize; 2],
        format: Format,
        flow: Flow,
    ) -> Result<Self> {
        let device = interop.context().device();
        if !device.has_images {
            return Err(Error::Refused(format!(
                "{} has no image support, so it can use buffers but not textures",
                device.name
            )));
        }
        if interop.is_shared() {
            // A driver that shares buffers may yet fail on textures, or on one format.
            let reason = match interop.texture_test.get_or_init(|| self_test::of_texture(interop)) {
                Err(reason) => reason.clone(),
                Ok(()) => match Self::create(interop, size, format, flow, true) {
                    Err(Error::Compute(error)) => error.to_string(),
                    created_or_refused => return created_or_refused,
                },
            };
            if interop.must_share {
                return Err(Error::CannotShare(reason));
            }
            tracing::warn!("a texture is copied, not shared: {reason}");
        }
        Self::create(interop, size, format, flow, false)
    }

    pub(super) fn create(
        interop: &'a Interop,
        [width, height]: [usize; 2],
        format: Format,
        flow: Flow,
        is_shared: bool,
    ) -> Result<Self> {
        let gl_name = interop.gl.calls()?.create_texture()?;
        let link = Link { interop, gl_name, flow, is_shared, is_acquired: false.into() };
        let mut texture = Self { link, memory: None, format };
        texture.resize(width, height)?;
        Ok(texture)
    }

    /// The name that GL knows it by, which stays the same for its whole life.
    pub fn gl_name(&self) -> NonZeroU32 {
        self.link.gl_name
    }

    /// Its width and height in pixels.
    pub fn size(&self) -> [usize; 2] {
        self.memory.as_ref().map_or([0; 2], Image::size)
    }

    /// Whether OpenCL works on GL's own memory. A texture may be copied where buffers are shared.
    pub fn is_shared(&self) -> bool {
        self.link.is_shared
    }

    /// Gives it a new size, and unspecified contents. An empty size, or one beyond the limits of
    /// either side, is refused and changes nothing.
    pub fn resize(&mut self, width: usize, height: usize) -> Result<()> {
        let Link { interop, gl_name, flow, is_shared, .. } = self.link;
        let (gl, context) = (interop.gl.calls()?, interop.context());
        let (size, layout, device) =
            ([width, height], self.format.layout(), context.device().handle);
        let [widest, tallest] = [device.image2d_max_width(), device.image2d_max_height()]
            .map(|limit| limit.unwrap_or(usize::MAX).min(gl.largest_texture()));
        if !(1..=widest).contains(&width) || !(1..=tallest).contains(&height) {
            return Err(Error::Refused(format!(
                "a texture of {width}×{height} is not between 1×1 and {widest}×{tallest}"
            )));
        }

        // GL may not replace a store while OpenCL wraps it.
        interop.free(&mut self.memory)?;
        gl.allocate_texture(gl_name, size, layout)?;
        let mut memory = if is_shared {
            // The store must exist by now, and not only be on order.
            gl.finish();
            let (flags, target) = (flow.memory_flags(), glow::TEXTURE_2D);
            // SAFETY: the context shares with the GL context that owns this texture.
            let handle = unsafe {
                cl3::gl::create_from_gl_texture(context.handle(), flags, target, 0, gl_name.get())
            }
            .doing("clCreateFromGLTexture", format_args!("sharing a {:?} texture", self.format))?;
            Image::adopt(context, handle, size)
        } else {
            Image::new(context, size, layout.opencl)?
        };
        memory.only_on = Some(interop.queue().handle);
        self.memory = Some(memory);
        Ok(())
    }

    fn acquired(&self) -> &Image {
        self.memory.as_ref().expect("a texture without memory is never acquired")
    }
}

impl Object for SharedTexture<'_> {
    fn link(&self) -> &Link<'_> {
        &self.link
    }

    fn memory(&self) -> Option<cl_mem> {
        self.memory.as_ref().map(|memory| memory.handle)
    }

    fn copy_to_cl(&self) -> Result<()> {
        let (Link { interop, gl_name, .. }, layout) = (&self.link, self.format.layout());
        let mut pixels = vec![0; layout.bytes(self.size())];
        interop.gl.calls()?.read_texture(*gl_name, layout, &mut pixels)?;
        // SAFETY: `pixels` has the image's size in its format.
        Ok(unsafe { self.acquired().write(interop.queue(), &pixels) }?)
    }

    fn copy_to_gl(&self) -> Result<()> {
        let (Link { interop, gl_name, .. }, layout) = (&self.link, self.format.layout());
        let mut pixels = vec![0; layout.bytes(self.size())];
        // SAFETY: `pixels` has the image's size in its format.
        unsafe { self.acquired().read(interop.queue(), &mut pixels) }?;
        interop.gl.calls()?.write_texture(*gl_name, layout, &pixels)
    }
}

impl List for &mut SharedTexture<'_> {
    fn list<'a>(&'a self, into: &mut Vec<&'a dyn Object>) {
        into.push(&**self);
    }
}

impl Objects for &mut SharedTexture<'_> {
    type ForKernels<'a>
        = &'a Image
    where
        Self: 'a;

    fn for_kernels(&self, _: Token) -> &Image {
        self.acquired()
    }
}

impl Drop for SharedTexture<'_> {
    fn drop(&mut self) {
        if let Some(gl) = self.link.interop.retire(&mut self.memory) {
            gl.delete_texture(self.link.gl_name);
        }
    }
}
