//! The environment map on the device.

use anyhow::Result;

use super::layout::{IRRADIANCE_WIDTH, SKY_LEVELS};
use crate::compute::{Buffer, Context, Queue};
use crate::launch::{Float4, Kernels, kernels};
use crate::picture::world::layout::SKY_WIDTH;
use crate::picture::world::{Sky, World};

kernels! {
    SKY in "picture/traced/sky.cl";
    Outputs paint_sky { environment: i32, surroundings: i32, sun: Float4, strength: f32, sky: [Float4] }
    Outputs downsample_sky { level: i32, sky: [Float4] }
    Outputs convolve_irradiance { sky: [Float4] }
}

const fn texels(width: usize) -> usize {
    width * width / 2
}

pub struct SkyMap {
    pub texels: Buffer<Float4>,
    /// What it shows, and above which surroundings.
    painted: Option<(Sky, i32)>,
}

impl SkyMap {
    pub fn new(context: &Context) -> Result<Self> {
        let levels: usize = (0..SKY_LEVELS).map(|level| texels(SKY_WIDTH >> level)).sum();
        Ok(Self { texels: Buffer::new(context, levels + texels(IRRADIANCE_WIDTH))?, painted: None })
    }

    /// Paints the map again if the environment or the sun has changed.
    pub fn update(&mut self, queue: &Queue, kernels: &Kernels, world: &World) -> Result<()> {
        let wanted = (world.light.sky.clone(), world.scenery.surroundings);
        if self.painted.as_ref() == Some(&wanted) {
            return Ok(());
        }
        let (&(Sky { environment, sun, strength, .. }, surroundings), sky) =
            (&wanted, &self.texels);
        match wanted.0.texels() {
            Some(panorama) => queue.write(sky, 0, &panorama)?,
            None => {
                let launch = paint_sky {
                    environment,
                    surroundings,
                    sun: sun.into(),
                    strength: strength as f32,
                    sky,
                };
                kernels.run(queue, texels(SKY_WIDTH), launch)?;
            }
        }
        for level in 1..SKY_LEVELS {
            kernels.run(
                queue,
                texels(SKY_WIDTH >> level),
                downsample_sky { level: level as i32, sky },
            )?;
        }
        kernels.run(queue, texels(IRRADIANCE_WIDTH), convolve_irradiance { sky })?;
        self.painted = Some(wanted);
        Ok(())
    }
}
