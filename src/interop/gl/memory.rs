//! `GL_EXT_memory_object_fd`, which glow does not have.

use std::ffi::{CStr, c_void};

use glow::HasContext;

use super::{Calls, Gl, GlBuffer, GlTexture, Store};
use crate::interop::{Error, Result};

const EXTENSION: &str = "GL_EXT_memory_object_fd";
const HANDLE_TYPE_OPAQUE_FD_EXT: u32 = 0x9586;
const DEVICE_UUID_EXT: u32 = 0x9597;

/// An open file descriptor. Unlike `OwnedFd`, it compiles for systems that have none.
pub(in crate::interop) struct Descriptor(pub(in crate::interop) i32);

impl Drop for Descriptor {
    fn drop(&mut self) {
        // SAFETY: it is open, and nobody else has it.
        #[cfg(unix)]
        drop(unsafe { <std::os::fd::OwnedFd as std::os::fd::FromRawFd>::from_raw_fd(self.0) });
    }
}

#[derive(Clone, Copy)]
pub(in crate::interop) struct MemoryCalls {
    get_bytes: unsafe extern "system" fn(u32, u32, *mut u8),
    create: unsafe extern "system" fn(i32, *mut u32),
    delete: unsafe extern "system" fn(i32, *const u32),
    import: unsafe extern "system" fn(u32, u64, u32, i32),
    buffer_storage: unsafe extern "system" fn(u32, isize, u32, u64),
    texture_storage: unsafe extern "system" fn(u32, i32, u32, i32, i32, u32, u64),
}

impl MemoryCalls {
    pub(in crate::interop) fn load(gl: &Gl) -> Result<Self> {
        /// # Safety
        /// `F` must be the type of the function of that name.
        unsafe fn function<F>(gl: &Gl, name: &CStr) -> Option<F> {
            let address = gl.native.gl_function(name);
            // SAFETY: the caller vouches for the type.
            (!address.is_null())
                .then(|| unsafe { std::mem::transmute_copy::<*const c_void, F>(&address) })
        }
        // SAFETY: the types are those of glext.h.
        let load = || unsafe {
            Some(Self {
                get_bytes: function(gl, c"glGetUnsignedBytei_vEXT")?,
                create: function(gl, c"glCreateMemoryObjectsEXT")?,
                delete: function(gl, c"glDeleteMemoryObjectsEXT")?,
                import: function(gl, c"glImportMemoryFdEXT")?,
                buffer_storage: function(gl, c"glBufferStorageMemEXT")?,
                texture_storage: function(gl, c"glTexStorageMem2DEXT")?,
            })
        };
        let is_listed = gl.calls()?.0.supported_extensions().contains(EXTENSION);
        (is_listed.then(load).flatten())
            .ok_or_else(|| Error::CannotShare(format!("OpenGL does not list {EXTENSION}")))
    }

    pub(in crate::interop) fn device_uuid(self, _: Calls) -> [u8; 16] {
        let mut uuid = [0; 16];
        // SAFETY: the context is current, and a UUID has 16 bytes.
        unsafe { (self.get_bytes)(DEVICE_UUID_EXT, 0, uuid.as_mut_ptr()) };
        uuid
    }
}

/// Memory that GL has imported.
pub(in crate::interop) struct GlMemory {
    calls: MemoryCalls,
    name: u32,
}

impl GlMemory {
    /// Imports the memory. A failure is only detected when the memory first backs an object.
    pub(in crate::interop) fn import(
        _: Calls,
        calls: MemoryCalls,
        file: Descriptor,
        bytes: u64,
    ) -> Self {
        let mut name = 0;
        // SAFETY: the context is current, and the descriptor stands for so many bytes.
        unsafe {
            (calls.create)(1, &mut name);
            (calls.import)(name, bytes, HANDLE_TYPE_OPAQUE_FD_EXT, file.0);
        }
        // GL has taken it over.
        std::mem::forget(file);
        Self { calls, name }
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
