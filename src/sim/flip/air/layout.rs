//! What Rust and the air's kernels share.

use crate::launch::{Float2, Int4, shared};
use crate::sim::layout::Sum;

shared! {
    /// The most parts that a tile's air can be in.
    const PARTS: usize = 6;
    const MOST_POCKETS: usize = 1024;
    /// The regions: all air that is open to the room, holes with no air in them, and then the pockets.
    const ATMOSPHERE: u32 = 0;
    const VOID: u32 = 1;
    const FIRST_POCKET: u32 = 2;
    ---
    /// The values that hold for all the air during a step.
    struct Air {
        /// The tank's tiles along each axis.
        finest: Int4,
        /// The box of them that is mapped.
        first: Int4,
        extent: Int4,
        /// A bar, in the solver's units.
        bar: f32,
        /// The atmosphere's, in bars.
        pressure: f32,
        gamma: f32,
        /// How many there are, or 0 if all air is the atmosphere.
        regions: u32,
        /// Whether it is known where the air was in the last step.
        has_former: u32,
        unused_1: u32,
        unused_2: u32,
        unused_3: u32,
    }

    /// Its pairs are for the two parts of the pressure solve's unknown.
    struct Pocket {
        /// In bars above the atmosphere's.
        pressure: f32,
        /// Of its air at that pressure, in cells.
        volume: f32,
        /// The room that each step has lately been taking from it.
        drift: f32,
        is_void: u32,
        /// The inflow that raises its unknown by 1.
        compliance: f32,
        diagonal: f32,
        /// What nozzles add less what drains take, and the room that its air lacks.
        source: Float2,
        /// Of its unknown, in this step.
        rise: Float2,
        /// The terms of conjugate gradients. `direction` is that of the part which is not eliminated, and
        /// `descent` that of the whole.
        residual: Float2,
        direction: Float2,
        descent: Float2,
        image: Float2,
        /// The preconditioner.
        inverse: Float2,
        /// What it adds to the unknown that the cells around it see.
        push: Float2,
        /// A bit for each solid that it touches.
        first_solids: u32,
        last_solids: u32,
    }

    /// What is added up for a pocket.
    struct Tally {
        /// The cells that it takes up.
        room: Sum,
        /// How many of them were air in the last step, and the same times that air's pressure.
        overlap: Sum,
        overlap_pressure: Sum,
        /// Of the last step's pocket with this number: its cells that are now a pocket's, and the atmosphere's.
        claims: Sum,
        vented: Sum,
        /// Its cells that were a pocket's, the volume that they inherit, the same times its pressure, and their drift.
        heirs: Sum,
        air: Sum,
        air_pressure: Sum,
        drift: Sum,
        /// What nozzles blow into it.
        supply: Sum,
        /// What the bending of the liquid's paths adds to its inflow.
        bend: Sum,
        /// Over its contacts with the liquid: their gains, and the inflow for each part of the unknown.
        gain: Sum,
        flow: Sum,
        shift: Sum,
    }
}
