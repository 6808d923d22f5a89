//! Velocity arrows. A kernel makes them in a shared vertex buffer, and OpenGL draws them over the picture.

use std::sync::PoisonError;

use anyhow::Result;

use crate::interop::{Flow, SharedBuffer};
use crate::launch::{Float4, Int4, kernels};
use crate::picture::gl::{Blend, Draw, Gl, Target, Vertices, programs};
use crate::picture::prepare::fit;
use crate::picture::prepare::layout::{Arrow, Grid};
use crate::picture::renderer::Job;
use crate::scene::{Cut, Viewpoint};

kernels! {
    ARROWS in "picture/overlay/arrows.cl";
    Outputs make_arrows {
        grid: Grid, counts: Int4, axis: i32, span: Float4, seconds: f32, flow: [Float4],
        gl_arrows: [Arrow],
    }
}

programs! {
    arrows: "overlay/arrows";
}

pub struct Arrows {
    pub shaders: Shaders,
    /// It is made when arrows are first drawn.
    vertices: Option<SharedBuffer<'static, Arrow>>,
}

impl Arrows {
    pub fn new(gl: &Gl) -> Result<Self> {
        Ok(Self { shaders: Shaders::new(gl, None)?, vertices: None })
    }

    /// Draws any arrows that the look asks for. It uses the uniforms of the renderer that has just
    /// drawn `target`.
    pub fn draw(&mut self, job: Job, target: &Target) -> Result<()> {
        if job.world.frame.scene.presentation.look.arrows > 0.0 {
            let (buffer, count) = self.make(job)?;
            let [width, height] = target.size.map(|side| side as f32);
            target.bind();
            self.shaders.arrows.draw(Draw {
                vertices: Vertices::quads(count).read_from(buffer, 2),
                blend: Blend::Over,
                parameters: [width, height, 0.0, 0.0],
                ..Draw::default()
            })?;
        }
        Ok(())
    }

    /// Returns the buffer, and how many arrows it holds. They show the flow in the cut if there is
    /// one, and otherwise its mean along the viewing axis.
    fn make(&mut self, job: Job) -> Result<(glow::Buffer, usize)> {
        let Job { interop, world, contents, kernels, .. } = job;
        let (look, size, volume) =
            (&world.frame.scene.presentation.look, world.tank.size, &contents.volume);
        let axis = match (look.cut, look.view) {
            (Cut::X, _) | (Cut::None, Viewpoint::Front) => 0,
            (Cut::Y, _) | (Cut::None, Viewpoint::Top) => 1,
            _ => 2,
        };
        let cut = world.tank.uncut_size[axis];
        let span = if look.cut == Cut::None { [0.0, cut] } else { [cut, cut] };
        let pitch = size.max() / look.arrows.max(1.0);
        let mut counts = size.map(|side| (side / pitch).round().max(1.0) as i32);
        counts[axis] = 1;
        let count = counts.product() as usize;
        let vertices = self.vertices.take().map_or_else(|| interop.buffer(0, Flow::ToGl), Ok)?;
        let vertices = self.vertices.insert(vertices);
        fit(vertices, count)?;

        let kernels = kernels.lock().unwrap_or_else(PoisonError::into_inner);
        let acquired = interop.acquire(&mut *vertices)?;
        let launch = make_arrows {
            grid: volume.grid,
            counts: Int4(counts.push(count as i32).into()),
            axis: axis as i32,
            span: Float4([span[0] as f32, span[1] as f32, 0.0, 0.0]),
            seconds: (pitch / world.frame.arrow_speed) as f32,
            flow: &volume.flow,
            gl_arrows: acquired.objects(),
        };
        kernels.run(interop.queue(), count, launch)?;
        acquired.release()?;
        Ok((glow::NativeBuffer(vertices.gl_name()), count))
    }
}
