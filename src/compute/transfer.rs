//! Moving a buffer's contents: to the host, from it, and within the device.

use std::ptr;

use bytemuck::Pod;
use opencl3::types::CL_BLOCKING;

use super::{Buffer, Error, Queue, Result};

impl Queue {
    /// A new buffer that holds `values`.
    pub fn upload<T: Pod>(&self, values: &[T]) -> Result<Buffer<T>> {
        let buffer = Buffer::new(self.context(), values.len())?;
        self.write(&buffer, 0, values)?;
        Ok(buffer)
    }

    /// Stores `values` from element `first` on, and waits until they have been taken.
    pub fn write<T: Pod>(&self, buffer: &Buffer<T>, first: usize, values: &[T]) -> Result<()> {
        let Some((offset, size)) = self.byte_range(buffer, first, values.len())? else {
            return Ok(());
        };
        self.context().count_host_bytes(size);
        let (from, none) = (values.as_ptr().cast(), ptr::null_mut());
        cl!(
            "writing a buffer",
            clEnqueueWriteBuffer(
                self.handle,
                buffer.handle,
                CL_BLOCKING,
                offset,
                size,
                from,
                0,
                none,
                none
            )
        )
    }

    /// Waits for earlier commands, and returns `count` elements from `first` on.
    pub fn read<T: Pod>(&self, buffer: &Buffer<T>, first: usize, count: usize) -> Result<Vec<T>> {
        let Some((offset, size)) = self.byte_range(buffer, first, count)? else {
            return Ok(Vec::new());
        };
        self.context().count_host_bytes(size);
        let mut values = vec![T::zeroed(); count];
        let (to, none) = (values.as_mut_ptr().cast(), ptr::null_mut());
        cl!(
            "reading a buffer",
            clEnqueueReadBuffer(
                self.handle,
                buffer.handle,
                CL_BLOCKING,
                offset,
                size,
                to,
                0,
                none,
                none
            )
        )?;
        Ok(values)
    }

    /// Sets every byte to zero, on the device.
    pub(crate) fn clear<T: Pod>(&self, buffer: &Buffer<T>) -> Result<()> {
        let Some((_, size)) = self.byte_range(buffer, 0, buffer.len())? else { return Ok(()) };
        let (zero, none) = ([0u8; 4], ptr::null_mut());
        let width = if size.is_multiple_of(4) { 4 } else { 1 };
        cl!(
            "clearing a buffer",
            clEnqueueFillBuffer(
                self.handle,
                buffer.handle,
                zero.as_ptr().cast(),
                width,
                0,
                size,
                0,
                none,
                none
            )
        )
    }

    /// Copies the first `count` elements, on the device.
    pub(crate) fn copy<T: Pod>(
        &self,
        from: &Buffer<T>,
        to: &Buffer<T>,
        count: usize,
    ) -> Result<()> {
        self.byte_range(from, 0, count)?;
        let Some((_, size)) = self.byte_range(to, 0, count)? else { return Ok(()) };
        let none = ptr::null_mut();
        cl!(
            "copying a buffer",
            clEnqueueCopyBuffer(self.handle, from.handle, to.handle, 0, 0, size, 0, none, none)
        )
    }

    /// The offset and size in bytes of some elements, or `None` for no elements.
    fn byte_range<T: Pod>(
        &self,
        buffer: &Buffer<T>,
        first: usize,
        count: usize,
    ) -> Result<Option<(usize, usize)>> {
        self.admit(buffer)?;
        if first.checked_add(count).is_none_or(|end| end > buffer.len()) {
            return Err(Error::Refused(format!(
                "{count} elements from index {first} do not fit a buffer of {}",
                buffer.len()
            )));
        }
        Ok((count > 0).then(|| (first * size_of::<T>(), count * size_of::<T>())))
    }
}
