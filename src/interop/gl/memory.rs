//! `GL_EXT_memory_object`, which glow does not have.

use std::ffi::CStr;

use super::{Calls, Gl, GlBuffer, GlTexture, Store};
use crate::interop::handle::{Handle, RawHandle, fd_or_win32};
use crate::interop::{Error, Result};

const EXTENSION: &str = fd_or_win32("GL_EXT_memory_object_fd", "GL_EXT_memory_object_win32");
const IMPORT: &CStr = fd_or_win32(c"glImportMemoryFdEXT", c"glImportMemoryWin32HandleEXT");
pub(super) const HANDLE_TYPE_OPAQUE_EXT: u32 = fd_or_win32(0x9586, 0x9587);
const DEDICATED_MEMORY_OBJECT_EXT: u32 = 0x9581;
const DEVICE_UUID_EXT: u32 = 0x9597;
const DRIVER_UUID_EXT: u32 = 0x9598;

/// An opaque handle means something only to the device and the driver that exported it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::interop) struct Uuids {
    pub(in crate::interop) device: [u8; 16],
    pub(in crate::interop) driver: [u8; 16],
}

#[derive(Clone, Copy)]
pub(in crate::interop) struct MemoryCalls {
    get_bytes: unsafe extern "system" fn(u32, *mut u8),
    get_indexed_bytes: unsafe extern "system" fn(u32, u32, *mut u8),
    create: unsafe extern "system" fn(i32, *mut u32),
    delete: unsafe extern "system" fn(i32, *const u32),
    set: unsafe extern "system" fn(u32, u32, *const i32),
    import: unsafe extern "system" fn(u32, u64, u32, RawHandle),
    buffer_storage: unsafe extern "system" fn(u32, isize, u32, u64),
    texture_storage: unsafe extern "system" fn(u32, i32, u32, i32, i32, u32, u64),
}

impl MemoryCalls {
    pub(in crate::interop) fn load(gl: &Gl) -> Result<Self> {
        // SAFETY: the types are those of glext.h.
        gl.extension(EXTENSION, || unsafe {
            Some(Self {
                get_bytes: gl.function(c"glGetUnsignedBytevEXT")?,
                get_indexed_bytes: gl.function(c"glGetUnsignedBytei_vEXT")?,
                create: gl.function(c"glCreateMemoryObjectsEXT")?,
                delete: gl.function(c"glDeleteMemoryObjectsEXT")?,
                set: gl.function(c"glMemoryObjectParameterivEXT")?,
                import: gl.function(IMPORT)?,
                buffer_storage: gl.function(c"glBufferStorageMemEXT")?,
                texture_storage: gl.function(c"glTexStorageMem2DEXT")?,
            })
        })
    }

    pub(in crate::interop) fn uuids(self, _: Calls) -> Uuids {
        let mut uuids = Uuids { device: [0; 16], driver: [0; 16] };
        // SAFETY: the context is current, and a UUID has 16 bytes.
        unsafe {
            (self.get_indexed_bytes)(DEVICE_UUID_EXT, 0, uuids.device.as_mut_ptr());
            (self.get_bytes)(DRIVER_UUID_EXT, uuids.driver.as_mut_ptr());
        }
        uuids
    }
}

/// Memory that GL has imported.
pub(in crate::interop) struct GlMemory {
    calls: MemoryCalls,
    name: u32,
}

impl GlMemory {
    /// Imports the memory. GL's refusal is only detected when the memory first backs an object.
    pub(in crate::interop) fn import(
        _: Calls,
        calls: MemoryCalls,
        handle: &Handle,
        bytes: u64,
        is_dedicated: bool,
    ) -> Result<Self> {
        let mut name = 0;
        // SAFETY: the context is current, and the handle stands for so many bytes.
        handle.lend(|handle| unsafe {
            (calls.create)(1, &mut name);
            // The import makes the object's parameters immutable.
            (calls.set)(name, DEDICATED_MEMORY_OBJECT_EXT, &i32::from(is_dedicated));
            (calls.import)(name, bytes, HANDLE_TYPE_OPAQUE_EXT, handle);
            Ok(Self { calls, name })
        })
    }

    pub(in crate::interop) fn back_buffer(
        &self,
        gl: Calls,
        buffer: GlBuffer,
        bytes: usize,
    ) -> Result<()> {
        let target = glow::COPY_WRITE_BUFFER;
        // SAFETY: the context is current.
        buffer.bound(gl, target, || unsafe {
            (self.calls.buffer_storage)(target, bytes as isize, self.name, 0);
        });
        Self::confirm_import(gl, buffer.bytes(gl)? == bytes)
    }

    pub(in crate::interop) fn back_texture(
        &self,
        gl: Calls,
        texture: GlTexture,
        store: Store,
    ) -> Result<()> {
        let ([width, height, _], format) =
            (store.size.map(|side| side as i32), store.layout.internal);
        // SAFETY: the context is current.
        texture.bound(gl, |_| unsafe {
            (self.calls.texture_storage)(texture.target, 1, format, width, height, self.name, 0);
            Ok(())
        })?;
        Self::confirm_import(gl, texture.store(gl).is_ok_and(|has| has.size == store.size))
    }

    fn confirm_import(gl: Calls, has_store: bool) -> Result<()> {
        gl.finish();
        has_store.then_some(()).ok_or_else(|| {
            Error::CannotShare(gl.refusal("OpenGL cannot import the memory".into()).to_string())
        })
    }

    pub(in crate::interop) fn delete(&self, _: Calls) {
        // SAFETY: the context is current.
        unsafe { (self.calls.delete)(1, &self.name) }
    }
}
