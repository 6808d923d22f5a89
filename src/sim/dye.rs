//! Mixes the particles' dye. Reads their positions and velocities, and updates their dye.

use crate::sim::error::Result;

use super::particles::Particles;
use crate::launch::{Float4, Launcher, kernels};
use crate::scene::linear;

kernels! {
    DYE in "particles/dye.cl";
    #[deferred]
    Advection mix_dye { count: u32, shift: u32, dt: f32, position: [Float4], velocity: [Float4], dye: [Float4] }
}

/// How many particles one work item mixes.
const RUN: usize = super::layout::DYE_RUN;

/// A colour as a particle carries it: linear red, green and blue, each premultiplied by the amount,
/// and then the amount.
pub fn premultiplied(color: Option<[f32; 3]>) -> Float4 {
    color
        .map(|color| color.map(linear))
        .map_or_else(Float4::default, |[r, g, b]| Float4([r, g, b, 1.0]))
}

/// Mixes the dye within runs of consecutive particles. The time in `ticks` picks where the runs
/// begin.
pub fn mix(launcher: &Launcher, particles: &Particles, ticks: u64, dt: f64) -> Result<()> {
    let (fields, count) = (&particles.fields, particles.count as u32);
    let shift = (ticks.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32 % RUN as u32;
    let (position, velocity, dye) = (&*fields.position, &*fields.velocity, &*fields.dye);
    Ok(launcher.run(
        particles.count / RUN + 2,
        mix_dye { count, shift, dt: dt as f32, position, velocity, dye },
    )?)
}
