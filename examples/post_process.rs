//! A GL program that has its own objects gains two kernels: one turns its vertices, and one outlines
//! what it has drawn.
//!
//! `Renderer` is the program as it was, and knows nothing of OpenCL. `Effects` is all that is added.
//! Shows the wrapping of a buffer, a renderbuffer and a texture.
//!
//! Run it with `cargo run --example post_process [FRAMES]`.

mod common;

use common::{Demo, Result};
use glow::HasContext;
use millrace::compute::{Kernel, Program, Source};
use millrace::interop::{Flow, Interop, Options, SharedBuffer, SharedTexture};

const SIDE: i32 = 600;

const KERNELS: &str = "
kernel void turn(global float2 *corners, float angle) {
    float2 was = corners[get_global_id(0)];
    corners[get_global_id(0)] = cos(angle) * was + sin(angle) * (float2)(-was.y, was.x);
}

constant sampler_t EXACT = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void outline(read_only image2d_t scene, write_only image2d_t shown) {
    int2 at = (int2)(get_global_id(0), get_global_id(1)), x = (int2)(1, 0), y = (int2)(0, 1);
    float edge = distance(read_imagef(scene, EXACT, at + x).xy, read_imagef(scene, EXACT, at - x).xy)
               + distance(read_imagef(scene, EXACT, at + y).xy, read_imagef(scene, EXACT, at - y).xy);
    write_imagef(shown, at, read_imagef(scene, EXACT, at) + 2 * edge);
}";

const VERTEX_SHADER: &str = "#version 330 core
layout(location = 0) in vec2 corner;
void main() { gl_Position = vec4(corner, 0.0, 1.0); }";

const FRAGMENT_SHADER: &str = "#version 330 core
out vec4 colour;
void main() { colour = vec4(0.6, 0.25, 0.1, 1.0); }";

/// Draws a triangle into a renderbuffer, and shows a texture.
struct Renderer {
    corners: glow::Buffer,
    scene: glow::Renderbuffer,
    shown: glow::Texture,
    /// Around `scene`, and around `shown`.
    framebuffers: [glow::Framebuffer; 2],
}

impl Renderer {
    fn new(gl: &glow::Context) -> Result<Self> {
        use glow::{ARRAY_BUFFER, COLOR_ATTACHMENT0, FRAMEBUFFER, RENDERBUFFER, RGBA8, TEXTURE_2D};
        common::use_shaders(gl, [VERTEX_SHADER, FRAGMENT_SHADER])?;
        let triangle = [0.0f32, 0.8, -0.7, -0.4, 0.7, -0.4];
        // SAFETY: the context is current.
        unsafe {
            let corners = gl.create_buffer()?;
            gl.bind_vertex_array(Some(gl.create_vertex_array()?));
            gl.bind_buffer(ARRAY_BUFFER, Some(corners));
            gl.buffer_data_u8_slice(
                ARRAY_BUFFER,
                bytemuck::cast_slice(&triangle),
                glow::DYNAMIC_DRAW,
            );
            gl.vertex_attrib_pointer_f32(0, 2, glow::FLOAT, false, 0, 0);
            gl.enable_vertex_attrib_array(0);

            let framebuffers = [gl.create_framebuffer()?, gl.create_framebuffer()?];
            let scene = gl.create_renderbuffer()?;
            gl.bind_renderbuffer(RENDERBUFFER, Some(scene));
            gl.renderbuffer_storage(RENDERBUFFER, RGBA8, SIDE, SIDE);
            gl.bind_framebuffer(FRAMEBUFFER, Some(framebuffers[0]));
            gl.framebuffer_renderbuffer(FRAMEBUFFER, COLOR_ATTACHMENT0, RENDERBUFFER, Some(scene));

            let (shown, none) = (gl.create_texture()?, glow::PixelUnpackData::Slice(None));
            gl.bind_texture(TEXTURE_2D, Some(shown));
            gl.tex_image_2d(
                TEXTURE_2D,
                0,
                RGBA8 as i32,
                SIDE,
                SIDE,
                0,
                glow::RGBA,
                glow::UNSIGNED_BYTE,
                none,
            );
            gl.tex_parameter_i32(TEXTURE_2D, glow::TEXTURE_MIN_FILTER, glow::LINEAR as i32);
            gl.bind_framebuffer(FRAMEBUFFER, Some(framebuffers[1]));
            gl.framebuffer_texture_2d(FRAMEBUFFER, COLOR_ATTACHMENT0, TEXTURE_2D, Some(shown), 0);
            Ok(Self { corners, scene, shown, framebuffers })
        }
    }

    fn draw_scene(&self, gl: &glow::Context) {
        // SAFETY: the context is current.
        unsafe {
            gl.bind_framebuffer(glow::FRAMEBUFFER, Some(self.framebuffers[0]));
            gl.viewport(0, 0, SIDE, SIDE);
            gl.clear(glow::COLOR_BUFFER_BIT);
            gl.draw_arrays(glow::TRIANGLES, 0, 3);
        }
    }

    fn show(&self, gl: &glow::Context, [width, height]: [i32; 2]) {
        let (left, right, color) =
            ((width - height) / 2, (width + height) / 2, glow::COLOR_BUFFER_BIT);
        // SAFETY: the context is current.
        unsafe {
            gl.bind_framebuffer(glow::READ_FRAMEBUFFER, Some(self.framebuffers[1]));
            gl.bind_framebuffer(glow::DRAW_FRAMEBUFFER, None);
            gl.clear(color);
            gl.blit_framebuffer(0, 0, SIDE, SIDE, left, 0, right, height, color, glow::LINEAR);
        }
    }
}

struct Effects {
    interop: Interop,
    turn: Kernel,
    outline: Kernel,
    corners: SharedBuffer<'static, [f32; 2]>,
    scene: SharedTexture<'static>,
    shown: SharedTexture<'static>,
}

impl Effects {
    fn new(renderer: &Renderer) -> Result<Self> {
        let interop = Interop::negotiate(&Options::default())?;
        let program = Program::build(interop.context(), &[Source::new("effects.cl", KERNELS)], "")?;
        let it = Self {
            turn: program.kernel("turn")?,
            outline: program.kernel("outline")?,
            corners: interop.wrap_buffer(renderer.corners.0, Flow::ToGl)?,
            scene: interop.wrap_renderbuffer(renderer.scene.0, Flow::ToCl)?,
            shown: interop.wrap_texture(renderer.shown.0, glow::TEXTURE_2D, 0, Flow::ToGl)?,
            interop,
        };
        let device = it.interop.context().device().name();
        match [it.corners.is_shared(), it.scene.is_shared(), it.shown.is_shared()] {
            [true, true, true] => println!("shared with {device}"),
            _ => {
                println!("copied from {device}: {}", it.interop.copy_reason().unwrap_or("in part"))
            }
        }
        Ok(it)
    }

    /// Outlines this frame and turns the corners for the next, so that one acquire serves both.
    fn apply(&mut self) -> Result<()> {
        let acquired =
            self.interop.acquire((&mut self.corners, &mut self.scene, &mut self.shown))?;
        let ((corners, scene, shown), queue) = (acquired.objects(), self.interop.queue());
        queue.run_2d(&self.outline, shown.size(), &[scene, shown])?;
        queue.run(&self.turn, corners.len(), &[corners, &0.01])?;
        Ok(acquired.release()?)
    }
}

struct Game {
    effects: Effects,
    renderer: Renderer,
}

impl Demo for Game {
    fn new(gl: &glow::Context) -> Result<Self> {
        let renderer = Renderer::new(gl)?;
        Ok(Self { effects: Effects::new(&renderer)?, renderer })
    }

    fn draw(&mut self, gl: &glow::Context, size: [i32; 2], _: u32) -> Result<()> {
        self.renderer.draw_scene(gl);
        self.effects.apply()?;
        self.renderer.show(gl, size);
        Ok(())
    }
}

fn main() -> Result<()> {
    common::run::<Game>("post_process")
}
