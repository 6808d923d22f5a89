//! What the devices can afford. It goes by their names and not by timing, so that pictures are repeatable.

use super::error::{Error, Result};
use super::gl::Gl;
use crate::compute::{Device, DeviceKind};

pub struct Hardware {
    /// The name of the GL renderer.
    pub renderer: String,
    /// Whether OpenCL runs on a GPU that can trace in real time.
    pub has_fast_gpu: bool,
    pub largest_texture: u32,
}

impl Hardware {
    pub fn new(gl: &Gl, device: &Device) -> Self {
        let renderer = gl.renderer();
        let is_gpu = device.kind() == DeviceKind::Gpu && device.has_images();
        let is_discrete =
            !is_integrated(device.name()) || !is_integrated(&renderer) && !is_software(&renderer);
        Self {
            renderer,
            has_fast_gpu: is_gpu && is_discrete,
            largest_texture: gl.largest_texture(),
        }
    }

    pub fn check_size(&self, [width, height]: [u32; 2]) -> Result<()> {
        let Self { renderer, largest_texture, .. } = self;
        if width.max(height) > *largest_texture {
            return Err(Error::BadCall(format!(
                "{width}x{height} is too large: {renderer} draws at most {largest_texture} pixels a side"
            )));
        }
        Ok(())
    }
}

const SOFTWARE: &[&str] =
    &["llvmpipe", "softpipe", "software", "swiftshader", "basic render", "swr"];
const INTEGRATED: &[&str] = &["intel", "mali", "adreno", "v3d", "virgl", "svga"];

fn names_any(renderer: &str, names: &[&str]) -> bool {
    names.iter().any(|name| renderer.to_lowercase().contains(name))
}

/// Whether the GL renderer of this name is a small GPU inside a processor, or a virtual one.
pub fn is_integrated(renderer: &str) -> bool {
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
}
