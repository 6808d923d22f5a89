//! Creating, querying, reading and writing GL textures.

use std::num::NonZeroU32;

use glow::{HasContext, NativeTexture, PixelPackData, PixelUnpackData};

use super::{Calls, Layout};
use crate::compute::ImageKind;
use crate::interop::{Error, Result};

/// The pixels of a texture's level, or of a renderbuffer.
#[derive(Clone, Copy, Debug)]
pub(in crate::interop) struct Store {
    pub(in crate::interop) kind: ImageKind,
    pub(in crate::interop) size: [usize; 3],
    pub(in crate::interop) layout: Layout,
}

impl Store {
    /// Takes the size and format that GL reports. `object` names it in errors.
    pub(super) fn new(
        object: &str,
        kind: ImageKind,
        size: [i32; 3],
        internal: i32,
    ) -> Result<Self> {
        if size.iter().any(|side| *side < 1) {
            return Err(Error::Refused(format!("{object} has no store")));
        }
        let layout = Layout::of_internal(internal as u32).ok_or_else(|| {
            Error::Refused(format!(
                "{object} has the format {internal:#06X}, and OpenCL has no such. It takes depth, \
                 or 1, 2 or 4 linear channels of 8, 16 or 32 bits"
            ))
        })?;
        Ok(Self { kind, size: size.map(|side| side as usize), layout })
    }

    pub(in crate::interop) fn bytes(self) -> usize {
        self.layout.bytes(self.size)
    }
}

/// One level of a texture, or of a cube's face.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::interop) struct GlTexture {
    pub(in crate::interop) name: NonZeroU32,
    pub(in crate::interop) target: u32,
    pub(in crate::interop) level: i32,
}

impl GlTexture {
    /// A 2D texture with no store.
    pub(in crate::interop) fn create(gl: Calls, layout: Layout) -> Result<Self> {
        // SAFETY: the context is current.
        let name = unsafe { gl.0.create_texture() }.map_err(Error::Refused)?.0;
        let texture = Self { name, target: glow::TEXTURE_2D, level: 0 };
        // OpenCL refuses an incomplete texture. The default filter needs mipmaps, and an integer
        // texture is complete only with `NEAREST`.
        let filter = if layout.is_integer() { glow::NEAREST } else { glow::LINEAR };
        // SAFETY: the context is current.
        texture.bound(gl, |_| unsafe {
            for (parameter, value) in [
                (glow::TEXTURE_MAX_LEVEL, 0),
                (glow::TEXTURE_MIN_FILTER, filter),
                (glow::TEXTURE_MAG_FILTER, filter),
                (glow::TEXTURE_WRAP_S, glow::CLAMP_TO_EDGE),
                (glow::TEXTURE_WRAP_T, glow::CLAMP_TO_EDGE),
            ] {
                gl.0.tex_parameter_i32(texture.target, parameter, value as i32);
            }
            Ok(texture)
        })
    }

    pub(in crate::interop) fn delete(self, gl: Calls) {
        // SAFETY: the context is current.
        unsafe { gl.0.delete_texture(NativeTexture(self.name)) }
    }

    /// Gives a 2D texture a store.
    pub(in crate::interop) fn allocate(self, gl: Calls, store: Store) -> Result<()> {
        let [width, height, _] = store.size.map(|side| side as i32);
        let Layout { internal, channels, scalar, .. } = store.layout;
        let (channels, scalar) = match store.layout.has_stencil() {
            true => (glow::DEPTH_STENCIL, glow::UNSIGNED_INT_24_8),
            false => (channels, scalar),
        };
        // SAFETY: the context is current, and no pixels are given.
        self.bound(gl, |_| unsafe {
            let (target, internal, none) =
                (self.target, internal as i32, PixelUnpackData::Slice(None));
            gl.0.tex_image_2d(target, 0, internal, width, height, 0, channels, scalar, none);
            (self.size(gl) == [width, height, 1]).then_some(()).ok_or_else(|| {
                Error::Refused(format!("OpenGL has no room for a texture of {width}×{height}"))
            })
        })
    }

    pub(in crate::interop) fn store(self, gl: Calls) -> Result<Store> {
        // SAFETY: the context is current.
        if !unsafe { gl.0.is_texture(NativeTexture(self.name)) } {
            return Err(Error::Refused(format!("OpenGL has no texture {}", self.name)));
        }
        let object = format!("level {} of the texture {}", self.level, self.name);
        self.bound(gl, |kind| match self.size(gl) {
            [0, ..] => Err(gl.refusal(format!("{object} has no store"))),
            size => Store::new(&object, kind, size, self.ask(gl, glow::TEXTURE_INTERNAL_FORMAT)),
        })
    }

    /// Replaces all the pixels.
    pub(in crate::interop) fn write(self, gl: Calls, store: Store, pixels: &[u8]) -> Result<()> {
        let (Self { target, level, .. }, Layout { channels, scalar, .. }) = (self, store.layout);
        // SAFETY: the context is current, and the slice holds all the pixels, tightly packed.
        self.bound(gl, |kind| unsafe {
            let [x, y, z] = self.checked_size(gl, store, pixels.len())?;
            let from = PixelUnpackData::Slice(Some(pixels));
            match kind {
                ImageKind::D2 => {
                    gl.0.tex_sub_image_2d(target, level, 0, 0, x, y, channels, scalar, from)
                }
                _ => gl.0.tex_sub_image_3d(target, level, 0, 0, 0, x, y, z, channels, scalar, from),
            }
            Ok(())
        })
    }

    /// Copies all the pixels to the host.
    pub(in crate::interop) fn read(self, gl: Calls, store: Store, pixels: &mut [u8]) -> Result<()> {
        let Layout { channels, scalar, .. } = store.layout;
        // SAFETY: the context is current, and the slice has room for all the pixels, tightly packed.
        self.bound(gl, |_| unsafe {
            self.checked_size(gl, store, pixels.len())?;
            let into = PixelPackData::Slice(Some(pixels));
            gl.0.get_tex_image(self.target, self.level, channels, scalar, into);
            Ok(())
        })
    }

    /// The size of the bound texture, which must be that of the pixels on the host.
    fn checked_size(self, gl: Calls, store: Store, bytes: usize) -> Result<[i32; 3]> {
        let size = self.size(gl);
        if size.map(|side| side as usize) != store.size {
            let name = self.name;
            Err(Error::Refused(format!("the texture {name} was given a new store while shared")))
        } else if bytes != store.bytes() {
            Err(Error::Refused(format!("the texture has {} bytes, not {bytes}", store.bytes())))
        } else {
            Ok(size)
        }
    }

    fn size(self, gl: Calls) -> [i32; 3] {
        [glow::TEXTURE_WIDTH, glow::TEXTURE_HEIGHT, glow::TEXTURE_DEPTH].map(|it| self.ask(gl, it))
    }

    fn ask(self, gl: Calls, what: u32) -> i32 {
        // SAFETY: the context is current.
        unsafe { gl.0.get_tex_level_parameter_i32(self.target, self.level, what) }
    }

    /// The target to bind it to, the query for that binding, and the kind of image that a kernel
    /// sees.
    fn binding(self) -> Result<(u32, u32, ImageKind)> {
        Ok(match self.target {
            glow::TEXTURE_2D => (self.target, glow::TEXTURE_BINDING_2D, ImageKind::D2),
            glow::TEXTURE_RECTANGLE => {
                (self.target, glow::TEXTURE_BINDING_RECTANGLE, ImageKind::D2)
            }
            glow::TEXTURE_3D => (self.target, glow::TEXTURE_BINDING_3D, ImageKind::D3),
            glow::TEXTURE_2D_ARRAY => {
                (self.target, glow::TEXTURE_BINDING_2D_ARRAY, ImageKind::D2Array)
            }
            glow::TEXTURE_CUBE_MAP_POSITIVE_X..=glow::TEXTURE_CUBE_MAP_NEGATIVE_Z => {
                (glow::TEXTURE_CUBE_MAP, glow::TEXTURE_BINDING_CUBE_MAP, ImageKind::D2)
            }
            other => {
                return Err(Error::Refused(format!(
                    "the target {other:#06X} is none of GL_TEXTURE_2D, GL_TEXTURE_RECTANGLE, \
                     GL_TEXTURE_2D_ARRAY, GL_TEXTURE_3D and a cube's six faces"
                )));
            }
        })
    }

    /// Runs `work` with the texture bound, and with pixels passing tightly packed through the host.
    pub(super) fn bound<R>(
        self,
        gl: Calls,
        work: impl FnOnce(ImageKind) -> Result<R>,
    ) -> Result<R> {
        const PACKING: [(u32, i32); 14] = [
            (glow::PACK_ALIGNMENT, 1),
            (glow::PACK_ROW_LENGTH, 0),
            (glow::PACK_IMAGE_HEIGHT, 0),
            (glow::PACK_SKIP_IMAGES, 0),
            (glow::PACK_SKIP_ROWS, 0),
            (glow::PACK_SKIP_PIXELS, 0),
            (glow::PACK_SWAP_BYTES, 0),
            (glow::UNPACK_ALIGNMENT, 1),
            (glow::UNPACK_ROW_LENGTH, 0),
            (glow::UNPACK_IMAGE_HEIGHT, 0),
            (glow::UNPACK_SKIP_IMAGES, 0),
            (glow::UNPACK_SKIP_ROWS, 0),
            (glow::UNPACK_SKIP_PIXELS, 0),
            (glow::UNPACK_SWAP_BYTES, 0),
        ];
        let (target, binding, kind) = self.binding()?;
        // SAFETY: the context is current.
        unsafe {
            let set = |texture, pack, unpack, packing: [(u32, i32); 14]| {
                gl.0.bind_texture(target, texture);
                gl.0.bind_buffer(glow::PIXEL_PACK_BUFFER, pack);
                gl.0.bind_buffer(glow::PIXEL_UNPACK_BUFFER, unpack);
                for (parameter, value) in packing {
                    gl.0.pixel_store_i32(parameter, value);
                }
            };
            let texture = gl.0.get_parameter_texture(binding);
            let pack = gl.0.get_parameter_buffer(glow::PIXEL_PACK_BUFFER_BINDING);
            let unpack = gl.0.get_parameter_buffer(glow::PIXEL_UNPACK_BUFFER_BINDING);
            let packing = PACKING.map(|(parameter, _)| (parameter, gl.number(parameter) as i32));
            set(Some(NativeTexture(self.name)), None, None, PACKING);
            let result = match gl.number(binding) == self.name.get() {
                true => work(kind),
                false => Err(gl.refusal(format!(
                    "the texture {} is not one for the target {:#06X}",
                    self.name, self.target
                ))),
            };
            set(texture, pack, unpack, packing);
            result
        }
    }
}
