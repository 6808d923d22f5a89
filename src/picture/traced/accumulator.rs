//! The buffers in which samples accumulate, and their resolve into OpenGL's texture: bloom, tone
//! mapping and anti-aliasing.

use anyhow::Result;

use super::layout::{Lens, Occlusion};
use super::sunlight::{Maps, WorldArguments};
use crate::compute::{Buffer, Context, Image, Queue};
use crate::launch::{Float2, Float4, Int4, Kernels, kernels};
use crate::picture::world::layout::Film;

kernels! {
    ACCUMULATOR in "picture/traced/camera.cl", "picture/traced/bubbles.cl", "picture/traced/bloom.cl",
        "picture/traced/resolve.cl";
    Outputs trace_picture {
        world: (WorldArguments), maps: (Maps), lens: Lens, band: Int4, sample: u32, max_rays: i32,
        shadow_rays: i32, aperture: f32, gain: f32, sums: [Float4], first_hits: [Float4],
        occlusions: [Occlusion], bubble_sums: [Int4],
    }
    Outputs smooth_occlusion { size: Int4, reach: f32, occlusions: [Occlusion], sums: [Float4] }
    Outputs add_bubbles {
        world: (WorldArguments), maps: (Maps), lens: Lens, shift: f32, size: f32, samples: u32,
        alive: [u32], diffuse_positions: [Float4], diffuse_velocities: [Float4], first_hits: [Float4],
        bubble_sums: [Int4],
    }
    Outputs extract_bloom { sizes: Int4, block: i32, samples: u32, sums: [Float4], bloom: [Float4] }
    Outputs blur_bloom { sizes: Int4, is_vertical: i32, bloom: [Float4], blurred: [Float4] }
    Outputs tone_map_picture {
        sizes: Int4, block: i32, film: Film, samples: u32, sums: [Float4], bubble_sums: [Int4], bloom: [Float4],
        mapped: [Float2],
    }
    Outputs write_picture { sizes: Int4, film: Film, samples: u32, mapped: [Float2], gl_picture: {Image} }
}

/// The bloom has about so many rows, so that it looks alike at any size.
const BLOOM_ROWS: u32 = 270;

pub struct Accumulator {
    pub size: [u32; 2],
    /// Light, and in w how much is transparent.
    pub sums: Buffer<Float4>,
    /// The normal of the liquid or glass that the last sample met first, or zero, and in w its depth.
    pub first_hits: Buffer<Float4>,
    pub occlusions: Buffer<Occlusion>,
    /// The light of single bubbles, and in w how much they cover.
    pub bubble_sums: Buffer<Int4>,
    bloom: [Buffer<Float4>; 2],
    /// The pixels along the side of one texel of the bloom.
    block: u32,
    /// The tone-mapped colour and its alpha, as four half floats.
    mapped: Buffer<Float2>,
}

impl Accumulator {
    pub fn new(context: &Context, size: [u32; 2]) -> Result<Self> {
        let block = size[1].div_ceil(BLOOM_ROWS);
        let count = |block: u32| size.map(|side| side.div_ceil(block) as usize).iter().product();
        Ok(Self {
            size,
            sums: Buffer::new(context, count(1))?,
            first_hits: Buffer::new(context, count(1))?,
            occlusions: Buffer::new(context, count(1))?,
            bubble_sums: Buffer::new(context, count(1))?,
            bloom: [Buffer::new(context, count(block))?, Buffer::new(context, count(block))?],
            block,
            mapped: Buffer::new(context, count(1))?,
        })
    }

    /// Writes the mean of its samples into GL's texture.
    pub fn resolve(
        &self,
        queue: &Queue,
        kernels: &Kernels,
        film: Film,
        samples: u32,
        gl_picture: &Image,
    ) -> Result<()> {
        let Self {
            size: [width, height],
            sums,
            bubble_sums,
            bloom: [bloom, halfway],
            block,
            mapped,
            ..
        } = self;
        let sizes = [*width, *height, width.div_ceil(*block), height.div_ceil(*block)];
        let (sizes, block) = (Int4(sizes.map(|side| side as i32)), *block as i32);
        kernels.run(queue, bloom.len(), extract_bloom { sizes, block, samples, sums, bloom })?;
        for (is_vertical, bloom, blurred) in [(0, bloom, halfway), (1, halfway, bloom)] {
            kernels.run(queue, bloom.len(), blur_bloom { sizes, is_vertical, bloom, blurred })?;
        }
        let launch =
            tone_map_picture { sizes, block, film, samples, sums, bubble_sums, bloom, mapped };
        kernels.run_wide(queue, sums.len(), launch)?;
        Ok(kernels.run_wide(
            queue,
            sums.len(),
            write_picture { sizes, film, samples, mapped, gl_picture },
        )?)
    }
}
