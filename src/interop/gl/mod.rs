//! The few GL calls that sharing needs. Each leaves the caller's GL state as it found it.

mod buffer;
mod context;
mod layout;
mod memory;
mod renderbuffer;
mod texture;

pub(super) use buffer::GlBuffer;
pub(crate) use context::{Calls, Gl};
pub(super) use layout::Layout;
pub(super) use memory::{Descriptor, GlMemory, MemoryCalls};
pub(super) use renderbuffer::GlRenderbuffer;
pub(super) use texture::{GlTexture, Store};
