//! The constants and structs that Rust shares with the kernels that write or read a prepared frame.

use crate::compute::Context;
use crate::launch::{Float2, Float4, Int4, shared};

shared! {
    /// The length of the command that `glDrawArraysIndirect` reads.
    const COMMAND_WORDS: usize = 4;
    /// The liquid's height is measured at so many places along each side of the tank.
    const EDGE_SAMPLES: usize = 96;

    // What a sphere's colour stands for.
    const SPEED: u32 = 0;
    const PRESSURE: u32 = 1;
    const DENSITY: u32 = 2;
    const VORTICITY: u32 = 3;
    const MATERIAL: u32 = 4;
    ---
    /// The picture's own grid over the tank.
    struct Grid {
        /// Along each axis, and in w their number.
        cells: Int4,
        /// Cells a metre, and in w the particles' spacing.
        scale: Float4,
        /// The buckets along each axis, and in w their number. They are two spacings wide, and
        /// wrap around along y and z.
        buckets: Int4,
    }

    /// A material, as the picture sees it.
    struct Tint {
        /// Its absorption and scattering, as shares of the largest that any material has.
        optics: Float4,
        index: f32,
        /// How readily it foams.
        foams: f32,
        spare: Float2,
    }

    struct Arrow {
        tail: Float4,
        tip: Float4,
    }

    /// The ellipsoid x·S⁻¹x = 1, with S in square spacings.
    struct Splat {
        /// With its position on the colour map in w.
        centre: Float4,
        /// The diagonal of S. w is 1 if only a wall or the cut can expose it.
        squares: Float4,
        /// xy, xz and yz.
        products: Float4,
    }
}

/// `GROUP` in the kernels. One size for all spares CPU drivers a build for each count.
pub fn group_size(context: &Context) -> usize {
    context.device().largest_work_group.min(64)
}
