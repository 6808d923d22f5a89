//! The environment map on the device, and the sun that goes with it.

use std::path::PathBuf;

use anyhow::Result;

use super::layout::{
    DAY, IRRADIANCE_WIDTH, PANORAMA, SKY_LEVELS, SKY_WIDTH, STUDIO, SUNSET, WHITE,
};
use super::panorama::Panorama;
use crate::compute::{Buffer, Context, Queue};
use crate::launch::{Float4, Kernels, kernels};
use crate::picture::world::Light;
use crate::scene::{Environment, Vec3, bearing};

kernels! {
    SKY in "picture/traced/sky.cl";
    Outputs paint_sky { environment: i32, sun: Float4, sky: [Float4] }
    Outputs downsample_sky { level: i32, sky: [Float4] }
    Outputs convolve_irradiance { sky: [Float4] }
}

const fn texels(width: usize) -> usize {
    width * width / 2
}

pub struct Sky {
    pub texels: Buffer<Float4>,
    /// −1 until it is painted.
    pub environment: i32,
    /// The direction towards the sun, in the world's frame.
    pub sun: Vec3,
    /// The last file that was read.
    panorama: Option<(PathBuf, Panorama)>,
}

impl Sky {
    pub fn new(context: &Context) -> Result<Self> {
        let levels: usize = (0..SKY_LEVELS).map(|level| texels(SKY_WIDTH >> level)).sum();
        let texels = Buffer::new(context, levels + texels(IRRADIANCE_WIDTH))?;
        Ok(Self { texels, environment: -1, sun: Vec3::y(), panorama: None })
    }

    /// In radians. It is wider than the real sun, whose shadows look too hard on a screen.
    pub fn sun_radius(&self) -> f64 {
        match self.environment {
            STUDIO | WHITE => 0.05,
            _ => 0.016,
        }
    }

    pub fn panorama_sun(&self) -> Vec3 {
        self.panorama.as_ref().map_or(Vec3::zeros(), |(_, panorama)| panorama.sun_color)
    }

    /// Paints the map again if the environment or the sun has changed.
    pub fn update(&mut self, queue: &Queue, kernels: &Kernels, light: &Light) -> Result<()> {
        let wanted = light.panorama.as_ref();
        if wanted != self.panorama.as_ref().map(|(path, _)| path) {
            (self.environment, self.panorama) = (-1, None);
            if let Some(path) = wanted {
                self.panorama = Some((path.clone(), Panorama::open(path)?));
            }
        }
        let panorama = self.panorama.as_ref().map(|(_, panorama)| panorama);
        let environment = match light.environment {
            _ if panorama.is_some() => PANORAMA,
            Environment::Day => DAY,
            Environment::Sunset => SUNSET,
            Environment::Studio => STUDIO,
            Environment::White => WHITE,
        };
        let sun = panorama.map_or(light.sun, |it| bearing(light.sun_azimuth, it.sun_elevation()));
        if (environment, sun) == (self.environment, self.sun) {
            return Ok(());
        }

        let sky = &self.texels;
        match panorama {
            Some(panorama) => queue.write(sky, 0, &panorama.turned(light.sun_azimuth))?,
            None => {
                let launch = paint_sky { environment, sun: sun.into(), sky };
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
        (self.environment, self.sun) = (environment, sun);
        Ok(())
    }
}
