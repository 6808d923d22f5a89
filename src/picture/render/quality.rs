//! What each level of quality spends.

use crate::scene::{Look, Quality, RendererChoice, Style};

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
    /// Of one mesh. Software shades 16 pixels for a triangle, however small it is.
    pub most_triangles: usize,
    /// Soft shadows, and solids mirrored in the liquid.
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
    ..HIGH
};

const SOFTWARE: &[&str] =
    &["llvmpipe", "softpipe", "software", "swiftshader", "basic render", "swr"];
const INTEGRATED: &[&str] = &["intel", "mali", "adreno", "v3d", "virgl", "svga"];

fn names_any(renderer: &str, names: &[&str]) -> bool {
    names.iter().any(|name| renderer.to_lowercase().contains(name))
}

/// Whether the GL renderer of this name is a small GPU inside a processor, or a virtual one.
fn is_integrated(renderer: &str) -> bool {
    let name = renderer.to_lowercase().replace("(tm)", " ");
    let words: Vec<&str> =
        name.split([' ', '(', ')', ',']).filter(|word| !word.is_empty()).collect();
    let after = |word| words.iter().skip_while(|it| **it != word).nth(1).copied();
    let has = |names: &[&str]| words.iter().any(|word| names.contains(word));
    match (after("arc"), after("radeon"), after("apple")) {
        // Intel's cards are "Arc A770" or "Arc Pro B60", and the others "Arc Graphics" or "Arc 140V".
        (Some(model), ..) => !model.starts_with(['a', 'b', 'p']),
        // AMD's cards are "RX" or "Pro", and the others "Graphics", "Vega 8" or "780M".
        (_, Some(model), _) => {
            ["graphics", "vega"].contains(&model) || model.len() == 4 && model.ends_with('m')
        }
        (.., Some(_)) => !has(&["pro", "max", "ultra"]),
        _ => names_any(renderer, INTEGRATED),
    }
}

/// Whether the GL renderer of this name draws on the CPU.
pub fn is_software(renderer: &str) -> bool {
    names_any(renderer, SOFTWARE)
}

impl QualitySettings {
    /// `Auto` goes by the name of the GL renderer, not by timing, so that pictures are repeatable.
    pub fn of(quality: Quality, renderer: &str) -> Self {
        match quality {
            Quality::Auto if is_software(renderer) => LOW,
            Quality::Auto if is_integrated(renderer) => MEDIUM,
            Quality::Low => LOW,
            Quality::Medium => MEDIUM,
            Quality::Auto | Quality::High => HIGH,
            Quality::Ultra => ULTRA,
        }
    }

    /// With this share of the samples along each side.
    pub fn reduced(self, share: f64) -> Self {
        let most_samples = self.most_samples * share * share;
        Self { oversampling: self.oversampling * share, most_samples, ..self }
    }

    /// With as many pixels and triangles as `high`.
    pub fn unhurried(self) -> Self {
        Self { most_samples: HIGH.most_samples, most_triangles: HIGH.most_triangles, ..self }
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

/// What a traced picture spends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TraceSettings {
    most_pixels: f64,
    pub most_voxels: usize,
    pub photon_map: usize,
    /// A pixel gets this many at a time, until it has `refined`.
    pub samples: u32,
    pub refined: u32,
    /// In the tree of one sample.
    pub most_rays: i32,
    /// To the sun, and as many to the sky, in the first round.
    pub shadow_rays: i32,
}

impl TraceSettings {
    /// `None` if the look is drawn in screen space. `gpu` names the OpenCL device, if that is a GPU.
    pub fn of(look: &Look, gpu: Option<&str>, renderer: &str) -> Option<Self> {
        let is_strong = gpu.is_some_and(|gpu| {
            !is_integrated(gpu) || !is_integrated(renderer) && !is_software(renderer)
        });
        let is_traced = match look.renderer {
            RendererChoice::Auto => is_strong && look.quality != Quality::Low,
            choice => choice == RendererChoice::Traced,
        };
        let settings = |most_pixels: u32,
                        most_voxels,
                        photon_map,
                        samples,
                        most_rays,
                        shadow_rays| {
            let (most_pixels, refined) = (most_pixels.into(), 64 * samples);
            Self { most_pixels, most_voxels, photon_map, samples, refined, most_rays, shadow_rays }
        };
        (is_traced && look.style == Style::Surface).then(|| match look.quality {
            Quality::Low => settings(960 * 540, 1 << 20, 256, 1, 8, 1),
            Quality::Auto if !is_strong => settings(1280 * 720, 1 << 22, 512, 1, 8, 2),
            Quality::Medium => settings(1280 * 720, 1 << 22, 512, 1, 8, 2),
            Quality::Auto | Quality::High => settings(2560 * 1440, 12 << 20, 640, 1, 8, 2),
            Quality::Ultra => settings(5120 * 2880, 48 << 20, 1280, 4, 16, 2),
        })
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn small_gpus_are_told_from_cards_of_the_same_make() {
        for small in [
            "Apple M1",
            "AMD Radeon(TM) Graphics",
            "AMD Radeon Graphics (renoir, LLVM 15.0.6, DRM 3.49, 6.1.0)",
            "AMD Radeon(TM) Vega 8 Graphics",
            "AMD Radeon 780M (radeonsi, phoenix)",
            "Mesa Intel(R) Arc(tm) Graphics (MTL)",
            "Intel(R) Arc(TM) 140V GPU (16GB)",
        ] {
            assert!(is_integrated(small), "{small}");
        }
        for big in [
            "Apple M2 Max",
            "AMD Radeon RX 6700 XT (navi22)",
            "AMD Radeon Pro 5500M OpenGL Engine",
            "Mesa Intel(R) Arc(tm) A770 Graphics (DG2)",
            "Intel(R) Arc(TM) B580 Graphics",
        ] {
            assert!(!is_integrated(big), "{big}");
        }
    }

    #[test]
    fn auto_spares_software_and_integrated_renderers() {
        assert_eq!(QualitySettings::of(Quality::Auto, "llvmpipe (LLVM 15.0.6, 256 bits)"), LOW);
        assert_eq!(QualitySettings::of(Quality::Auto, "Mesa Intel(R) UHD Graphics 620"), MEDIUM);
        assert_eq!(QualitySettings::of(Quality::Auto, "NVIDIA H100 80GB HBM3/PCIe/SSE2"), HIGH);
        assert_eq!(QualitySettings::of(Quality::Ultra, "llvmpipe"), ULTRA);
        assert_eq!(LOW.samples([3840, 2160], 16384), [640, 360]);
        assert_eq!(LOW.reduced(0.5).samples([3840, 2160], 16384), [320, 180]);
        assert_eq!(HIGH.reduced(0.5).samples([1280, 720], 16384), [640, 360]);
        assert_eq!(ULTRA.samples([1920, 1080], 2048), [2048, 1152]);
    }
}
