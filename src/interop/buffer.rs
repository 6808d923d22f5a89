//! A GL buffer that kernels can use.

use std::num::NonZeroU32;

use bytemuck::Pod;
use opencl3::types::cl_mem;

use super::guard::Token;
use super::guard::sealed::{Link, List, Object};
use super::{Error, Flow, Interop, Objects, Result};
use crate::compute::{Buffer, Doing};

/// A GL buffer of `T` that kernels can use while it is [acquired](Interop::acquire).
#[derive(Debug)]
pub struct SharedBuffer<'a, T> {
    link: Link<'a>,
    /// GL's store as OpenCL sees it, or else the twin that is copied.
    memory: Option<Buffer<T>>,
    used: usize,
}

impl<'a, T: Pod> SharedBuffer<'a, T> {
    pub(super) fn new(interop: &'a Interop, len: usize, flow: Flow) -> Result<Self> {
        let gl_name = interop.gl.calls()?.create_buffer()?;
        let is_shared = interop.is_shared();
        let link = Link { interop, gl_name, flow, is_shared, is_acquired: false.into() };
        let mut buffer = Self { link, memory: None, used: 0 };
        buffer.resize(len)?;
        Ok(buffer)
    }

    /// The name that GL knows it by, which stays the same for its whole life.
    pub fn gl_name(&self) -> NonZeroU32 {
        self.link.gl_name
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.memory.as_ref().map_or(0, Buffer::len)
    }

    /// Whether it has no elements.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Says that only the first `count` elements matter, until the next call or resize. When
    /// copying, the others then stay behind.
    pub fn set_used(&mut self, count: usize) {
        self.used = count.min(self.len());
    }

    /// Gives it room for `len` elements, whose values are unspecified. A size beyond the limits of
    /// the device, or beyond 2 GiB, is refused and changes nothing.
    pub fn resize(&mut self, len: usize) -> Result<()> {
        let Link { interop, gl_name, flow, is_shared, .. } = self.link;
        let (gl, context) = (interop.gl.calls()?, interop.context());
        // Never 0: OpenCL cannot wrap an empty store.
        let bytes = Buffer::<T>::bytes_for(context, len)?;
        let bytes = i32::try_from(bytes).map_err(|_| {
            Error::Refused(format!("a shared buffer of {bytes} bytes is over the limit of 2 GiB"))
        })?;

        // GL may not replace a store while OpenCL wraps it.
        interop.free(&mut self.memory)?;
        gl.allocate_buffer(gl_name, bytes)?;
        let mut memory = if is_shared {
            // The store must exist by now, and not only be on order.
            gl.finish();
            // SAFETY: the context shares with the GL context that owns this buffer.
            let handle = unsafe {
                cl3::gl::create_from_gl_buffer(context.handle(), flow.memory_flags(), gl_name.get())
            }
            .doing("clCreateFromGLBuffer", format_args!("sharing a buffer of {bytes} bytes"))?;
            Buffer::adopt(context, handle, len)
        } else {
            Buffer::new(context, len)?
        };
        memory.only_on = Some(interop.queue().handle);
        self.memory = Some(memory);
        self.used = len;
        Ok(())
    }

    fn acquired(&self) -> &Buffer<T> {
        self.memory.as_ref().expect("a buffer without memory is never acquired")
    }
}

impl<T: Pod> Object for SharedBuffer<'_, T> {
    fn link(&self) -> &Link<'_> {
        &self.link
    }

    fn memory(&self) -> Option<cl_mem> {
        self.memory.as_ref().map(|memory| memory.handle)
    }

    fn copy_to_cl(&self) -> Result<()> {
        let Link { interop, gl_name, .. } = self.link;
        let mut values = vec![T::zeroed(); self.used];
        interop.gl.calls()?.read_buffer(gl_name, bytemuck::cast_slice_mut(&mut values));
        Ok(interop.queue().write(self.acquired(), 0, &values)?)
    }

    fn copy_to_gl(&self) -> Result<()> {
        let Link { interop, gl_name, .. } = self.link;
        let values = interop.queue().read(self.acquired(), 0, self.used)?;
        interop.gl.calls()?.write_buffer(gl_name, bytemuck::cast_slice(&values));
        Ok(())
    }
}

impl<T: Pod> List for &mut SharedBuffer<'_, T> {
    fn list<'a>(&'a self, into: &mut Vec<&'a dyn Object>) {
        into.push(&**self);
    }
}

impl<T: Pod> Objects for &mut SharedBuffer<'_, T> {
    type ForKernels<'a>
        = &'a Buffer<T>
    where
        Self: 'a;

    fn for_kernels(&self, _: Token) -> &Buffer<T> {
        self.acquired()
    }
}

impl<T> Drop for SharedBuffer<'_, T> {
    fn drop(&mut self) {
        if let Some(gl) = self.link.interop.retire(&mut self.memory) {
            gl.delete_buffer(self.link.gl_name);
        }
    }
}
