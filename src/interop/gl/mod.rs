//! The few GL calls that sharing needs. Each leaves the caller's GL state as it found it.

mod buffer;
mod context;
mod layout;
mod memory;
mod object;
mod renderbuffer;
mod semaphore;
mod texture;

pub(super) use buffer::GlBuffer;
pub(crate) use context::{Calls, Gl};
pub(super) use layout::Layout;
pub(super) use memory::{GlMemory, MemoryCalls, Uuids};
pub(super) use object::GlObject;
pub(super) use renderbuffer::GlRenderbuffer;
pub(super) use semaphore::{GlSemaphore, SemaphoreCalls};
pub(super) use texture::{GlTexture, Store};
