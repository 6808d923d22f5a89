//! What the tracer spends at each level of quality.

use crate::picture::world::Tier;
use crate::scene::Quality;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TraceSettings {
    most_pixels: f64,
    pub most_voxels: usize,
    pub photon_map: usize,
    /// The samples that a pixel gets in each round, until it has `refined` of them.
    pub samples: u32,
    pub refined: u32,
    /// The most rays in the tree of one sample.
    pub max_rays: i32,
    /// The rays to the sun in the first round. As many go to the sky.
    pub shadow_rays: i32,
}

impl TraceSettings {
    pub fn of(quality: Quality, tier: Tier) -> Self {
        let settings = |most_pixels: u32,
                        most_voxels,
                        photon_map,
                        samples,
                        max_rays,
                        shadow_rays| {
            let (most_pixels, refined) = (most_pixels.into(), 64 * samples);
            Self { most_pixels, most_voxels, photon_map, samples, refined, max_rays, shadow_rays }
        };
        match quality {
            Quality::Low => settings(960 * 540, 1 << 20, 256, 1, 8, 1),
            Quality::Auto if tier < Tier::High => settings(1280 * 720, 1 << 22, 512, 1, 8, 2),
            Quality::Medium => settings(1280 * 720, 1 << 22, 512, 1, 8, 2),
            Quality::Auto | Quality::High => settings(2560 * 1440, 12 << 20, 640, 1, 8, 2),
            Quality::Ultra => settings(5120 * 2880, 48 << 20, 1280, 4, 16, 2),
        }
    }

    pub fn at_any_size(self) -> Self {
        Self { most_pixels: f64::INFINITY, ..self }
    }

    /// The size at which a picture is traced.
    pub fn size(&self, [width, height]: [u32; 2], share: f64) -> [u32; 2] {
        let affordable = (self.most_pixels / (f64::from(width) * f64::from(height))).sqrt();
        let scale = share * affordable.min(1.0);
        [width, height].map(|side| (f64::from(side) * scale).round().max(1.0) as u32)
    }
}
