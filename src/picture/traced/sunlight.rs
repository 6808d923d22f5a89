//! The sun's maps: where the liquid shades, and the caustics that it throws.

use anyhow::Result;

use super::bands::{Band, Bands};
use super::layout::{CAUSTIC_LAYERS, LaunchParams};
use crate::compute::{Buffer, Queue};
use crate::launch::{Float2, Float4, Int4, Kernels, arguments, kernels};
use crate::picture::surface::BodyArguments;
use crate::picture::world::layout::LampLight;

arguments! {
    WorldArguments {
        params: LaunchParams, bodies: (BodyArguments), voxels: [i32], clearances: [u8],
        agitation: [f32], solid: [i32], flow: [Float4], optics: [Float2], indices: [f32],
        coats: [Float2], wetness: [f32], open_water: [Float4], lamps: [LampLight], sky: [Float4],
    }
    Maps { shadow_depths: [f32], caustics: [Float4] }
}

kernels! {
    SUNLIGHT in "picture/traced/sunlight.cl";
    Outputs trace_photons { world: (WorldArguments), band: Int4, shadow_depths: [f32], photons: [i32] }
    Outputs blur_photons_across { side: i32, blur: f32, photons: [i32], halfway: [Float4] }
    Outputs blur_photons_along {
        side: i32, blur: f32, halfway: [Float4], photons: [i32], caustics: [Float4],
    }
}

pub struct Sunlight {
    pub side: usize,
    shadow_depths: Buffer<f32>,
    /// Zero between uses.
    photons: Buffer<i32>,
    halfway: Buffer<Float4>,
    caustics: Buffer<Float4>,
}

impl Sunlight {
    /// `side` is a multiple of eight.
    pub fn new(queue: &Queue, side: usize) -> Result<Self> {
        let (context, texels) = (queue.context(), CAUSTIC_LAYERS * side * side);
        let sunlight = Self {
            side,
            shadow_depths: Buffer::new(context, side * side)?,
            photons: Buffer::new(context, 3 * texels)?,
            halfway: Buffer::new(context, texels)?,
            caustics: Buffer::new(context, texels)?,
        };
        queue.clear(&sunlight.photons)?;
        Ok(sunlight)
    }

    pub fn maps(&self) -> Maps<'_> {
        Maps { shadow_depths: &self.shadow_depths, caustics: &self.caustics }
    }

    /// `blur` is in texels.
    pub fn trace(
        &self,
        bands: &mut Bands,
        queue: &Queue,
        kernels: &Kernels,
        world: WorldArguments,
        blur: f32,
    ) -> Result<()> {
        let (Self { shadow_depths, photons, halfway, caustics, .. }, side) =
            (self, self.side as i32);
        bands.trace(queue, [self.side; 2], 1, |Band { rows: band, items }| {
            kernels.run(queue, items, trace_photons { world, band, shadow_depths, photons })
        })?;
        kernels.run_wide(
            queue,
            halfway.len(),
            blur_photons_across { side, blur, photons, halfway },
        )?;
        let launch = blur_photons_along { side, blur, halfway, photons, caustics };
        Ok(kernels.run_wide(queue, caustics.len(), launch)?)
    }
}
