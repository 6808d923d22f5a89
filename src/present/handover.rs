//! The hand-over from OpenCL to OpenGL: acquire, one kernel, release.

use std::sync::Arc;

use anyhow::Result;
use bytemuck::Pod;

use super::kernels::launch;
use super::{Picture, VECTORS_PER_SPLAT};
use crate::compute::{Kernel, Program};
use crate::interop::{Flow, Interop, SharedBuffer};
use crate::render::FrameBuffers;

/// Of the command that `glDrawArraysIndirect` reads.
const COMMAND_WORDS: usize = 4;

/// The GL buffers that pictures are drawn from. It lives on the GL thread.
pub struct Handover<'a> {
    interop: &'a Interop,
    /// Made again only when the kernels have been reloaded.
    present: Option<(Arc<Program>, Kernel)>,
    splats: SharedBuffer<'a, [f32; 4]>,
    texels: SharedBuffer<'a, u32>,
    motes: SharedBuffer<'a, [f32; 4]>,
    command: SharedBuffer<'a, u32>,
}

impl<'a> Handover<'a> {
    pub fn new(interop: &'a Interop) -> Result<Self> {
        Ok(Self {
            interop,
            present: None,
            splats: interop.buffer(0, Flow::ToGl)?,
            texels: interop.buffer(0, Flow::ToGl)?,
            motes: interop.buffer(0, Flow::ToGl)?,
            command: interop.buffer(COMMAND_WORDS, Flow::ToGl)?,
        })
    }

    /// Writes a picture into the GL buffers. On return the next one may be prepared.
    pub fn present(&mut self, picture: &Picture) -> Result<()> {
        let kernel =
            match self.present.take().filter(|(program, _)| Arc::ptr_eq(program, &picture.program))
            {
                Some((_, kernel)) => kernel,
                None => picture.program.kernel("present")?,
            };
        let (_, kernel) = self.present.insert((picture.program.clone(), kernel));
        let frame = &picture.frame;
        let (vectors, cells, slots) =
            (VECTORS_PER_SPLAT * frame.splats, picture.texels.len(), frame.mote_slots);
        fit(&mut self.splats, vectors)?;
        fit(&mut self.texels, cells)?;
        fit(&mut self.motes, slots)?;

        let queue = self.interop.queue();
        let acquired = self.interop.acquire((
            &mut self.splats,
            &mut self.texels,
            &mut self.motes,
            &mut self.command,
        ))?;
        let (splats, texels, motes, command) = acquired.objects();
        launch(
            queue,
            kernel,
            vectors.max(cells).max(slots).max(COMMAND_WORDS),
            &[
                &(vectors as u32),
                &*picture.splats,
                splats,
                &(cells as u32),
                &*picture.texels,
                texels,
                &(slots as u32),
                &*picture.motes,
                &*picture.mote_count,
                motes,
                command,
            ],
        )?;
        acquired.release()?;
        Ok(queue.finish()?)
    }

    pub fn buffers(&self) -> FrameBuffers {
        FrameBuffers {
            splats: glow::NativeBuffer(self.splats.gl_name()),
            texels: glow::NativeBuffer(self.texels.gl_name()),
            motes: glow::NativeBuffer(self.motes.gl_name()),
            mote_command: glow::NativeBuffer(self.command.gl_name()),
        }
    }
}

/// Resizing stalls both APIs, so it leaves room to grow and is slow to shrink.
fn fit<T: Pod>(buffer: &mut SharedBuffer<T>, len: usize) -> Result<()> {
    if len > buffer.len() || len < buffer.len() / 8 {
        buffer.resize(len + len / 2)?;
    }
    buffer.set_used(len);
    Ok(())
}
