//! GL's renderbuffers. The host cannot write one, so their pixels pass through a texture.

use std::num::NonZeroU32;

use glow::{DRAW_FRAMEBUFFER, HasContext, NativeRenderbuffer, NativeTexture, READ_FRAMEBUFFER};

use super::{Calls, GlTexture, Store};
use crate::compute::ImageKind;
use crate::interop::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::interop) struct GlRenderbuffer(pub(in crate::interop) NonZeroU32);

impl GlRenderbuffer {
    pub(in crate::interop) fn store(self, gl: Calls) -> Result<Store> {
        let (target, name) = (glow::RENDERBUFFER, NativeRenderbuffer(self.0));
        // SAFETY: the context is current.
        let [width, height, internal, samples] = unsafe {
            if !gl.0.is_renderbuffer(name) {
                return Err(Error::Refused(format!("OpenGL has no renderbuffer {}", self.0)));
            }
            let theirs = gl.0.get_parameter_renderbuffer(glow::RENDERBUFFER_BINDING);
            gl.0.bind_renderbuffer(target, Some(name));
            let answers = [
                glow::RENDERBUFFER_WIDTH,
                glow::RENDERBUFFER_HEIGHT,
                glow::RENDERBUFFER_INTERNAL_FORMAT,
                glow::RENDERBUFFER_SAMPLES,
            ]
            .map(|what| gl.0.get_renderbuffer_parameter_i32(target, what));
            gl.0.bind_renderbuffer(target, theirs);
            answers
        };
        let object = format!("the renderbuffer {}", self.0);
        if samples > 0 {
            return Err(Error::Refused(format!("{object} is multisampled: resolve it first")));
        }
        Store::new(&object, ImageKind::D2, [width, height, 1], internal)
    }

    pub(in crate::interop) fn read(self, gl: Calls, store: Store, pixels: &mut [u8]) -> Result<()> {
        self.staged(gl, store, |texture| {
            self.blit(gl, store, texture, [READ_FRAMEBUFFER, DRAW_FRAMEBUFFER])?;
            texture.read(gl, store, pixels)
        })
    }

    pub(in crate::interop) fn write(self, gl: Calls, store: Store, pixels: &[u8]) -> Result<()> {
        self.staged(gl, store, |texture| {
            texture.write(gl, store, pixels)?;
            self.blit(gl, store, texture, [DRAW_FRAMEBUFFER, READ_FRAMEBUFFER])
        })
    }

    fn staged(
        self,
        gl: Calls,
        store: Store,
        work: impl FnOnce(GlTexture) -> Result<()>,
    ) -> Result<()> {
        if self.store(gl)?.size != store.size {
            return Err(Error::Refused(format!(
                "the renderbuffer {} was given a new store while shared",
                self.0
            )));
        }
        let texture = GlTexture::create(gl, store.layout)?;
        let result = texture.allocate(gl, store).and_then(|()| work(texture));
        texture.delete(gl);
        result
    }

    /// `targets` are the renderbuffer's and the texture's.
    fn blit(self, gl: Calls, store: Store, texture: GlTexture, targets: [u32; 2]) -> Result<()> {
        let ([x, y, _], gl) = (store.size.map(|side| side as i32), gl.0);
        let (attachment, mask, color) = match store.layout.is_depth() {
            true => (glow::DEPTH_ATTACHMENT, glow::DEPTH_BUFFER_BIT, glow::NONE),
            false => (glow::COLOR_ATTACHMENT0, glow::COLOR_BUFFER_BIT, glow::COLOR_ATTACHMENT0),
        };
        // SAFETY: the context is current.
        unsafe {
            let create = || gl.create_framebuffer().map_err(Error::Refused);
            let ours = [create()?, create()?];
            let theirs = [glow::READ_FRAMEBUFFER_BINDING, glow::DRAW_FRAMEBUFFER_BINDING]
                .map(|binding| gl.get_parameter_framebuffer(binding));
            let bind = |[read, draw]: [_; 2]| {
                gl.bind_framebuffer(READ_FRAMEBUFFER, read);
                gl.bind_framebuffer(DRAW_FRAMEBUFFER, draw);
            };
            let mut in_the_way = vec![glow::SCISSOR_TEST, glow::RASTERIZER_DISCARD];
            in_the_way.retain(|test| gl.is_enabled(*test));

            bind(ours.map(Some));
            let (own, name) = (NativeRenderbuffer(self.0), NativeTexture(texture.name));
            gl.framebuffer_renderbuffer(targets[0], attachment, glow::RENDERBUFFER, Some(own));
            gl.framebuffer_texture_2d(targets[1], attachment, texture.target, Some(name), 0);
            gl.read_buffer(color);
            gl.draw_buffer(color);
            in_the_way.iter().for_each(|test| gl.disable(*test));
            gl.blit_framebuffer(0, 0, x, y, 0, 0, x, y, mask, glow::NEAREST);
            in_the_way.iter().for_each(|test| gl.enable(*test));
            bind(theirs);
            ours.into_iter().for_each(|framebuffer| gl.delete_framebuffer(framebuffer));
        }
        Ok(())
    }
}
