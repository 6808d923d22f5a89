//! Buffers and draw calls. A call states all the state that it depends on.

use anyhow::{Error, Result};
use glow::HasContext;
use nalgebra::Matrix4;

use super::{Gl, Program};

pub struct Buffer {
    gl: Gl,
    name: glow::Buffer,
}

impl Buffer {
    pub fn new(gl: &Gl, bytes: &[u8]) -> Result<Self> {
        // SAFETY: the context is current.
        unsafe {
            let name = gl.0.create_buffer().map_err(Error::msg)?;
            gl.0.bind_buffer(glow::ARRAY_BUFFER, Some(name));
            gl.0.buffer_data_u8_slice(glow::ARRAY_BUFFER, bytes, glow::STATIC_DRAW);
            Ok(Self { gl: gl.clone(), name })
        }
    }

    pub fn name(&self) -> glow::Buffer {
        self.name
    }

    /// Replaces its contents, and makes it every program's `Frame` block.
    pub fn set_as_frame_block(&self, bytes: &[u8]) {
        // SAFETY: the context is current.
        unsafe {
            self.gl.0.bind_buffer_base(glow::UNIFORM_BUFFER, 0, Some(self.name));
            self.gl.0.buffer_data_u8_slice(glow::UNIFORM_BUFFER, bytes, glow::STREAM_DRAW);
        }
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        // SAFETY: the context is current.
        unsafe { self.gl.0.delete_buffer(self.name) }
    }
}

#[derive(Clone, Copy, Default)]
pub enum Blend {
    #[default]
    Replace,
    Add,
    Multiply,
    /// Of premultiplied colours.
    Over,
}

#[derive(Clone, Copy, Default)]
pub enum Depth {
    #[default]
    Ignore,
    Nearest,
    Farthest,
    Equal,
}

#[derive(Clone, Copy)]
pub struct Vertices {
    mode: u32,
    count: usize,
    /// A buffer, and how many `vec4`s each vertex has in it.
    attributes: Option<(glow::Buffer, u32)>,
    command: Option<glow::Buffer>,
}

impl Vertices {
    pub fn triangles(corners: usize) -> Self {
        Self { mode: glow::TRIANGLES, count: corners, attributes: None, command: None }
    }

    pub fn points(count: usize) -> Self {
        Self { mode: glow::POINTS, ..Self::triangles(count) }
    }

    /// Four corners for each vertex, which a shader tells apart by `gl_VertexID`. Points would be
    /// cheaper, but Apple's GL makes none wider than 64 pixels.
    pub fn quads(count: usize) -> Self {
        Self { mode: glow::TRIANGLE_STRIP, ..Self::triangles(count) }
    }

    pub fn read_from(self, buffer: glow::Buffer, vectors: u32) -> Self {
        Self { attributes: Some((buffer, vectors)), ..self }
    }

    /// Takes the count from a draw command on the GPU, if one is given.
    pub fn counted_by(self, command: Option<glow::Buffer>) -> Self {
        Self { command, ..self }
    }
}

/// One draw call. The default covers the target once.
pub struct Draw {
    pub vertices: Vertices,
    pub blend: Blend,
    pub depth: Depth,
    /// Whether triangles that face away are left out.
    pub is_one_sided: bool,
    pub parameters: [f32; 4],
    pub model: Matrix4<f32>,
    /// More about a surface than `parameters` holds.
    pub finish: [f32; 4],
}

impl Default for Draw {
    fn default() -> Self {
        Self {
            vertices: Vertices::triangles(3),
            blend: Blend::Replace,
            depth: Depth::Ignore,
            is_one_sided: false,
            parameters: [0.0; 4],
            model: Matrix4::identity(),
            finish: [0.0; 4],
        }
    }
}

impl Program {
    pub fn draw(&self, draw: Draw) {
        const VECTOR_BYTES: i32 = 16;
        let (gl, Vertices { mode, count, attributes, command }) = (&self.gl.0, draw.vertices);
        let are_quads = mode == glow::TRIANGLE_STRIP;
        // SAFETY: the context is current, and each count is that of the buffer that it came with.
        unsafe {
            gl.use_program(Some(self.name));
            gl.uniform_4_f32_slice(self.parameters.as_ref(), &draw.parameters);
            gl.uniform_matrix_4_f32_slice(self.model.as_ref(), false, draw.model.as_slice());
            gl.uniform_4_f32_slice(self.finish.as_ref(), &draw.finish);
            gl.enable(glow::PROGRAM_POINT_SIZE);

            gl.enable(glow::BLEND);
            match draw.blend {
                Blend::Replace => gl.disable(glow::BLEND),
                Blend::Add => gl.blend_func(glow::ONE, glow::ONE),
                Blend::Multiply => gl.blend_func(glow::ZERO, glow::SRC_COLOR),
                Blend::Over => gl.blend_func(glow::ONE, glow::ONE_MINUS_SRC_ALPHA),
            }
            gl.enable(glow::DEPTH_TEST);
            match draw.depth {
                Depth::Ignore => gl.disable(glow::DEPTH_TEST),
                Depth::Nearest => gl.depth_func(glow::LESS),
                Depth::Equal => gl.depth_func(glow::EQUAL),
                Depth::Farthest => gl.depth_func(glow::GREATER),
            }

            if draw.is_one_sided {
                gl.enable(glow::CULL_FACE)
            } else {
                gl.disable(glow::CULL_FACE)
            }

            // A fresh array cannot keep a shared buffer's old store alive after it is resized.
            let array = gl.create_vertex_array().ok();
            gl.bind_vertex_array(array);
            if let Some((buffer, vectors)) = attributes {
                gl.bind_buffer(glow::ARRAY_BUFFER, Some(buffer));
                for index in 0..vectors {
                    let (stride, offset) =
                        (vectors as i32 * VECTOR_BYTES, index as i32 * VECTOR_BYTES);
                    gl.enable_vertex_attrib_array(index);
                    gl.vertex_attrib_pointer_f32(index, 4, glow::FLOAT, false, stride, offset);
                    gl.vertex_attrib_divisor(index, are_quads.into());
                }
            }
            if are_quads {
                gl.draw_arrays_instanced(mode, 0, 4, count as i32);
            } else if command.is_some() {
                gl.bind_buffer(glow::DRAW_INDIRECT_BUFFER, command);
                gl.draw_arrays_indirect_offset(mode, 0);
            } else {
                gl.draw_arrays(mode, 0, count as i32);
            }
            gl.bind_vertex_array(None);
            // NVIDIA checks the current program's samplers at a clear too, when their textures may be gone.
            gl.use_program(None);
            if let Some(array) = array {
                gl.delete_vertex_array(array);
            }
        }
    }
}
