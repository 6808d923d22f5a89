//! Stars pull on each other. Each step reads one vertex buffer and writes the other, which GL draws.
//!
//! Shows one struct that owns the context and its objects, first contents, work-groups of a chosen
//! size, local memory, and kernel timing.
//!
//! Run it with `cargo run --example n_body [FRAMES]`.

mod common;

use common::{Demo, Result};
use glow::HasContext;
use millrace::compute::{Buffer, Kernel, Local, Program, Source};
use millrace::interop::{Flow, Interop, Options, SharedBuffer};

const STARS: usize = 2048;

const KERNEL: &str = "
kernel void advance(global const float2 *old, global float2 *next, global float2 *velocity,
                    local float2 *tile, float dt) {
    size_t star = get_global_id(0), stars = get_global_size(0), group = get_local_size(0);
    float2 here = old[star], pull = 0;
    for (size_t first = 0; first < stars; first += group) {
        // Each work item fetches one star for its whole group.
        tile[get_local_id(0)] = old[first + get_local_id(0)];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (size_t other = 0; other < group; other++) {
            float2 apart = tile[other] - here;
            float nearness = rsqrt(dot(apart, apart) + 0.002f);
            pull += apart * (nearness * nearness * nearness);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    velocity[star] += dt / stars * pull;
    next[star] = here + dt * velocity[star];
}";

const VERTEX_SHADER: &str = "#version 330 core
layout(location = 0) in vec2 position;
void main() { gl_Position = vec4(0.7 * position, 0.0, 1.0); gl_PointSize = 2.0; }";

const FRAGMENT_SHADER: &str = "#version 330 core
out vec4 colour;
void main() { colour = vec4(0.8, 0.9, 1.0, 1.0); }";

struct Galaxy {
    interop: Interop,
    advance: Kernel,
    group: usize,
    /// The stars as they are, and room for where they will be.
    positions: [SharedBuffer<'static, [f32; 2]>; 2],
    /// GL never sees these.
    velocities: Buffer<[f32; 2]>,
}

impl Demo for Galaxy {
    fn new(gl: &glow::Context) -> Result<Self> {
        let interop = Interop::negotiate(&Options::default())?;
        let device = interop.context().device().name();
        match interop.copy_reason() {
            None => println!("shared with {device}"),
            Some(reason) => println!("copied from {device}: {reason}"),
        }
        let program = Program::build(interop.context(), &[Source::new("stars.cl", KERNEL)], "")?;
        let advance = program.kernel("advance")?;
        // A power of two, so that the stars make whole groups.
        let group = 1 << advance.largest_work_group().min(256).ilog2();

        // A turning disc, laid out like a sunflower's seeds.
        let place = |star: usize| {
            let (sin, cos) = (2.399_963 * star as f32).sin_cos();
            [cos, sin].map(|part| part * (star as f32 / STARS as f32).sqrt())
        };
        let start: Vec<_> = (0..STARS).map(place).collect();
        let turning: Vec<_> = start.iter().map(|[x, y]| [-1.1 * y, 1.1 * x]).collect();
        let positions =
            [interop.buffer_from(&start, Flow::ToGl)?, interop.buffer(STARS, Flow::ToGl)?];
        let velocities = interop.queue().upload(&turning)?;

        common::use_shaders(gl, [VERTEX_SHADER, FRAGMENT_SHADER])?;
        // SAFETY: the context is current.
        unsafe {
            gl.bind_vertex_array(Some(gl.create_vertex_array()?));
            gl.enable_vertex_attrib_array(0);
            gl.enable(glow::PROGRAM_POINT_SIZE);
        }
        Ok(Self { interop, advance, group, positions, velocities })
    }

    fn draw(&mut self, gl: &glow::Context, [width, height]: [i32; 2], frame: u32) -> Result<()> {
        let (queue, is_timed) = (self.interop.queue(), frame % 600 == 2);
        if is_timed {
            queue.start_timing();
        }
        let [old, next] = &mut self.positions;
        let acquired = self.interop.acquire((old, next))?;
        let ((old, next), tile) = (acquired.objects(), Local::new::<[f32; 2]>(self.group));
        let (items, group) = ([STARS], [self.group]);
        queue.run_in_groups(
            &self.advance,
            items,
            group,
            &[old, next, &self.velocities, &tile, &0.004],
        )?;
        acquired.release()?;
        self.positions.swap(0, 1);
        if is_timed {
            eprintln!("{:?}", queue.stop_timing()?);
        }

        // SAFETY: the context is current, and the buffers are GL's again.
        unsafe {
            gl.bind_buffer(
                glow::ARRAY_BUFFER,
                Some(glow::NativeBuffer(self.positions[0].gl_name())),
            );
            gl.vertex_attrib_pointer_f32(0, 2, glow::FLOAT, false, 0, 0);
            gl.viewport((width - height) / 2, 0, height, height);
            gl.clear(glow::COLOR_BUFFER_BIT);
            gl.draw_arrays(glow::POINTS, 0, STARS as i32);
        }
        Ok(())
    }
}

fn main() -> Result<()> {
    common::run::<Galaxy>("n_body")
}
