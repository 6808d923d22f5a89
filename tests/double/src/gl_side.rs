//! The double's own use of GL, through functions that are not hooked. It shares no code with the
//! library that it judges.

use std::ffi::{CStr, CString, c_char, c_void};
use std::num::NonZeroU32;
use std::sync::OnceLock;

use glow::{HasContext, NativeBuffer, NativeTexture, PixelPackData, PixelUnpackData};
use opencl_sys::*;

use crate::gl_hooks::real_dlsym;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GlObject {
    Buffer(u32),
    Texture(u32),
}

#[derive(Clone, Copy)]
pub enum Store {
    Bytes(usize),
    Pixels { size: [usize; 2], format: Format },
}

#[derive(Clone, Copy)]
pub struct Format {
    pub opencl: cl_image_format,
    channels: u32,
    scalar: u32,
    pixel_bytes: usize,
}

impl Store {
    pub fn bytes(self) -> usize {
        match self {
            Self::Bytes(bytes) => bytes,
            Self::Pixels { size: [width, height], format } => width * height * format.pixel_bytes,
        }
    }
}

impl Format {
    fn of(internal: u32) -> Option<Self> {
        let (image_channel_order, image_channel_data_type, channels, scalar, pixel_bytes) =
            match internal {
                glow::RGBA8 => (CL_RGBA, CL_UNORM_INT8, glow::RGBA, glow::UNSIGNED_BYTE, 4),
                glow::RGBA16F => (CL_RGBA, CL_HALF_FLOAT, glow::RGBA, glow::HALF_FLOAT, 8),
                glow::RGBA32F => (CL_RGBA, CL_FLOAT, glow::RGBA, glow::FLOAT, 16),
                glow::R32F => (CL_R, CL_FLOAT, glow::RED, glow::FLOAT, 4),
                _ => return None,
            };
        let opencl = cl_image_format { image_channel_order, image_channel_data_type };
        Some(Self { opencl, channels, scalar, pixel_bytes })
    }
}

/// The GL context that is current on this thread.
pub struct Current {
    pub context: usize,
    pub display_key: isize,
    pub display: usize,
    pub gl: &'static glow::Context,
}

impl Current {
    /// Looks in the global scope alone, as Rusticl and Intel's driver do.
    pub unsafe fn find() -> Option<Self> {
        type Getter = unsafe extern "C" fn() -> usize;
        type Loader = unsafe extern "C" fn(*const c_char) -> *const c_void;
        static FUNCTIONS: OnceLock<glow::Context> = OnceLock::new();

        let through = |(prefix, key): (&str, _)| {
            let global = |name: &str| {
                let name = CString::new(format!("{prefix}{name}")).expect("no NUL");
                real_dlsym(libc::RTLD_DEFAULT, name.as_ptr())
            };
            let get = |name| {
                std::mem::transmute::<*mut c_void, Option<Getter>>(global(name)).map(|get| get())
            };
            let context = get("GetCurrentContext").filter(|context| *context != 0)?;
            let load =
                std::mem::transmute::<*mut c_void, Option<Loader>>(global("GetProcAddress"))?;
            let gl = FUNCTIONS.get_or_init(|| {
                glow::Context::from_loader_function_cstr(|name: &CStr| load(name.as_ptr()))
            });
            Some(Self { context, display_key: key, display: get("GetCurrentDisplay")?, gl })
        };
        [("glX", CL_GLX_DISPLAY_KHR), ("egl", CL_EGL_DISPLAY_KHR)].into_iter().find_map(through)
    }

    pub unsafe fn number(&self, parameter: u32) -> u32 {
        self.gl.get_parameter_i32(parameter) as u32
    }

    /// `None` for an object that OpenCL may not wrap.
    pub unsafe fn store_of(&self, object: GlObject) -> Option<Store> {
        let (gl, target) = (self.gl, glow::TEXTURE_2D);
        let store = self.bound(object, || match object {
            GlObject::Buffer(_) => {
                let size = gl.get_buffer_parameter_i32(glow::COPY_READ_BUFFER, glow::BUFFER_SIZE);
                Some(Store::Bytes(size as usize))
            }
            GlObject::Texture(_) => {
                let level = |what| gl.get_tex_level_parameter_i32(target, 0, what);
                let filter = gl.get_tex_parameter_i32(target, glow::TEXTURE_MIN_FILTER) as u32;
                let is_complete = [glow::NEAREST, glow::LINEAR].contains(&filter)
                    || gl.get_tex_parameter_i32(target, glow::TEXTURE_MAX_LEVEL) == 0;
                let size =
                    [glow::TEXTURE_WIDTH, glow::TEXTURE_HEIGHT].map(|side| level(side) as usize);
                let format = Format::of(level(glow::TEXTURE_INTERNAL_FORMAT) as u32)?;
                is_complete.then_some(Store::Pixels { size, format })
            }
        });
        store.filter(|store| store.bytes() > 0)
    }

    pub unsafe fn read(&self, object: GlObject, store: Store) -> Vec<u8> {
        let mut bytes = vec![0; store.bytes()];
        self.bound(object, || match store {
            Store::Bytes(_) => self.gl.get_buffer_sub_data(glow::COPY_READ_BUFFER, 0, &mut bytes),
            Store::Pixels { format: Format { channels, scalar, .. }, .. } => {
                let into = PixelPackData::Slice(Some(&mut bytes));
                self.gl.get_tex_image(glow::TEXTURE_2D, 0, channels, scalar, into);
            }
        });
        bytes
    }

    pub unsafe fn write(&self, object: GlObject, store: Store, bytes: &[u8]) {
        self.bound(object, || match store {
            Store::Bytes(_) => self.gl.buffer_sub_data_u8_slice(glow::COPY_READ_BUFFER, 0, bytes),
            Store::Pixels { size, format: Format { channels, scalar, .. } } => {
                let ([width, height], from) =
                    (size.map(|side| side as i32), PixelUnpackData::Slice(Some(bytes)));
                self.gl.tex_sub_image_2d(
                    glow::TEXTURE_2D,
                    0,
                    0,
                    0,
                    width,
                    height,
                    channels,
                    scalar,
                    from,
                );
            }
        });
    }

    /// Runs `work` with the object bound and pixels packed tightly, and leaves no trace.
    unsafe fn bound<R>(&self, object: GlObject, work: impl FnOnce() -> R) -> R {
        let bind_buffer =
            |target, name| self.gl.bind_buffer(target, NonZeroU32::new(name).map(NativeBuffer));
        let bind_texture =
            |target, name| self.gl.bind_texture(target, NonZeroU32::new(name).map(NativeTexture));
        let store = |parameter, value: u32| self.gl.pixel_store_i32(parameter, value as i32);
        /// How to set it, its target, the name that it is asked by, and the value that we need.
        type Setting<'a> = (&'a dyn Fn(u32, u32), u32, u32, u32);
        let settings: Vec<Setting> = match object {
            GlObject::Buffer(name) => {
                vec![(&bind_buffer, glow::COPY_READ_BUFFER, glow::COPY_READ_BUFFER_BINDING, name)]
            }
            GlObject::Texture(name) => vec![
                (&bind_texture, glow::TEXTURE_2D, glow::TEXTURE_BINDING_2D, name),
                (&bind_buffer, glow::PIXEL_PACK_BUFFER, glow::PIXEL_PACK_BUFFER_BINDING, 0),
                (&bind_buffer, glow::PIXEL_UNPACK_BUFFER, glow::PIXEL_UNPACK_BUFFER_BINDING, 0),
                (&store, glow::PACK_ALIGNMENT, glow::PACK_ALIGNMENT, 1),
                (&store, glow::UNPACK_ALIGNMENT, glow::UNPACK_ALIGNMENT, 1),
                (&store, glow::PACK_ROW_LENGTH, glow::PACK_ROW_LENGTH, 0),
                (&store, glow::UNPACK_ROW_LENGTH, glow::UNPACK_ROW_LENGTH, 0),
            ],
        };
        let theirs: Vec<u32> = settings.iter().map(|setting| self.number(setting.2)).collect();
        settings.iter().for_each(|(set, target, _, ours)| set(*target, *ours));
        let result = work();
        settings.iter().zip(theirs).for_each(|((set, target, ..), theirs)| set(*target, theirs));
        result
    }
}
