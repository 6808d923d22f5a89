//! Where a picture's samples add up, and its way from there into OpenGL's texture.

use anyhow::Result;

use super::layout::{Lens, Print};
use super::lighting::{Maps, WorldArguments};
use crate::compute::{Buffer, Context, Image, Queue};
use crate::launch::{Float2, Float4, Int4, Kernels, kernels};

kernels! {
    FILM in "trace/camera.cl", "trace/film.cl", "trace/develop.cl";
    Outputs trace_picture {
        world: (WorldArguments), maps: (Maps), lens: Lens, first: u32, samples: u32, most_rays: i32,
        shadow_rays: i32, aperture: f32, sums: [Float4], fronts: [Float4], specks: [Int4],
    }
    Outputs add_bubbles {
        world: (WorldArguments), maps: (Maps), lens: Lens, shift: f32, size: f32, samples: u32,
        alive: [u32], diffuse_positions: [Float4], diffuse_velocities: [Float4], fronts: [Float4],
        specks: [Int4],
    }
    Outputs gather_glow { sizes: Int4, block: i32, samples: u32, sums: [Float4], glow: [Float4] }
    Outputs blur_glow { sizes: Int4, upright: i32, glow: [Float4], blurred: [Float4] }
    Outputs develop_picture {
        sizes: Int4, block: i32, print: Print, sums: [Float4], specks: [Int4], glow: [Float4],
        negative: [Float2],
    }
    Outputs write_picture { sizes: Int4, print: Print, negative: [Float2], gl_picture: {Image} }
}

/// The glow has about so many rows, so that it looks alike at any size.
const GLOW_ROWS: u32 = 270;

pub struct Film {
    pub size: [u32; 2],
    /// Light, and in w the first sample's depth.
    pub sums: Buffer<Float4>,
    /// The normal of the liquid that the last sample met first, or zero, and in w its depth.
    pub fronts: Buffer<Float4>,
    /// The light of single bubbles, and in w how much they cover.
    pub specks: Buffer<Int4>,
    glow: [Buffer<Float4>; 2],
    block: u32,
    negative: Buffer<Float2>,
}

impl Film {
    pub fn new(context: &Context, size: [u32; 2]) -> Result<Self> {
        let block = size[1].div_ceil(GLOW_ROWS);
        let count = |block: u32| size.map(|side| side.div_ceil(block) as usize).iter().product();
        Ok(Self {
            size,
            sums: Buffer::new(context, count(1))?,
            fronts: Buffer::new(context, count(1))?,
            specks: Buffer::new(context, count(1))?,
            glow: [Buffer::new(context, count(block))?, Buffer::new(context, count(block))?],
            block,
            negative: Buffer::new(context, count(1))?,
        })
    }

    /// Writes the mean of its samples into GL's texture.
    pub fn print(
        &self,
        queue: &Queue,
        kernels: &Kernels,
        print: Print,
        gl_picture: &Image,
    ) -> Result<()> {
        let Self {
            size: [width, height],
            sums,
            specks,
            glow: [glow, halfway],
            block,
            negative,
            ..
        } = self;
        let sizes = [*width, *height, width.div_ceil(*block), height.div_ceil(*block)];
        let (sizes, block, samples) =
            (Int4(sizes.map(|side| side as i32)), *block as i32, print.samples);
        kernels.run(queue, glow.len(), gather_glow { sizes, block, samples, sums, glow })?;
        for (upright, glow, blurred) in [(0, glow, halfway), (1, halfway, glow)] {
            kernels.run(queue, glow.len(), blur_glow { sizes, upright, glow, blurred })?;
        }
        let launch = develop_picture { sizes, block, print, sums, specks, glow, negative };
        kernels.run_wide(queue, sums.len(), launch)?;
        Ok(kernels.run_wide(
            queue,
            sums.len(),
            write_picture { sizes, print, negative, gl_picture },
        )?)
    }
}
