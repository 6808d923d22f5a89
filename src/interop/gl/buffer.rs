//! Creating, reading and writing GL buffers.

use std::num::NonZeroU32;

use glow::{COPY_READ_BUFFER, COPY_WRITE_BUFFER, HasContext, NativeBuffer};

use super::Calls;
use crate::interop::{Error, Result};

/// A binding point that has no effect on drawing.
const TARGET: u32 = COPY_WRITE_BUFFER;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::interop) struct GlBuffer(pub(in crate::interop) NonZeroU32);

impl GlBuffer {
    pub(in crate::interop) fn create(gl: Calls) -> Result<Self> {
        // SAFETY: the context is current.
        unsafe { gl.0.create_buffer() }.map(|buffer| Self(buffer.0)).map_err(Error::Refused)
    }

    pub(in crate::interop) fn delete(self, gl: Calls) {
        // SAFETY: the context is current.
        unsafe { gl.0.delete_buffer(NativeBuffer(self.0)) }
    }

    pub(in crate::interop) fn allocate(self, gl: Calls, bytes: i32) -> Result<()> {
        // SAFETY: the context is current.
        self.bound(gl, TARGET, || unsafe {
            gl.0.buffer_data_size(TARGET, bytes, glow::DYNAMIC_DRAW);
        });
        // Asking for the size leaves the caller's glGetError alone.
        (self.bytes(gl)? == bytes as usize)
            .then_some(())
            .ok_or_else(|| Error::Refused(format!("OpenGL has no room for {bytes} bytes")))
    }

    /// The size of its store.
    pub(in crate::interop) fn bytes(self, gl: Calls) -> Result<usize> {
        // SAFETY: the context is current.
        unsafe {
            if !gl.0.is_buffer(NativeBuffer(self.0)) {
                return Err(Error::Refused(format!("OpenGL has no buffer {}", self.0)));
            }
            let size = || gl.0.get_buffer_parameter_i32(TARGET, glow::BUFFER_SIZE);
            Ok(self.bound(gl, TARGET, size).max(0) as usize)
        }
    }

    pub(in crate::interop) fn read(self, gl: Calls, bytes: &mut [u8]) -> Result<()> {
        self.ensure_capacity(gl, bytes.len())?;
        // SAFETY: the context is current, and GL writes no more than the slice.
        self.bound(gl, TARGET, || unsafe { gl.0.get_buffer_sub_data(TARGET, 0, bytes) });
        Ok(())
    }

    /// [`read`](Self::read) for a store in external memory. NVIDIA answers a direct read from a
    /// cache that knows nothing of kernels.
    pub(in crate::interop) fn read_staged(self, gl: Calls, bytes: &mut [u8]) -> Result<()> {
        self.ensure_capacity(gl, bytes.len())?;
        let (staging, source, size) = (Self::create(gl)?, COPY_READ_BUFFER, bytes.len() as i32);
        // SAFETY: the context is current, and GL writes no more than the slice.
        let copy = || unsafe {
            gl.0.buffer_data_size(TARGET, size, glow::STREAM_READ);
            gl.0.copy_buffer_sub_data(source, TARGET, 0, 0, size);
            gl.0.get_buffer_sub_data(TARGET, 0, bytes);
        };
        staging.bound(gl, TARGET, || self.bound(gl, source, copy));
        staging.delete(gl);
        Ok(())
    }

    pub(in crate::interop) fn write(self, gl: Calls, bytes: &[u8]) -> Result<()> {
        self.ensure_capacity(gl, bytes.len())?;
        // SAFETY: the context is current, and GL reads no more than the slice.
        self.bound(gl, TARGET, || unsafe { gl.0.buffer_sub_data_u8_slice(TARGET, 0, bytes) });
        Ok(())
    }

    /// [`write`](Self::write) for a store that may be immutable, which only another buffer can fill.
    pub(in crate::interop) fn write_staged(self, gl: Calls, bytes: &[u8]) -> Result<()> {
        self.ensure_capacity(gl, bytes.len())?;
        let (staging, source) = (Self::create(gl)?, COPY_READ_BUFFER);
        // SAFETY: the context is current, and GL reads no more than the slice.
        let copy = || unsafe {
            gl.0.buffer_data_u8_slice(source, bytes, glow::STREAM_COPY);
            gl.0.copy_buffer_sub_data(source, TARGET, 0, 0, bytes.len() as i32);
        };
        self.bound(gl, TARGET, || staging.bound(gl, source, copy));
        staging.delete(gl);
        Ok(())
    }

    fn ensure_capacity(self, gl: Calls, bytes: usize) -> Result<()> {
        (self.bytes(gl)? >= bytes).then_some(()).ok_or_else(|| {
            Error::Refused(format!("the buffer {} was given a new store while shared", self.0))
        })
    }

    /// Runs `work` with the buffer bound. Each copy target's constant also queries its binding.
    pub(super) fn bound<R>(self, gl: Calls, target: u32, work: impl FnOnce() -> R) -> R {
        // SAFETY: the context is current.
        unsafe {
            let theirs = gl.0.get_parameter_buffer(target);
            gl.0.bind_buffer(target, Some(NativeBuffer(self.0)));
            let result = work();
            gl.0.bind_buffer(target, theirs);
            result
        }
    }
}
