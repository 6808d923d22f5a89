//! The hand-over from OpenCL to OpenGL: acquire, one kernel, release.

use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Result;
use bytemuck::Pod;

use super::layout::{COMMAND_WORDS, Splat};
use crate::compute::Buffer;
use crate::interop::{Flow, Interop, SharedBuffer};
use crate::launch::{Float4, Kernels, kernels};
use crate::render::{Frame, FrameBuffers};

kernels! {
    HANDOVER in "present/handover.cl";
    Outputs hand_over {
        splat_count: u32, splats: [Splat], gl_splats: [Splat],
        texel_count: u32, texels: [u32], gl_texels: [u32],
        diffuse_slots: u32, diffuse: [Float4], diffuse_count: [u32], gl_diffuse: [Float4],
        gl_command: [u32],
    }
}

/// A frame and its data. The buffers are the preparer's own, so it must be handed over before the
/// next is prepared.
pub struct Picture {
    pub frame: Frame,
    pub(super) kernels: Arc<Mutex<Kernels>>,
    pub(super) splats: Arc<Buffer<Splat>>,
    pub(super) texels: Arc<Buffer<u32>>,
    pub(super) diffuse: Arc<Buffer<Float4>>,
    pub(super) diffuse_count: Arc<Buffer<u32>>,
}

/// The GL buffers that pictures are drawn from. It lives on the GL thread.
pub struct Handover<'a> {
    interop: &'a Interop,
    splats: SharedBuffer<'a, Splat>,
    texels: SharedBuffer<'a, u32>,
    diffuse: SharedBuffer<'a, Float4>,
    command: SharedBuffer<'a, u32>,
}

impl<'a> Handover<'a> {
    pub fn new(interop: &'a Interop) -> Result<Self> {
        Ok(Self {
            interop,
            splats: interop.buffer(0, Flow::ToGl)?,
            texels: interop.buffer(0, Flow::ToGl)?,
            diffuse: interop.buffer(0, Flow::ToGl)?,
            command: interop.buffer(COMMAND_WORDS, Flow::ToGl)?,
        })
    }

    /// Writes a picture into the GL buffers. On return the next one may be prepared.
    pub fn present(&mut self, picture: &Picture) -> Result<()> {
        let (splats, cells, slots) =
            (picture.frame.splats, picture.texels.len(), picture.frame.diffuse_slots);
        fit(&mut self.splats, splats)?;
        fit(&mut self.texels, cells)?;
        fit(&mut self.diffuse, slots)?;

        let queue = self.interop.queue();
        let acquired = self.interop.acquire((
            &mut self.splats,
            &mut self.texels,
            &mut self.diffuse,
            &mut self.command,
        ))?;
        let (gl_splats, gl_texels, gl_diffuse, gl_command) = acquired.objects();
        let launch = hand_over {
            splat_count: splats as u32,
            splats: &picture.splats,
            gl_splats,
            texel_count: cells as u32,
            texels: &picture.texels,
            gl_texels,
            diffuse_slots: slots as u32,
            diffuse: &picture.diffuse,
            diffuse_count: &picture.diffuse_count,
            gl_diffuse,
            gl_command,
        };
        let items = splats.max(cells).max(slots).max(COMMAND_WORDS);
        let kernels = picture.kernels.lock().unwrap_or_else(PoisonError::into_inner);
        kernels.run(queue, items, launch)?;
        acquired.release()?;
        Ok(queue.finish()?)
    }

    pub fn buffers(&self) -> FrameBuffers {
        FrameBuffers {
            splats: glow::NativeBuffer(self.splats.gl_name()),
            texels: glow::NativeBuffer(self.texels.gl_name()),
            diffuse: glow::NativeBuffer(self.diffuse.gl_name()),
            diffuse_command: glow::NativeBuffer(self.command.gl_name()),
        }
    }
}

/// Resizing stalls both APIs, so it grows by more than is needed and is slow to shrink.
fn fit<T: Pod>(buffer: &mut SharedBuffer<T>, len: usize) -> Result<()> {
    if len > buffer.len() || len < buffer.len() / 8 {
        buffer.resize(len + len / 2)?;
    }
    buffer.set_used(len);
    Ok(())
}
