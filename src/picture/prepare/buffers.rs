//! Buffers that grow with the number of particles.

use anyhow::Result;
use bytemuck::Pod;

use crate::compute::{Buffer, Context};
use crate::interop::SharedBuffer;

/// Makes a buffer at least `len` long, with some to spare. Its contents are lost if it grows.
pub fn reserve<T: Pod>(context: &Context, buffer: &mut Buffer<T>, len: usize) -> Result<()> {
    if buffer.len() < len {
        *buffer = Buffer::new(context, len + len / 4)?;
    }
    Ok(())
}

/// Fits a shared buffer to `len`. Resizing stalls both APIs, so it grows by more than is needed and
/// seldom shrinks.
pub fn fit<T: Pod>(buffer: &mut SharedBuffer<T>, len: usize) -> Result<()> {
    if len > buffer.len() || len < buffer.len() / 8 {
        buffer.resize(len + len / 2)?;
    }
    buffer.set_used(len);
    Ok(())
}
