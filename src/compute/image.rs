//! Two-dimensional images in device memory.

use std::ptr;

use opencl3::memory::{CL_MEM_OBJECT_IMAGE2D, CL_MEM_READ_WRITE, cl_image_desc, cl_image_format};
use opencl3::types::{CL_BLOCKING, cl_command_queue, cl_mem};

use super::error::log_failed_release;
use super::{Context, Doing, Queue, Result};

/// What a kernel takes as an `image2d_t`: OpenCL's side of a shared texture.
#[derive(Debug)]
pub struct Image {
    pub(crate) handle: cl_mem,
    /// The one queue that may use it, if it is shared with GL.
    pub(crate) only_on: Option<cl_command_queue>,
    size: [usize; 2],
    _context: Context,
}

impl Image {
    pub(crate) fn new(
        context: &Context,
        size: [usize; 2],
        format: cl_image_format,
    ) -> Result<Self> {
        let [image_width, image_height] = size;
        // SAFETY: zero is the default of every field, the context is alive, and no host pointer
        // is given.
        let handle = unsafe {
            let description = cl_image_desc {
                image_type: CL_MEM_OBJECT_IMAGE2D,
                image_width,
                image_height,
                ..std::mem::zeroed()
            };
            let (context, flags) = (context.handle(), CL_MEM_READ_WRITE);
            cl3::memory::create_image(context, flags, &format, &description, ptr::null_mut())
        }
        .doing("clCreateImage", format_args!("allocating {image_width}×{image_height} pixels"))?;
        Ok(Self::adopt(context, handle, size))
    }

    /// Takes over a handle, and releases it in the end.
    pub(crate) fn adopt(context: &Context, handle: cl_mem, size: [usize; 2]) -> Self {
        Self { handle, only_on: None, size, _context: context.clone() }
    }

    /// Its width and height in pixels.
    pub fn size(&self) -> [usize; 2] {
        self.size
    }

    /// Copies the whole image to the host.
    ///
    /// # Safety
    /// `pixels` must be as long as the image is in bytes.
    pub(crate) unsafe fn read(&self, queue: &Queue, pixels: &mut [u8]) -> Result<()> {
        queue.context().count_host_bytes(pixels.len());
        let (origin, region) = ([0; 3], [self.size[0], self.size[1], 1]);
        let (origin, region) = (origin.as_ptr(), region.as_ptr());
        let (queue, to, none) = (queue.handle, pixels.as_mut_ptr().cast(), ptr::null_mut());
        cl!(
            "reading an image",
            clEnqueueReadImage(
                queue,
                self.handle,
                CL_BLOCKING,
                origin,
                region,
                0,
                0,
                to,
                0,
                none,
                none
            )
        )
    }

    /// Replaces the whole image.
    ///
    /// # Safety
    /// `pixels` must be as long as the image is in bytes.
    pub(crate) unsafe fn write(&self, queue: &Queue, pixels: &[u8]) -> Result<()> {
        queue.context().count_host_bytes(pixels.len());
        let (origin, region) = ([0; 3], [self.size[0], self.size[1], 1]);
        let (origin, region) = (origin.as_ptr(), region.as_ptr());
        let (queue, from, none) = (queue.handle, pixels.as_ptr().cast(), ptr::null_mut());
        cl!(
            "writing an image",
            clEnqueueWriteImage(
                queue,
                self.handle,
                CL_BLOCKING,
                origin,
                region,
                0,
                0,
                from,
                0,
                none,
                none
            )
        )
    }
}

impl Drop for Image {
    fn drop(&mut self) {
        log_failed_release(cl!("freeing an image", clReleaseMemObject(self.handle)));
    }
}
