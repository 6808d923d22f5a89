//! Timing the hand-over of a million particles, and watching for stale frames on the way.
//!
//! Each frame a kernel stamps every particle with the frame's number. GL then draws a sample of
//! them, and clips those whose stamp is wrong. The host waits for nothing that an app would not.

use std::num::NonZeroU32;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, ensure};
use glow::HasContext;
use serde::{Deserialize, Serialize};

use crate::compute::{Program, Source};
use crate::interop::{Flow, Interop};

const PARTICLES: u32 = 1_000_000;
const SAMPLES: u32 = 1_000;
const WARM_UP: u32 = 3;
const FRAMES: u32 = 1_000;

const KERNEL: &str = "
kernel void stamp(global uint4 *particles, uint frame) {
    particles[get_global_id(0)] = (uint4)(frame, get_global_id(0), ~frame, 0);
}";

const VERTEX_SHADER: &str = "#version 330 core
layout(location = 0) in uvec4 particle;
uniform uint frame;
void main() {
    bool fresh = particle == uvec4(frame, uint(gl_VertexID), ~frame, 0u);
    gl_Position = vec4(fresh ? 0.0 : 9.0, 0.0, 0.0, 1.0);
}";

const FRAGMENT_SHADER: &str = "#version 330 core
out vec4 colour;
void main() { colour = vec4(1.0); }";

#[derive(Serialize, Deserialize)]
pub struct Handover {
    /// `implicit`, `semaphores`, `finish` or `copy`.
    pub mode: String,
    pub particles: u32,
    pub frames: u32,
    pub stale_frames: u32,
    pub ms_per_frame: f64,
}

pub fn measure(interop: &Interop, gl: &glow::Context) -> Result<Handover> {
    let mut particles = interop.buffer::<[u32; 4]>(PARTICLES as usize, Flow::ToGl)?;
    let program = Program::build(interop.context(), &[Source::new("stamp.cl", KERNEL)], "")?;
    let stamp = program.kernel("stamp")?;
    // SAFETY: `gl` is the context that `interop` was negotiated with, which is current.
    let mut checker = unsafe { Checker::new(gl, particles.gl_name()) }?;

    let (mut start, mut frames) = (Instant::now(), 0);
    for frame in 0..WARM_UP + FRAMES {
        let acquired = interop.acquire(&mut particles)?;
        interop.queue().run(&stamp, PARTICLES as usize, &[acquired.objects(), &frame])?;
        acquired.release()?;
        checker.check(frame)?;
        if frame < WARM_UP {
            interop.gl.calls()?.finish();
            start = Instant::now();
            continue;
        }
        frames += 1;
        // A slow path gets fewer frames, and not more of the user's time.
        if start.elapsed() > Duration::from_millis(250 + u64::from(frames)) {
            break;
        }
    }
    interop.gl.calls()?.finish();
    let microseconds = start.elapsed().as_micros() / u128::from(frames);
    Ok(Handover {
        mode: interop.sync().map_or("copy", |sync| sync.word()).into(),
        particles: PARTICLES,
        frames,
        stale_frames: checker.stale_frames(),
        ms_per_frame: microseconds as f64 / 1000.0,
    })
}

/// Counts, frame by frame, the samples that are fresh. Its GL objects last as long as the probe.
struct Checker<'a> {
    gl: &'a glow::Context,
    frame: Option<glow::UniformLocation>,
    counts: Vec<glow::Query>,
}

impl<'a> Checker<'a> {
    /// # Safety
    /// `gl` must be current for as long as the checker lasts.
    unsafe fn new(gl: &'a glow::Context, particles: NonZeroU32) -> Result<Self> {
        let failed = |message: String| anyhow!(message);
        let samples: Vec<u32> = (0..SAMPLES).map(|i| i * (PARTICLES - 1) / (SAMPLES - 1)).collect();
        // SAFETY: the caller vouches for the context, and every index lies within the buffer.
        unsafe {
            let program = gl.create_program().map_err(failed)?;
            for (kind, text) in
                [(glow::VERTEX_SHADER, VERTEX_SHADER), (glow::FRAGMENT_SHADER, FRAGMENT_SHADER)]
            {
                let shader = gl.create_shader(kind).map_err(failed)?;
                gl.shader_source(shader, text);
                gl.compile_shader(shader);
                gl.attach_shader(program, shader);
            }
            gl.link_program(program);
            ensure!(gl.get_program_link_status(program), gl.get_program_info_log(program));
            gl.use_program(Some(program));

            // A hidden window owns no pixels, so it would count none.
            let (store, target) = (glow::RENDERBUFFER, glow::FRAMEBUFFER);
            let pixel = Some(gl.create_renderbuffer().map_err(failed)?);
            gl.bind_renderbuffer(store, pixel);
            gl.renderbuffer_storage(store, glow::RGBA8, 1, 1);
            gl.bind_framebuffer(target, Some(gl.create_framebuffer().map_err(failed)?));
            gl.framebuffer_renderbuffer(target, glow::COLOR_ATTACHMENT0, store, pixel);
            gl.viewport(0, 0, 1, 1);

            gl.bind_vertex_array(Some(gl.create_vertex_array().map_err(failed)?));
            gl.bind_buffer(glow::ARRAY_BUFFER, Some(glow::NativeBuffer(particles)));
            gl.vertex_attrib_pointer_i32(0, 4, glow::UNSIGNED_INT, 0, 0);
            gl.enable_vertex_attrib_array(0);
            let (indices, samples) = (glow::ELEMENT_ARRAY_BUFFER, bytemuck::cast_slice(&samples));
            gl.bind_buffer(indices, Some(gl.create_buffer().map_err(failed)?));
            gl.buffer_data_u8_slice(indices, samples, glow::STATIC_DRAW);
            Ok(Self { gl, frame: gl.get_uniform_location(program, "frame"), counts: Vec::new() })
        }
    }

    fn check(&mut self, frame: u32) -> Result<()> {
        let gl = self.gl;
        // SAFETY: the context is current, with the state that `new` gave it.
        unsafe {
            let count = gl.create_query().map_err(|message| anyhow!(message))?;
            gl.uniform_1_u32(self.frame.as_ref(), frame);
            gl.begin_query(glow::SAMPLES_PASSED, count);
            gl.draw_elements(glow::POINTS, SAMPLES as i32, glow::UNSIGNED_INT, 0);
            gl.end_query(glow::SAMPLES_PASSED);
            // As a swap would.
            gl.flush();
            self.counts.push(count);
        }
        Ok(())
    }

    fn stale_frames(&self) -> u32 {
        // SAFETY: the context is current.
        let fresh = |count: &glow::Query| unsafe {
            self.gl.get_query_parameter_u32(*count, glow::QUERY_RESULT)
        };
        self.counts.iter().filter(|count| fresh(count) != SAMPLES).count() as u32
    }
}
