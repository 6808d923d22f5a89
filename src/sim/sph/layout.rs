//! What Rust and the SPH kernels share.

use crate::launch::shared;
use crate::sim::layout::Sum;

shared! {
    const MOST_ITERATIONS: usize = 256;
    ---
    /// Everything that the host reads back from a step.
    struct Status {
        count: u32,
        iterations: u32,
        /// The mean compression that the last iteration predicted.
        residual: f32,
        /// The bits of the speed that limits the next step.
        max_speed_bits: u32,
        /// The bits of the highest pressure.
        max_pressure_bits: u32,
        /// The total compression at the positions that the step began with.
        compression: Sum,
    }

    struct Density {
        /// The density divided by the rest density.
        value: f32,
        /// The pressure that relieves a unit of compression, times dt².
        factor: f32,
    }

    /// One iteration of the density solve.
    struct Iteration {
        number: u32,
        /// Whether it is skipped if the one before met the tolerance.
        may_stop: u32,
        may_be_last: u32,
        tolerance: f32,
        /// The fraction of its compression that a particle is to lose in this step.
        recovery: f32,
        gain: f32,
        momentum: f32,
    }

    /// What the density pass needs beside the `World`.
    struct Coefficients {
        /// How fast full smoothing damps weak noise, in 1/s.
        settling_rate: f32,
        stiffness: f32,
        density_diffusion: f32,
        /// Whether viscosity is explicit.
        is_thin: u32,
    }
}

/// `SET_BITS[byte]` begins with the indices of that byte's set bits, ascending.
pub fn set_bits_table() -> String {
    let entries = (0..=u8::MAX).map(|byte| {
        let mut indices = Vec::from_iter((0..8).filter(|index| byte >> index & 1 == 1));
        indices.resize(8, 0);
        let indices = Vec::from_iter(indices.iter().map(u8::to_string));
        format!("(uchar8)({})", indices.join(","))
    });
    format!("constant uchar8 SET_BITS[256] = {{ {} }};\n", Vec::from_iter(entries).join(", "))
}
