//! Objects whose store lies in exported memory.

use std::fmt;
use std::rc::Rc;

use super::allocation::Allocation;
use super::opencl::Importer;
use super::semaphores::Semaphores;
use super::vulkan::Vulkan;
use crate::compute::{Context, Device, Doing, Memory};
use crate::interop::gl::{Gl, GlBuffer, GlMemory, GlTexture, MemoryCalls, Store};
use crate::interop::handle::fd_or_win32;
use crate::interop::{Error, Result};

/// Vulkan, OpenGL and OpenCL, opened on the same device.
pub(in crate::interop) struct Exporter {
    gl: Rc<Gl>,
    calls: MemoryCalls,
    vulkan: &'static Vulkan,
    pub(in crate::interop) opencl: Importer,
}

/// The memory under one object. It must outlast that object on both sides.
pub(in crate::interop) struct Exported {
    gl: Rc<Gl>,
    in_gl: GlMemory,
    /// `None` once leaked.
    allocation: Option<Allocation>,
}

impl Exporter {
    /// The extension that a device must list.
    pub(in crate::interop) const EXTENSION: &str =
        fd_or_win32("cl_khr_external_memory_opaque_fd", "cl_khr_external_memory_win32");

    pub(in crate::interop) fn new(gl: &Rc<Gl>, device: &Device) -> Result<Self> {
        let calls = MemoryCalls::load(gl)?;
        let uuids = calls.uuids(gl.calls()?);
        // OpenCL's driver UUID cannot be compared: NVIDIA repeats the device's UUID there, and Intel
        // spells out its version.
        let uuid = device.handle.uuid_khr().doing("clGetDeviceInfo", "asking for its UUID")?;
        if uuid != uuids.device {
            return Err(Error::CannotShare(format!(
                "OpenGL runs on another device, {}",
                gl.renderer
            )));
        }
        let (vulkan, opencl) = (Vulkan::of(uuids)?, Importer::new(device));
        Ok(Self { gl: Rc::clone(gl), calls, vulkan, opencl })
    }

    pub(in crate::interop) fn semaphores(&self, context: &Context) -> Result<Semaphores> {
        Semaphores::new(self.vulkan, &self.gl, context)
    }

    /// Allocates memory for a GL buffer that has no storage yet, and imports it into both APIs.
    pub(in crate::interop) fn back_buffer(
        &self,
        context: &Context,
        buffer: GlBuffer,
        bytes: usize,
    ) -> Result<(Exported, Memory)> {
        let exported = self.import(Allocation::for_buffer(self.vulkan, bytes)?)?;
        exported.in_gl.back_buffer(self.gl.calls()?, buffer, bytes)?;
        let memory = Importer::buffer(context, exported.allocation())?;
        Ok((exported, memory))
    }

    /// The same for a 2D texture.
    pub(in crate::interop) fn back_texture(
        &self,
        context: &Context,
        texture: GlTexture,
        store: Store,
    ) -> Result<(Exported, Memory)> {
        let (size, format) = (store.size, store.layout.format);
        let exported = self.import(Allocation::for_image(self.vulkan, size, format)?)?;
        exported.in_gl.back_texture(self.gl.calls()?, texture, store)?;
        let memory = Importer::image(context, exported.allocation(), size, format)?;
        Ok((exported, memory))
    }

    fn import(&self, allocation: Allocation) -> Result<Exported> {
        let Allocation { handle, bytes, is_dedicated, .. } = &allocation;
        let in_gl = GlMemory::import(self.gl.calls()?, self.calls, handle, *bytes, *is_dedicated)?;
        Ok(Exported { gl: Rc::clone(&self.gl), in_gl, allocation: Some(allocation) })
    }
}

impl Exported {
    fn allocation(&self) -> &Allocation {
        self.allocation.as_ref().expect("it is leaked only as it is dropped")
    }
}

impl fmt::Debug for Exporter {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Exporter").finish_non_exhaustive()
    }
}

impl fmt::Debug for Exported {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "Exported({} bytes)", self.allocation().bytes)
    }
}

impl Drop for Exported {
    fn drop(&mut self) {
        match self.gl.calls() {
            Ok(gl) => self.in_gl.delete(gl),
            // Its object has been leaked too.
            Err(_) => std::mem::forget(self.allocation.take()),
        }
    }
}
