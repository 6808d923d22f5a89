//! What the raster renderer spends at each level of quality.

use crate::picture::world::Tier;
use crate::scene::Quality;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct QualitySettings {
    /// Samples along each side of a pixel.
    oversampling: f64,
    most_samples: f64,
    pub march_steps: i32,
    pub light_steps: i32,
    /// On each side of a pixel.
    pub filter_taps: i32,
    /// In spacings, for each round of the filter.
    pub filter_radii: &'static [f32],
    pub photon_map: u32,
    pub shadow_map: u32,
    /// The texels across the sky's map, and down the ground's.
    pub sky_width: u32,
    pub ground_rows: u32,
    /// The limit for one mesh. Software GL shades 16 pixels for a triangle, however small it is.
    pub most_triangles: usize,
    /// Soft shadows, ripples, and solids mirrored in the liquid.
    pub fine_detail: bool,
}

const LOW: QualitySettings = QualitySettings {
    oversampling: 1.0,
    most_samples: 640.0 * 360.0,
    march_steps: 8,
    light_steps: 16,
    filter_taps: 4,
    filter_radii: &[2.4, 0.7],
    photon_map: 128,
    shadow_map: 512,
    sky_width: 1024,
    ground_rows: 512,
    most_triangles: 12_000,
    fine_detail: false,
};

const MEDIUM: QualitySettings = QualitySettings {
    most_samples: 1920.0 * 1080.0,
    march_steps: 14,
    light_steps: 48,
    filter_taps: 6,
    filter_radii: &[3.0, 1.2],
    photon_map: 320,
    shadow_map: 1024,
    sky_width: 2048,
    ground_rows: 2048,
    most_triangles: 500_000,
    fine_detail: true,
    ..LOW
};

const HIGH: QualitySettings = QualitySettings {
    most_samples: 3840.0 * 2160.0,
    march_steps: 24,
    light_steps: 80,
    filter_taps: 8,
    filter_radii: &[3.5, 1.2],
    photon_map: 512,
    shadow_map: 1536,
    most_triangles: usize::MAX,
    ..MEDIUM
};

const ULTRA: QualitySettings = QualitySettings {
    oversampling: 2.0,
    most_samples: 5120.0 * 2880.0,
    march_steps: 64,
    light_steps: 256,
    filter_taps: 14,
    filter_radii: &[3.0, 1.8, 0.6],
    photon_map: 1024,
    shadow_map: 2048,
    ground_rows: 4096,
    ..HIGH
};

impl QualitySettings {
    pub fn of(quality: Quality, tier: Tier) -> Self {
        match (quality, tier) {
            (Quality::Low, _) | (Quality::Auto, Tier::Low) => LOW,
            (Quality::Medium, _) | (Quality::Auto, Tier::Medium) => MEDIUM,
            (Quality::Auto | Quality::High, _) => HIGH,
            (Quality::Ultra, _) => ULTRA,
        }
    }

    /// With this share of the samples along each side.
    pub fn reduced(self, share: f64) -> Self {
        let most_samples = self.most_samples * share * share;
        Self { oversampling: self.oversampling * share, most_samples, ..self }
    }

    /// What is quickest to start with.
    pub fn for_preview() -> Self {
        Self { most_samples: 1280.0 * 720.0, sky_width: 256, ground_rows: 256, ..LOW }
    }

    pub fn has_fine_land(&self) -> bool {
        self.most_triangles > LOW.most_triangles
    }

    /// With as many pixels, triangles and texels as `high`, for a picture that is saved.
    pub fn for_saving(self) -> Self {
        let Self { most_samples, most_triangles, sky_width, ground_rows, .. } = HIGH;
        Self { most_samples, most_triangles, sky_width, ground_rows, ..self }
    }

    /// The size at which a picture is shaded.
    pub fn samples(&self, [width, height]: [u32; 2], longest_side: u32) -> [u32; 2] {
        let affordable = (self.most_samples / (f64::from(width) * f64::from(height))).sqrt();
        let scale = self
            .oversampling
            .min(affordable)
            .min(f64::from(longest_side) / f64::from(width.max(height)));
        [width, height].map(|side| (f64::from(side) * scale).round().max(1.0) as u32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn auto_follows_the_tier_and_the_size_stays_within_the_limits() {
        assert_eq!(QualitySettings::of(Quality::Auto, Tier::Low), LOW);
        assert_eq!(QualitySettings::of(Quality::Auto, Tier::Medium), MEDIUM);
        assert_eq!(QualitySettings::of(Quality::Auto, Tier::Traced), HIGH);
        assert_eq!(QualitySettings::of(Quality::Ultra, Tier::Low), ULTRA);
        assert_eq!(LOW.samples([3840, 2160], 16384), [640, 360]);
        assert_eq!(LOW.reduced(0.5).samples([3840, 2160], 16384), [320, 180]);
        assert_eq!(HIGH.reduced(0.5).samples([1280, 720], 16384), [640, 360]);
        assert_eq!(ULTRA.samples([1920, 1080], 2048), [2048, 1152]);
    }
}
