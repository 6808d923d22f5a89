//! Buffers that grow with the number of particles.

use std::sync::Arc;

use anyhow::Result;
use bytemuck::Pod;

use crate::compute::{Buffer, Context};

/// Makes a buffer at least `len` long, with some to spare. Its contents are lost if it grows.
pub fn reserve<T: Pod>(context: &Context, buffer: &mut Arc<Buffer<T>>, len: usize) -> Result<()> {
    if buffer.len() < len {
        *buffer = Arc::new(Buffer::new(context, len + len / 4)?);
    }
    Ok(())
}

pub fn empty<T: Pod>(context: &Context) -> Result<Arc<Buffer<T>>> {
    Ok(Arc::new(Buffer::new(context, 0)?))
}
