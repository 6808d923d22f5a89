//! Any GL object that OpenCL can use.

use super::{GlBuffer, GlRenderbuffer, GlTexture};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::interop) enum GlObject {
    Buffer(GlBuffer),
    Texture(GlTexture),
    Renderbuffer(GlRenderbuffer),
}
