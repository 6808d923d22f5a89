//! Velocity arrows, made in a vertex buffer that OpenGL draws over either kind of picture.

use std::sync::PoisonError;

use anyhow::Result;

use super::buffers::fit;
use super::layout::{Arrow, Grid};
use super::picture::Picture;
use crate::interop::{Flow, Interop, SharedBuffer};
use crate::launch::{Float4, Int4, kernels};
use crate::picture::render::appearance;
use crate::scene::{Cut, Viewpoint};

kernels! {
    ARROWS in "present/arrows.cl";
    Outputs make_arrows {
        grid: Grid, counts: Int4, axis: i32, span: Float4, seconds: f32, flow: [Float4],
        gl_arrows: [Arrow],
    }
}

pub struct Arrows<'a> {
    interop: &'a Interop,
    vertices: SharedBuffer<'a, Arrow>,
}

impl<'a> Arrows<'a> {
    pub fn new(interop: &'a Interop) -> Result<Self> {
        Ok(Self { interop, vertices: interop.buffer(0, Flow::ToGl)? })
    }

    /// The buffer, and how many arrows it holds. They show the flow in the cut if there is one, and
    /// otherwise its mean along the axis that the figure is seen along.
    pub fn make(&mut self, picture: &Picture) -> Result<(glow::Buffer, usize)> {
        let (scene, volume) = (&picture.frame.scene, &picture.contents.volume);
        let (look, size) = (&scene.presentation.look, scene.world.tank.size);
        let axis = match (look.cut, look.view) {
            (Cut::X, _) | (Cut::None, Viewpoint::Front) => 0,
            (Cut::Y, _) | (Cut::None, Viewpoint::Top) => 1,
            _ => 2,
        };
        let cut = appearance::uncut_size(scene)[axis];
        let span = if look.cut == Cut::None { [0.0, cut] } else { [cut, cut] };
        let pitch = size.max() / look.arrows.max(1.0);
        let mut counts = size.map(|side| (side / pitch).round().max(1.0) as i32);
        counts[axis] = 1;
        let count = counts.product() as usize;
        fit(&mut self.vertices, count)?;

        let kernels = picture.kernels.lock().unwrap_or_else(PoisonError::into_inner);
        let acquired = self.interop.acquire(&mut self.vertices)?;
        let launch = make_arrows {
            grid: volume.grid,
            counts: Int4(counts.push(count as i32).into()),
            axis: axis as i32,
            span: Float4([span[0] as f32, span[1] as f32, 0.0, 0.0]),
            seconds: (pitch / picture.frame.arrow_speed) as f32,
            flow: &volume.flow,
            gl_arrows: acquired.objects(),
        };
        kernels.run(self.interop.queue(), count, launch)?;
        acquired.release()?;
        Ok((glow::NativeBuffer(self.vertices.gl_name()), count))
    }
}
