//! The double's own use of GL, through functions that are not hooked. It shares no code with the
//! library that it judges.

use std::ffi::{CStr, CString, c_char, c_void};
use std::num::NonZeroU32;
use std::sync::OnceLock;

use glow::{
    HasContext, NativeBuffer, NativeRenderbuffer, NativeTexture, PixelPackData, PixelUnpackData,
};
use opencl_sys::*;

use crate::gl_hooks::real_dlsym;
use crate::stores::{FLAT, Format, GlObject, Level, Store, binding_of};

const BUFFER: u32 = glow::COPY_READ_BUFFER;

/// The GL context that is current on this thread.
pub struct Current {
    pub context: usize,
    pub display_key: isize,
    pub display: usize,
    pub gl: &'static glow::Context,
    load: Loader,
}

type Loader = unsafe extern "C" fn(*const c_char) -> *const c_void;

impl Current {
    /// Looks in the global scope alone, as Rusticl and Intel's driver do.
    pub unsafe fn find() -> Option<Self> {
        type Getter = unsafe extern "C" fn() -> usize;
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
            Some(Self { context, display_key: key, display: get("GetCurrentDisplay")?, gl, load })
        };
        [("glX", CL_GLX_DISPLAY_KHR), ("egl", CL_EGL_DISPLAY_KHR)].into_iter().find_map(through)
    }

    pub unsafe fn device_uuid(&self) -> [u8; 16] {
        const DEVICE_UUID_EXT: u32 = 0x9597;
        type Get = unsafe extern "C" fn(u32, u32, *mut u8);
        let (get, mut uuid) = ((self.load)(c"glGetUnsignedBytei_vEXT".as_ptr()), [0; 16]);
        std::mem::transmute::<*const c_void, Get>(get)(DEVICE_UUID_EXT, 0, uuid.as_mut_ptr());
        uuid
    }

    pub unsafe fn number(&self, parameter: u32) -> u32 {
        self.gl.get_parameter_i32(parameter) as u32
    }

    /// `None` for an object that OpenCL may not wrap.
    pub unsafe fn store_of(&self, object: GlObject, level: Level) -> Option<Store> {
        let gl = self.gl;
        let pixels = |[x, y, z, internal]: [i32; 4]| {
            let (size, format) =
                ([x, y, z].map(|side| side as usize), Format::of(internal as u32)?);
            Some(Store::Pixels { level, size, format })
        };
        let store = self.bound(object, level, || match object {
            GlObject::Buffer(_) => {
                Some(Store::Bytes(gl.get_buffer_parameter_i32(BUFFER, glow::BUFFER_SIZE) as usize))
            }
            GlObject::Texture(_) => {
                use glow::{TEXTURE_DEPTH, TEXTURE_HEIGHT, TEXTURE_INTERNAL_FORMAT, TEXTURE_WIDTH};
                let answers =
                    [TEXTURE_WIDTH, TEXTURE_HEIGHT, TEXTURE_DEPTH, TEXTURE_INTERNAL_FORMAT]
                        .map(|what| gl.get_tex_level_parameter_i32(level.0, level.1, what));
                pixels(answers).filter(|_| self.is_complete(level.0))
            }
            GlObject::Renderbuffer(_) => {
                let ask = |what| gl.get_renderbuffer_parameter_i32(glow::RENDERBUFFER, what);
                let [x, y] = [glow::RENDERBUFFER_WIDTH, glow::RENDERBUFFER_HEIGHT].map(ask);
                pixels([x, y, 1, ask(glow::RENDERBUFFER_INTERNAL_FORMAT)])
            }
        });
        store.filter(|store| store.bytes() > 0)
    }

    /// Whether the bound texture has mipmaps if it wants them, and blends no integers.
    unsafe fn is_complete(&self, face: u32) -> bool {
        let target = binding_of(face).expect("it is bound").0;
        let ask = |what| self.gl.get_tex_parameter_i32(target, what) as u32;
        let of_level = |level, what| self.gl.get_tex_level_parameter_i32(face, level, what) as u32;
        let has_levels = [glow::NEAREST, glow::LINEAR].contains(&ask(glow::TEXTURE_MIN_FILTER))
            || ask(glow::TEXTURE_MAX_LEVEL) == 0
            || of_level(1, glow::TEXTURE_WIDTH) > 0;
        let is_integer =
            [glow::INT, glow::UNSIGNED_INT].contains(&of_level(0, glow::TEXTURE_RED_TYPE));
        has_levels && !(is_integer && ask(glow::TEXTURE_MAG_FILTER) == glow::LINEAR)
    }

    pub unsafe fn read(&self, object: GlObject, store: Store) -> Vec<u8> {
        let mut bytes = vec![0; store.bytes()];
        match (object, store) {
            (_, Store::Bytes(_)) => {
                self.bound(object, FLAT, || self.gl.get_buffer_sub_data(BUFFER, 0, &mut bytes))
            }
            (GlObject::Renderbuffer(name), _) => self.beside(store, |texture| {
                self.copy(store, (name, glow::RENDERBUFFER), (texture, FLAT.0));
                bytes = self.read(GlObject::Texture(texture), store);
            }),
            (_, Store::Pixels { level, format, .. }) => self.bound(object, level, || {
                let into = PixelPackData::Slice(Some(&mut bytes));
                self.gl.get_tex_image(level.0, level.1, format.channels, format.scalar, into);
            }),
        }
        bytes
    }

    pub unsafe fn write(&self, object: GlObject, store: Store, bytes: &[u8]) {
        let gl = self.gl;
        match (object, store) {
            // The store may be immutable.
            (GlObject::Buffer(name), _) => {
                let staging = gl.create_buffer().expect("GL has names");
                self.bound(GlObject::Buffer(staging.0.get()), FLAT, || {
                    let to = glow::COPY_WRITE_BUFFER;
                    let theirs = gl.get_parameter_buffer(to);
                    gl.buffer_data_u8_slice(BUFFER, bytes, glow::STREAM_COPY);
                    gl.bind_buffer(to, NonZeroU32::new(name).map(NativeBuffer));
                    gl.copy_buffer_sub_data(BUFFER, to, 0, 0, bytes.len() as i32);
                    gl.bind_buffer(to, theirs);
                });
                gl.delete_buffer(staging);
            }
            (GlObject::Renderbuffer(name), _) => self.beside(store, |texture| {
                self.write(GlObject::Texture(texture), store, bytes);
                self.copy(store, (texture, FLAT.0), (name, glow::RENDERBUFFER));
            }),
            (_, Store::Pixels { level, size, format }) => self.bound(object, level, || {
                let ((target, mip), [x, y, z]) = (level, size.map(|side| side as i32));
                let (Format { channels, scalar, .. }, from) =
                    (format, PixelUnpackData::Slice(Some(bytes)));
                match target {
                    glow::TEXTURE_3D | glow::TEXTURE_2D_ARRAY => {
                        gl.tex_sub_image_3d(target, mip, 0, 0, 0, x, y, z, channels, scalar, from)
                    }
                    _ => gl.tex_sub_image_2d(target, mip, 0, 0, x, y, channels, scalar, from),
                }
            }),
            (_, Store::Bytes(_)) => unreachable!("a texture holds pixels"),
        }
    }

    /// Runs `work` with a texture that is like a renderbuffer.
    unsafe fn beside(&self, store: Store, work: impl FnOnce(u32)) {
        let Store::Pixels { size: [x, y, _], format, .. } = store else { return };
        let texture = self.gl.create_texture().expect("GL has names");
        self.bound(GlObject::Texture(texture.0.get()), FLAT, || {
            self.gl.tex_storage_2d(FLAT.0, 1, format.internal, x as i32, y as i32);
            self.gl.tex_parameter_i32(FLAT.0, glow::TEXTURE_MIN_FILTER, glow::NEAREST as i32);
            self.gl.tex_parameter_i32(FLAT.0, glow::TEXTURE_MAG_FILTER, glow::NEAREST as i32);
        });
        work(texture.0.get());
        self.gl.delete_texture(texture);
    }

    /// Each end is a name and a target.
    unsafe fn copy(&self, store: Store, from: (u32, u32), to: (u32, u32)) {
        let Store::Pixels { size: [x, y, _], .. } = store else { return };
        let [a, b] = [from.0, to.0].map(|name| NativeTexture(name.try_into().expect("a name")));
        let (x, y) = (x as i32, y as i32);
        self.gl.copy_image_sub_data(a, from.1, 0, 0, 0, 0, b, to.1, 0, 0, 0, 0, x, y, 1);
    }

    /// Runs `work` with the object bound and pixels packed tightly, and leaves no trace.
    unsafe fn bound<R>(&self, object: GlObject, level: Level, work: impl FnOnce() -> R) -> R {
        let bind_buffer =
            |target, name| self.gl.bind_buffer(target, NonZeroU32::new(name).map(NativeBuffer));
        let bind_texture =
            |target, name| self.gl.bind_texture(target, NonZeroU32::new(name).map(NativeTexture));
        let bind_renderbuffer = |target, name| {
            self.gl.bind_renderbuffer(target, NonZeroU32::new(name).map(NativeRenderbuffer))
        };
        let (target, binding) = binding_of(level.0).expect("OpenCL takes this target");
        let store = |parameter, value: u32| self.gl.pixel_store_i32(parameter, value as i32);
        /// How to set it, its target, the name that it is asked by, and the value that we need.
        type Setting<'a> = (&'a dyn Fn(u32, u32), u32, u32, u32);
        let settings: Vec<Setting> = match object {
            GlObject::Buffer(name) => {
                vec![(&bind_buffer, glow::COPY_READ_BUFFER, glow::COPY_READ_BUFFER_BINDING, name)]
            }
            GlObject::Renderbuffer(name) => {
                vec![(&bind_renderbuffer, glow::RENDERBUFFER, glow::RENDERBUFFER_BINDING, name)]
            }
            GlObject::Texture(name) => vec![
                (&bind_texture, target, binding, name),
                (&store, glow::PACK_IMAGE_HEIGHT, glow::PACK_IMAGE_HEIGHT, 0),
                (&store, glow::UNPACK_IMAGE_HEIGHT, glow::UNPACK_IMAGE_HEIGHT, 0),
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
