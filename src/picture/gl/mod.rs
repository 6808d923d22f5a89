//! A thin, safe layer over the OpenGL 3.3 calls that the renderers make.
//!
//! Everything here is sound for one reason: a [`Gl`] is made from a context that stays current on
//! its thread for as long as it lives, and neither it nor its objects can leave that thread.

mod draw;
mod program;
mod shaders;
mod target;
mod texture;
mod uniforms;

use std::marker::PhantomData;
use std::sync::Arc;

use glow::HasContext;

pub use draw::{Blend, Buffer, Depth, Draw, Vertices};
pub use program::{Program, Slot};
pub use shaders::LazyProgram;
pub use target::Target;
pub use texture::{Format, Texture};
pub use uniforms::{HAS_FINE_DETAIL, HAS_PARALLEL_RAYS, HAS_SOLIDS, Uniforms};

pub(super) use shaders::programs;

/// The colour of a framebuffer that has no picture yet.
pub const BLANK: [f32; 3] = [0.09, 0.11, 0.14];

#[derive(Clone)]
pub struct Gl(Arc<glow::Context>, PhantomData<*const ()>);

impl Gl {
    pub fn new(context: &Arc<glow::Context>) -> Self {
        Self(context.clone(), PhantomData)
    }

    pub fn renderer(&self) -> String {
        // SAFETY: the context is current.
        unsafe { self.0.get_parameter_string(glow::RENDERER) }
    }

    pub fn vendor(&self) -> String {
        // SAFETY: the context is current.
        unsafe { self.0.get_parameter_string(glow::VENDOR) }
    }

    pub fn largest_texture(&self) -> u32 {
        // SAFETY: the context is current.
        unsafe { self.0.get_parameter_i32(glow::MAX_TEXTURE_SIZE) as u32 }
    }

    pub fn draws_indirectly(&self) -> bool {
        self.0.version().major >= 4
            || self.0.supported_extensions().contains("GL_ARB_draw_indirect")
    }

    /// Makes the window what is drawn into.
    pub fn bind_window(&self, [width, height]: [u32; 2]) {
        // SAFETY: the context is current.
        unsafe {
            self.0.bind_framebuffer(glow::FRAMEBUFFER, None);
            self.0.viewport(0, 0, width as i32, height as i32);
            self.0.disable(glow::SCISSOR_TEST);
        }
    }

    /// Fills the window with a colour.
    pub fn clear_window(&self, [red, green, blue]: [f32; 3]) {
        // SAFETY: the context is current.
        unsafe {
            self.0.bind_framebuffer(glow::FRAMEBUFFER, None);
            self.0.disable(glow::SCISSOR_TEST);
            self.0.clear_color(red, green, blue, 1.0);
            self.0.clear(glow::COLOR_BUFFER_BIT);
        }
    }

    /// Waits until everything has been drawn.
    pub fn finish(&self) {
        // SAFETY: the context is current.
        unsafe { self.0.finish() }
    }
}
