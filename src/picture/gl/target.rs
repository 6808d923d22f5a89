//! The targets that passes draw into.

use anyhow::{Error, Result, ensure};
use bytemuck::Pod;
use glow::{HasContext, PixelPackData};

use super::{Format, Gl, Texture};

/// A framebuffer and its textures.
pub struct Target {
    gl: Gl,
    name: glow::Framebuffer,
    pub size: [u32; 2],
    /// In the order of the formats that it was made with.
    pub textures: Vec<Texture>,
}

impl Target {
    pub fn new(gl: &Gl, size: [u32; 2], formats: &[Format]) -> Result<Self> {
        let textures = formats.iter().map(|&format| Texture::flat(gl, format, size, None));
        let textures = textures.collect::<Result<Vec<_>>>()?;
        // SAFETY: the context is current.
        unsafe {
            let name = gl.0.create_framebuffer().map_err(Error::msg)?;
            let target = Self { gl: gl.clone(), name, size, textures };
            gl.0.bind_framebuffer(glow::FRAMEBUFFER, Some(name));
            let mut colors = Vec::new();
            for (texture, format) in target.textures.iter().zip(formats) {
                let mut attachment = glow::DEPTH_ATTACHMENT;
                if !format.is_depth() {
                    attachment = glow::COLOR_ATTACHMENT0 + colors.len() as u32;
                    colors.push(attachment);
                }
                gl.0.framebuffer_texture_2d(
                    glow::FRAMEBUFFER,
                    attachment,
                    texture.kind,
                    Some(texture.name),
                    0,
                );
            }
            gl.0.draw_buffers(if colors.is_empty() { &[glow::NONE] } else { &colors });
            gl.0.read_buffer(colors.first().copied().unwrap_or(glow::NONE));
            let status = gl.0.check_framebuffer_status(glow::FRAMEBUFFER);
            ensure!(
                status == glow::FRAMEBUFFER_COMPLETE,
                "OpenGL cannot draw a picture of {}x{} pixels (framebuffer status {status:#x})",
                size[0],
                size[1]
            );
            Ok(target)
        }
    }

    /// Makes it what is drawn into.
    pub fn bind(&self) {
        // SAFETY: the context is current.
        unsafe {
            self.gl.0.bind_framebuffer(glow::FRAMEBUFFER, Some(self.name));
            self.gl.0.viewport(0, 0, self.size[0] as i32, self.size[1] as i32);
            self.gl.0.disable(glow::SCISSOR_TEST);
        }
    }

    /// Binds it, and sets every channel of its colours and its depth.
    pub fn clear(&self, color: f32, depth: f32) {
        self.bind();
        // SAFETY: the context is current.
        unsafe {
            self.gl.0.clear_color(color, color, color, color);
            self.gl.0.clear_depth_f64(depth.into());
            self.gl.0.clear(glow::COLOR_BUFFER_BIT | glow::DEPTH_BUFFER_BIT);
        }
    }

    /// Limits drawing to a rectangle, x, y, width and height, until a target is next bound.
    pub fn scissor(&self, [x, y, width, height]: [i32; 4]) {
        // SAFETY: the context is current.
        unsafe {
            self.gl.0.enable(glow::SCISSOR_TEST);
            self.gl.0.scissor(x, y, width, height);
        }
    }

    /// Stretches it over another target, or with `None` over the window.
    pub fn blit(&self, onto: Option<&Self>, size: [u32; 2], lift: u32) {
        let (gl, [from_x, from_y], [to_x, to_y]) =
            (&self.gl.0, self.size.map(|side| side as i32), size.map(|side| side as i32));
        let filter = if size == self.size { glow::NEAREST } else { glow::LINEAR };
        self.bind();
        // SAFETY: the context is current.
        unsafe {
            gl.bind_framebuffer(glow::DRAW_FRAMEBUFFER, onto.map(|target| target.name));
            gl.blit_framebuffer(
                0,
                0,
                from_x,
                from_y,
                0,
                lift as i32,
                to_x,
                to_y + lift as i32,
                glow::COLOR_BUFFER_BIT,
                filter,
            );
            gl.bind_framebuffer(glow::FRAMEBUFFER, None);
        }
    }

    /// Its first colours with their alpha, from the top row down. `T` is a byte or a float.
    pub fn read_colors<T: Pod>(&self) -> Vec<T> {
        let kind = if size_of::<T>() == 1 { glow::UNSIGNED_BYTE } else { glow::FLOAT };
        const { assert!(size_of::<T>() == 1 || size_of::<T>() == 4) };
        let [width, height] = self.size.map(|side| side as i32);
        let mut values = vec![T::zeroed(); 4 * width as usize * height as usize];
        self.bind();
        let into = PixelPackData::Slice(Some(bytemuck::cast_slice_mut(&mut values)));
        // SAFETY: the context is current, and the slice has four values for each pixel.
        unsafe { self.gl.0.read_pixels(0, 0, width, height, glow::RGBA, kind, into) };
        values.rchunks_exact(4 * width as usize).flatten().copied().collect()
    }

    pub fn read_depth(&self, [x, y]: [i32; 2]) -> f32 {
        let mut bytes = 1f32.to_ne_bytes();
        self.bind();
        let into = PixelPackData::Slice(Some(&mut bytes));
        // SAFETY: the context is current, and the slice has room for the one float.
        unsafe { self.gl.0.read_pixels(x, y, 1, 1, glow::DEPTH_COMPONENT, glow::FLOAT, into) };
        f32::from_ne_bytes(bytes)
    }
}

impl Drop for Target {
    fn drop(&mut self) {
        // SAFETY: the context is current.
        unsafe { self.gl.0.delete_framebuffer(self.name) }
    }
}
