//! The few GL calls that sharing needs. Each leaves the caller's GL state as it found it.

use std::num::NonZeroU32;

use glow::{HasContext, NativeBuffer, NativeTexture, PixelPackData, PixelUnpackData};

use super::native::{self, Current, Property, WindowSystem};
use super::texture::Layout;
use super::{Error, Result};
use crate::compute::Platform;

/// A GL context, with its functions loaded.
pub(crate) struct Gl {
    pub(super) native: Current,
    pub(crate) vendor: String,
    pub(crate) renderer: String,
    pub(crate) version: String,
    functions: glow::Context,
}

impl Gl {
    /// The context that is current on this thread.
    pub(crate) fn find() -> Result<Self> {
        let native = Current::find().ok_or(Error::NotCurrent)?;
        // SAFETY: a context is current, and these are its functions.
        let gl = unsafe {
            let functions =
                glow::Context::from_loader_function_cstr(|name| native.gl_function(name));
            let [vendor, renderer, version] = [glow::VENDOR, glow::RENDERER, glow::VERSION]
                .map(|name| functions.get_parameter_string(name));
            Self { native, vendor, renderer, version, functions }
        };
        let has = gl.functions.version();
        if has.is_embedded || (has.major, has.minor) < (3, 3) {
            return Err(Error::Refused(format!(
                "desktop OpenGL 3.3 is needed, and the current context is {}",
                gl.version
            )));
        }
        Ok(gl)
    }

    pub(crate) fn system(&self) -> WindowSystem {
        self.native.system
    }

    /// What `clCreateContext` is given to share with this context, without the final 0.
    pub(crate) fn properties(&self, platform: &Platform) -> Vec<Property> {
        native::properties(&self.native, platform)
    }

    /// The calls, if the context is still current.
    pub(crate) fn calls(&self) -> Result<Calls<'_>> {
        self.native.is_current().then_some(Calls(&self.functions)).ok_or(Error::NotCurrent)
    }
}

/// Proof that the context is current, which is what each `unsafe` block below relies on.
#[derive(Clone, Copy)]
pub(crate) struct Calls<'a>(&'a glow::Context);

/// A binding point that has no effect on drawing.
const BUFFER: u32 = glow::COPY_WRITE_BUFFER;

impl Calls<'_> {
    pub(crate) fn finish(self) {
        // SAFETY: the context is current.
        unsafe { self.0.finish() }
    }

    pub(super) fn create_buffer(self) -> Result<NonZeroU32> {
        // SAFETY: the context is current.
        unsafe { self.0.create_buffer() }.map(|buffer| buffer.0).map_err(Error::Refused)
    }

    pub(super) fn delete_buffer(self, name: NonZeroU32) {
        // SAFETY: the context is current.
        unsafe { self.0.delete_buffer(NativeBuffer(name)) }
    }

    pub(super) fn allocate_buffer(self, name: NonZeroU32, bytes: i32) -> Result<()> {
        // SAFETY: the context is current. Asking for the size leaves the caller's glGetError alone.
        let allocated = self.with_buffer(name, || unsafe {
            self.0.buffer_data_size(BUFFER, bytes, glow::DYNAMIC_DRAW);
            self.0.get_buffer_parameter_i32(BUFFER, glow::BUFFER_SIZE)
        });
        (allocated == bytes)
            .then_some(())
            .ok_or_else(|| Error::Refused(format!("OpenGL has no room for {bytes} bytes")))
    }

    pub(crate) fn write_buffer(self, name: NonZeroU32, bytes: &[u8]) {
        // SAFETY: the context is current, and GL reads no more than the slice.
        self.with_buffer(name, || unsafe { self.0.buffer_sub_data_u8_slice(BUFFER, 0, bytes) });
    }

    pub(crate) fn read_buffer(self, name: NonZeroU32, bytes: &mut [u8]) {
        // SAFETY: the context is current, and GL writes no more than the slice.
        self.with_buffer(name, || unsafe { self.0.get_buffer_sub_data(BUFFER, 0, bytes) });
    }

    fn with_buffer<R>(self, name: NonZeroU32, work: impl FnOnce() -> R) -> R {
        // SAFETY: the context is current.
        unsafe {
            let theirs = self.0.get_parameter_buffer(glow::COPY_WRITE_BUFFER_BINDING);
            self.0.bind_buffer(BUFFER, Some(NativeBuffer(name)));
            let result = work();
            self.0.bind_buffer(BUFFER, theirs);
            result
        }
    }

    pub(super) fn largest_texture(self) -> usize {
        // SAFETY: the context is current.
        unsafe { self.0.get_parameter_i32(glow::MAX_TEXTURE_SIZE) as usize }
    }

    pub(super) fn create_texture(self) -> Result<NonZeroU32> {
        // SAFETY: the context is current.
        let name = unsafe { self.0.create_texture() }.map_err(Error::Refused)?.0;
        // The default filter wants mipmaps, and OpenCL refuses a texture that is incomplete.
        // SAFETY: the context is current.
        self.with_texture(name, || unsafe {
            for (parameter, value) in [
                (glow::TEXTURE_MAX_LEVEL, 0),
                (glow::TEXTURE_MIN_FILTER, glow::LINEAR),
                (glow::TEXTURE_MAG_FILTER, glow::LINEAR),
                (glow::TEXTURE_WRAP_S, glow::CLAMP_TO_EDGE),
                (glow::TEXTURE_WRAP_T, glow::CLAMP_TO_EDGE),
            ] {
                self.0.tex_parameter_i32(glow::TEXTURE_2D, parameter, value as i32);
            }
        });
        Ok(name)
    }

    pub(super) fn delete_texture(self, name: NonZeroU32) {
        // SAFETY: the context is current.
        unsafe { self.0.delete_texture(NativeTexture(name)) }
    }

    pub(super) fn allocate_texture(
        self,
        name: NonZeroU32,
        size: [usize; 2],
        layout: Layout,
    ) -> Result<()> {
        let ([width, height], target) = (size.map(|side| side as i32), glow::TEXTURE_2D);
        let Layout { internal, channels, scalar, .. } = layout;
        // SAFETY: the context is current, and no pixels are given.
        let allocated = self.with_texture(name, || unsafe {
            let none = PixelUnpackData::Slice(None);
            self.0.tex_image_2d(
                target,
                0,
                internal as i32,
                width,
                height,
                0,
                channels,
                scalar,
                none,
            );
            self.texture_size()
        });
        (allocated == size).then_some(()).ok_or_else(|| {
            Error::Refused(format!("OpenGL has no room for a texture of {width}×{height}"))
        })
    }

    /// Replaces the whole texture.
    pub(super) fn write_texture(
        self,
        name: NonZeroU32,
        layout: Layout,
        pixels: &[u8],
    ) -> Result<()> {
        // SAFETY: the context is current, and the slice holds all the pixels, tightly packed.
        self.with_texture(name, || unsafe {
            let [width, height] = self.expect_bytes(layout, pixels.len())?;
            let (Layout { channels, scalar, .. }, target) = (layout, glow::TEXTURE_2D);
            let pixels = PixelUnpackData::Slice(Some(pixels));
            self.0.tex_sub_image_2d(target, 0, 0, 0, width, height, channels, scalar, pixels);
            Ok(())
        })
    }

    /// Copies the whole texture to the host.
    pub(super) fn read_texture(
        self,
        name: NonZeroU32,
        layout: Layout,
        pixels: &mut [u8],
    ) -> Result<()> {
        // SAFETY: the context is current, and the slice has room for all the pixels, tightly packed.
        self.with_texture(name, || unsafe {
            self.expect_bytes(layout, pixels.len())?;
            let pixels = PixelPackData::Slice(Some(pixels));
            self.0.get_tex_image(glow::TEXTURE_2D, 0, layout.channels, layout.scalar, pixels);
            Ok(())
        })
    }

    /// The size of the bound texture, which must still be that of the pixels on the host.
    fn expect_bytes(self, layout: Layout, bytes: usize) -> Result<[i32; 2]> {
        let size = self.texture_size();
        (layout.bytes(size) == bytes).then(|| size.map(|side| side as i32)).ok_or_else(|| {
            Error::Refused("a shared texture was given a new store by OpenGL; use `resize`".into())
        })
    }

    fn texture_size(self) -> [usize; 2] {
        // SAFETY: the context is current.
        [glow::TEXTURE_WIDTH, glow::TEXTURE_HEIGHT].map(|side| unsafe {
            self.0.get_tex_level_parameter_i32(glow::TEXTURE_2D, 0, side) as usize
        })
    }

    /// Runs `work` with the texture bound, and with pixels passing tightly packed through the host.
    fn with_texture<R>(self, name: NonZeroU32, work: impl FnOnce() -> R) -> R {
        const PACKING: [(u32, i32); 10] = [
            (glow::PACK_ALIGNMENT, 1),
            (glow::PACK_ROW_LENGTH, 0),
            (glow::PACK_SKIP_ROWS, 0),
            (glow::PACK_SKIP_PIXELS, 0),
            (glow::PACK_SWAP_BYTES, 0),
            (glow::UNPACK_ALIGNMENT, 1),
            (glow::UNPACK_ROW_LENGTH, 0),
            (glow::UNPACK_SKIP_ROWS, 0),
            (glow::UNPACK_SKIP_PIXELS, 0),
            (glow::UNPACK_SWAP_BYTES, 0),
        ];
        let gl = self.0;
        // SAFETY: the context is current.
        unsafe {
            let set = |texture, pack, unpack, packing: [(u32, i32); 10]| {
                gl.bind_texture(glow::TEXTURE_2D, texture);
                gl.bind_buffer(glow::PIXEL_PACK_BUFFER, pack);
                gl.bind_buffer(glow::PIXEL_UNPACK_BUFFER, unpack);
                for (parameter, value) in packing {
                    gl.pixel_store_i32(parameter, value);
                }
            };
            let texture = gl.get_parameter_texture(glow::TEXTURE_BINDING_2D);
            let pack = gl.get_parameter_buffer(glow::PIXEL_PACK_BUFFER_BINDING);
            let unpack = gl.get_parameter_buffer(glow::PIXEL_UNPACK_BUFFER_BINDING);
            let packing =
                PACKING.map(|(parameter, _)| (parameter, gl.get_parameter_i32(parameter)));
            set(Some(NativeTexture(name)), None, None, PACKING);
            let result = work();
            set(texture, pack, unpack, packing);
            result
        }
    }
}
