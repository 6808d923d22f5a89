//! Moving the contents of buffers and images: to the host, from it, and within the device.

use std::ops::Range;
use std::ptr;

use bytemuck::Pod;
use opencl3::types::CL_BLOCKING;

use super::error::log_failed_release;
use super::{Buffer, Error, Image, Queue, Result};

const ORIGIN: *const usize = [0; 3].as_ptr();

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
                self.as_raw(),
                buffer.as_raw(),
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
                self.as_raw(),
                buffer.as_raw(),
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
    pub fn clear<T: Pod>(&self, buffer: &Buffer<T>) -> Result<()> {
        let Some((_, size)) = self.byte_range(buffer, 0, buffer.len())? else { return Ok(()) };
        let (queue, buffer, zero) = (self.as_raw(), buffer.as_raw(), [0u8; 4]);
        let (pattern, width) = (zero.as_ptr().cast(), if size.is_multiple_of(4) { 4 } else { 1 });
        // Apple's driver fails a fill that is not asked for its event.
        let (needs_event, mut event) =
            (self.context().device().platform.is_apple(), ptr::null_mut());
        let place = if needs_event { &raw mut event } else { ptr::null_mut() };
        cl!(
            "clearing a buffer",
            clEnqueueFillBuffer(queue, buffer, pattern, width, 0, size, 0, ptr::null(), place)
        )?;
        if needs_event {
            log_failed_release(cl!("freeing an event", clReleaseEvent(event)));
        }
        Ok(())
    }

    /// Copies the first `count` elements, on the device.
    pub fn copy<T: Pod>(&self, from: &Buffer<T>, to: &Buffer<T>, count: usize) -> Result<()> {
        self.copy_range(from, 0..count, to, 0)
    }

    /// Copies some elements to index `first` and on, on the device. The two must not overlap.
    pub fn copy_range<T: Pod>(
        &self,
        from: &Buffer<T>,
        range: Range<usize>,
        to: &Buffer<T>,
        first: usize,
    ) -> Result<()> {
        let source = self.byte_range(from, range.start, range.len())?;
        let target = self.byte_range(to, first, range.len())?;
        let Some(((start, size), (offset, _))) = source.zip(target) else { return Ok(()) };
        let (from, to, none) = (from.as_raw(), to.as_raw(), ptr::null_mut());
        cl!(
            "copying a buffer",
            clEnqueueCopyBuffer(self.as_raw(), from, to, start, offset, size, 0, none, none)
        )
    }

    /// Replaces all of an image's pixels, and waits until they have been taken. They lie row after
    /// row with no gaps, and `T` may be a pixel or a part of one.
    pub fn write_image<T: Pod>(&self, image: &Image, pixels: &[T]) -> Result<()> {
        self.ensure_usable(&image.memory, "the image")?;
        image.ensure_byte_count(size_of_val(pixels))?;
        self.context().count_host_bytes(image.bytes());
        let (queue, to, from) = (self.as_raw(), image.as_raw(), pixels.as_ptr().cast());
        let (size, none) = (image.region().as_ptr(), ptr::null_mut());
        cl!(
            "writing an image",
            clEnqueueWriteImage(queue, to, CL_BLOCKING, ORIGIN, size, 0, 0, from, 0, none, none)
        )
    }

    /// Waits for earlier commands, and returns the pixels as [`write_image`](Self::write_image)
    /// takes them.
    pub fn read_image<T: Pod>(&self, image: &Image) -> Result<Vec<T>> {
        self.ensure_usable(&image.memory, "the image")?;
        let mut pixels = vec![T::zeroed(); image.bytes().div_ceil(size_of::<T>().max(1))];
        image.ensure_byte_count(size_of_val(&pixels[..]))?;
        self.context().count_host_bytes(image.bytes());
        let (queue, from, to) = (self.as_raw(), image.as_raw(), pixels.as_mut_ptr().cast());
        let (size, none) = (image.region().as_ptr(), ptr::null_mut());
        cl!(
            "reading an image",
            clEnqueueReadImage(queue, from, CL_BLOCKING, ORIGIN, size, 0, 0, to, 0, none, none)
        )?;
        Ok(pixels)
    }

    /// Copies an image to another of the same size and format, on the device.
    pub fn copy_image(&self, from: &Image, to: &Image) -> Result<()> {
        [from, to].iter().try_for_each(|image| self.ensure_usable(&image.memory, "an image"))?;
        if from.region() != to.region() {
            return Err(Error::Refused(format!("{from} cannot be copied to {to}")));
        }
        let (size, none) = (from.region().as_ptr(), ptr::null_mut());
        let (queue, from, to) = (self.as_raw(), from.as_raw(), to.as_raw());
        cl!(
            "copying an image",
            clEnqueueCopyImage(queue, from, to, ORIGIN, ORIGIN, size, 0, none, none)
        )
    }

    /// Fills an image from the start of a buffer, on the device.
    pub fn copy_to_image<T: Pod>(&self, from: &Buffer<T>, to: &Image) -> Result<()> {
        self.ensure_pixels_fit(from, to)?;
        let (size, none) = (to.region().as_ptr(), ptr::null_mut());
        let (queue, from, to) = (self.as_raw(), from.as_raw(), to.as_raw());
        cl!(
            "copying a buffer to an image",
            clEnqueueCopyBufferToImage(queue, from, to, 0, ORIGIN, size, 0, none, none)
        )
    }

    /// Copies an image to the start of a buffer, on the device.
    pub fn copy_from_image<T: Pod>(&self, from: &Image, to: &Buffer<T>) -> Result<()> {
        self.ensure_pixels_fit(to, from)?;
        let (size, none) = (from.region().as_ptr(), ptr::null_mut());
        let (queue, from, to) = (self.as_raw(), from.as_raw(), to.as_raw());
        cl!(
            "copying an image to a buffer",
            clEnqueueCopyImageToBuffer(queue, from, to, ORIGIN, size, 0, 0, none, none)
        )
    }

    fn ensure_pixels_fit<T: Pod>(&self, buffer: &Buffer<T>, image: &Image) -> Result<()> {
        self.ensure_usable(&image.memory, "the image")?;
        self.byte_range(buffer, 0, image.bytes().div_ceil(size_of::<T>().max(1))).map(drop)
    }

    /// The offset and size in bytes of some elements, or `None` for no elements.
    fn byte_range<T: Pod>(
        &self,
        buffer: &Buffer<T>,
        first: usize,
        count: usize,
    ) -> Result<Option<(usize, usize)>> {
        self.ensure_usable(&buffer.memory, "the buffer")?;
        if first.checked_add(count).is_none_or(|end| end > buffer.len()) {
            return Err(Error::Refused(format!(
                "{count} elements from index {first} do not fit a buffer of {}",
                buffer.len()
            )));
        }
        Ok((count > 0).then(|| (first * size_of::<T>(), count * size_of::<T>())))
    }
}
