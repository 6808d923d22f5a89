//! What Rust and the air's kernels share.

use crate::launch::{Float2, Float4, Int4, shared};
use crate::sim::layout::Sum;

shared! {
    /// The most connected components that one tile's air can have.
    const PARTS: usize = 6;
    const MOST_POCKETS: usize = 1024;
    /// The regions' numbers: the air that is open to the atmosphere, the holes with no air in them,
    /// and then the pockets.
    const ATMOSPHERE: u32 = 0;
    const VOID: u32 = 1;
    const FIRST_POCKET: u32 = 2;
    ---
    /// The values that hold for all the air during a step.
    struct Air {
        /// The tank's tiles along each axis.
        finest: Int4,
        /// As in `World`.
        period: Float4,
        /// The box of tiles that the map covers.
        first: Int4,
        extent: Int4,
        /// A bar, in the solver's units.
        bar: f32,
        /// The atmosphere's pressure, in bars.
        pressure: f32,
        gamma: f32,
        /// The number of regions, or 0 if all air is the atmosphere.
        regions: u32,
        /// Whether it is known where the air was in the last step.
        has_former: u32,
        unused_1: u32,
        unused_2: u32,
        unused_3: u32,
    }

    /// An air pocket. Each `Float2` has one value for the pressure, and one for the density
    /// correction.
    struct Pocket {
        /// The pressure, in bars above the atmosphere's.
        pressure: f32,
        /// The volume of its air at that pressure, in cells.
        volume: f32,
        /// The volume that recent steps have each taken from it: the controller's integral term.
        drift: f32,
        is_void: u32,
        /// The inflow that raises its unknown by 1. At a drain, y is that of open air.
        compliance: Float2,
        diagonal: Float2,
        /// In x, the inflow from nozzles less the outflow to drains. In y, the correction for the
        /// space that its air lacks.
        source: Float2,
        /// The rise of its unknown in this step.
        rise: Float2,
        /// The vectors of conjugate gradients. `direction` is the search direction of the part of
        /// the unknown that is not eliminated, and `descent` is that of the whole.
        residual: Float2,
        direction: Float2,
        descent: Float2,
        image: Float2,
        /// The preconditioner.
        inverse: Float2,
        /// What the pocket adds to the unknown that the cells around it see.
        push: Float2,
        /// A bit for each solid that it touches, by the index modulo 64.
        first_solids: u32,
        last_solids: u32,
    }

    /// The sums that the kernels accumulate for a pocket.
    struct Tally {
        /// The space that it takes up, in cells.
        room: Sum,
        /// How many of its cells were air in the last step, and that count weighted by the air's
        /// pressure.
        overlap: Sum,
        overlap_pressure: Sum,
        /// These two describe the last step's pocket with this number: how many of its cells are
        /// now in a pocket, and how many in the atmosphere.
        claims: Sum,
        vented: Sum,
        /// How many of its cells were in a pocket, the volume of air that they inherit, that volume
        /// weighted by its pressure, and the drift that they inherit.
        heirs: Sum,
        air: Sum,
        air_pressure: Sum,
        drift: Sum,
        /// The air that nozzles blow into it.
        supply: Sum,
        /// The inflow that corrects for the liquid's curved paths.
        bend: Sum,
        /// Sums over its contacts with the liquid: their coefficients, and the inflow for each part
        /// of the unknown.
        gain: Sum,
        flow: Sum,
        shift: Sum,
    }
}
