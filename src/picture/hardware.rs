//! What the devices can afford, by what they report. It uses no timing, so that pictures are repeatable.

use super::error::{Error, Result};
use super::gl::Gl;
use super::world::Tier;
use crate::compute::{Device, DeviceKind, Vendor};

/// In the measure of [`Device::speed`]: about 4 TFLOP/s. A GPU that shares the host's memory must
/// have this much to count as fast.
const FAST_SPEED: u64 = 2_000_000;

pub struct Hardware {
    /// The name of the GL renderer.
    pub renderer: String,
    /// Whether OpenGL runs on a GPU, and not in software.
    pub draws_on_gpu: bool,
    /// Whether OpenCL runs on a GPU that has what the tracer needs.
    pub can_trace_live: bool,
    /// The tier of a picture whose cost is not measured.
    pub tier: Tier,
    pub largest_texture: u32,
}

impl Hardware {
    pub fn new(gl: &Gl, device: &Device) -> Self {
        let draws_on_gpu = Vendor::of_gpu(&gl.vendor()).is_some();
        let is_gpu = device.kind() == DeviceKind::Gpu;
        let is_fast = is_gpu && (!device.has_unified_memory() || device.speed() >= FAST_SPEED);
        let tier = match (is_fast, device.has_images(), is_gpu || draws_on_gpu) {
            (true, true, _) => Tier::Traced,
            (true, false, _) => Tier::High,
            (false, _, true) => Tier::Medium,
            (false, _, false) => Tier::Low,
        };
        Self {
            renderer: gl.renderer(),
            draws_on_gpu,
            can_trace_live: is_gpu && device.has_images(),
            tier,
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
