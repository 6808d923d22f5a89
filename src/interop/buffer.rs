//! A GL buffer that kernels can use.

use std::marker::PhantomData;
use std::num::NonZeroU32;
use std::rc::Rc;

use bytemuck::Pod;
use opencl3::types::cl_mem;

use super::gl::{GlBuffer, GlObject};
use super::guard::{Object, ObjectList, Token};
use super::link::{Link, Owner};
use super::pair::Pair;
use super::record::ObjectRecord;
use super::{Error, Flow, Objects, Result};
use crate::compute::{Buffer, Doing, Memory};

/// A GL buffer of `T` that kernels can use while it is [acquired](super::Interop::acquire).
///
/// It borrows nothing, so its lifetime can always be `'static`.
#[derive(Debug)]
pub struct SharedBuffer<'a, T> {
    /// OpenCL's view of GL's storage or, when copying, a separate OpenCL buffer.
    memory: Option<Buffer<T>>,
    link: Link,
    used: usize,
    _lifetime: PhantomData<&'a ()>,
}

impl<T: Pod> SharedBuffer<'_, T> {
    pub(super) fn new(pair: &Rc<Pair>, len: usize, flow: Flow) -> Result<Self> {
        let object = GlObject::Buffer(GlBuffer::create(pair.gl.calls()?)?);
        let link = Link::new(pair, object, Owner::Library, flow, pair.shares())?;
        let mut buffer = Self { link, memory: None, used: 0, _lifetime: PhantomData };
        buffer.resize(len)?;
        Ok(buffer)
    }

    pub(super) fn wrap(pair: &Rc<Pair>, name: NonZeroU32, flow: Flow, share: bool) -> Result<Self> {
        let bytes = GlBuffer(name).bytes(pair.gl.calls()?)?;
        let Some(len @ 1..) = bytes.checked_div(size_of::<T>()) else {
            let size = size_of::<T>();
            return Err(Error::Refused(format!(
                "the buffer {name} has {bytes} bytes, and so no element of {size}"
            )));
        };
        // GL clamps the size that it reports to `i32::MAX`, so that size may stand for a larger
        // one.
        Self::within_limit(bytes + 1)?;
        let link = Link::new(pair, GlObject::Buffer(GlBuffer(name)), Owner::Caller, flow, share)?;
        let mut buffer = Self { link, memory: None, used: 0, _lifetime: PhantomData };
        buffer.attach(len)?;
        Ok(buffer)
    }

    /// The name that GL knows it by, which stays the same for its whole life. Only with
    /// [external memory](super::Options::external_memory) does a resize change it.
    pub fn gl_name(&self) -> NonZeroU32 {
        self.link.gl_name()
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.memory.as_ref().map_or(0, Buffer::len)
    }

    /// Whether it has no elements.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether OpenCL works on GL's own memory. A wrapped buffer may be copied where others are not.
    pub fn is_shared(&self) -> bool {
        self.link.is_shared
    }

    /// Limits copying to the first `count` elements, until the next call or resize. It has no
    /// effect on a shared buffer.
    pub fn set_used(&mut self, count: usize) {
        self.used = count.min(self.len());
    }

    /// Gives it room for `len` elements, whose values are unspecified. A size beyond the limits of
    /// the device, or beyond 2 GiB, is refused and changes nothing. So is a wrapped buffer.
    pub fn resize(&mut self, len: usize) -> Result<()> {
        self.link.ensure_resizable()?;
        let pair = Rc::clone(&self.link.pair);
        // Never 0: OpenCL cannot wrap an empty store.
        let bytes = Self::within_limit(Buffer::<T>::bytes_for(pair.context(), len)?)?;
        // GL may not replace a store while OpenCL wraps it.
        pair.free(&mut self.memory)?;
        let Some(exporter) = pair.exporter().filter(|_| self.is_shared()) else {
            GlBuffer(self.gl_name()).allocate(pair.gl.calls()?, bytes)?;
            return self.attach(len);
        };
        let buffer = GlBuffer::create(pair.gl.calls()?)?;
        self.link.replace_object(GlObject::Buffer(buffer))?;
        let (exported, memory) = exporter.back_buffer(pair.context(), buffer, bytes as usize)?;
        self.link.exported = Some(exported);
        self.hold(Buffer::over(memory, len));
        Ok(())
    }

    fn within_limit(bytes: usize) -> Result<i32> {
        i32::try_from(bytes).map_err(|_| {
            Error::Refused(format!("a shared buffer of {bytes} bytes is over the limit of 2 GiB"))
        })
    }

    /// Creates the OpenCL buffer for GL's storage.
    fn attach(&mut self, len: usize) -> Result<()> {
        let Link { pair, flow, is_shared, .. } = &self.link;
        let (context, name) = (pair.context(), self.gl_name().get());
        let buffer = if *is_shared {
            // GL must have finished allocating the storage before OpenCL wraps it.
            pair.gl.calls()?.finish();
            // SAFETY: the context shares with the GL context that owns this buffer.
            let handle = unsafe {
                cl3::gl::create_from_gl_buffer(context.as_raw(), flow.memory_flags(), name)
            }
            .doing(
                "clCreateFromGLBuffer",
                format_args!("sharing a buffer of {} bytes", len * size_of::<T>()),
            )?;
            Buffer::over(Memory::adopt(context, handle), len)
        } else {
            Buffer::new(context, len)?
        };
        self.hold(buffer);
        Ok(())
    }

    fn hold(&mut self, mut buffer: Buffer<T>) {
        buffer.memory.only_on = Some(self.link.pair.queue.as_raw());
        (self.used, self.memory) = (buffer.len(), Some(buffer));
        self.link.is_new.set(true);
    }

    pub(super) fn read_through_gl(&self, values: &mut [T]) -> Result<()> {
        let (gl, buffer) = (self.link.pair.gl.calls()?, GlBuffer(self.gl_name()));
        match self.link.is_external() {
            true => buffer.read_staged(gl, bytemuck::cast_slice_mut(values)),
            false => buffer.read(gl, bytemuck::cast_slice_mut(values)),
        }
    }

    pub(super) fn write_through_gl(&self, values: &[T]) -> Result<()> {
        let (gl, buffer) = (self.link.pair.gl.calls()?, GlBuffer(self.gl_name()));
        match self.link.owner == Owner::Caller || self.link.is_external() {
            true => buffer.write_staged(gl, bytemuck::cast_slice(values)),
            false => buffer.write(gl, bytemuck::cast_slice(values)),
        }
    }

    fn acquired(&self) -> &Buffer<T> {
        self.memory.as_ref().expect("a buffer without memory is never acquired")
    }
}

impl<T: Pod> Object for SharedBuffer<'_, T> {
    fn link(&self) -> &Link {
        &self.link
    }

    fn memory(&self) -> Option<cl_mem> {
        self.memory.as_ref().map(Buffer::as_raw)
    }

    fn copy_to_cl(&self) -> Result<()> {
        let count = if self.link.is_new.get() { self.len() } else { self.used };
        let mut values = vec![T::zeroed(); count];
        self.read_through_gl(&mut values)?;
        Ok(self.link.pair.queue.write(self.acquired(), 0, &values)?)
    }

    fn copy_to_gl(&self) -> Result<()> {
        self.write_through_gl(&self.link.pair.queue.read(self.acquired(), 0, self.used)?)
    }

    fn record(&self) -> ObjectRecord {
        let description = format!("buffer of {} × {} B", self.used, size_of::<T>());
        self.link.record(description, self.used * size_of::<T>())
    }
}

impl<T: Pod> ObjectList for &mut SharedBuffer<'_, T> {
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
        self.link.pair.free_or_leak(&mut self.memory);
    }
}
