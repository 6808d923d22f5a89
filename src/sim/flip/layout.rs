//! What Rust and the FLIP kernels share.

use crate::launch::{Float4, Int4, shared};

shared! {
    /// A cell's width in spacings. It is the width of the cells that `World` counts.
    const CELL: f32 = 2.0;
    /// The cells in a tile, and in one with a copy of those past its high sides.
    const TILE: usize = 64;
    const PADDED_TILE: usize = 125;
    /// The entries that a slot has in the table of links.
    const LINKS: usize = 37;
    /// How many particles one work item marks the tiles of.
    const MARKED_RUN: usize = 8;
    /// Against the shear viscosity. It makes a thread that is too thin for the pressure narrow as it stretches.
    const BULK_VISCOSITY: f32 = 2.0;
    /// What is added up around a body that is too small for the grid.
    const SURROUNDING_SUMS: usize = 7;
    const NO_SOLID: i32 = -1;
    /// In place of a cause in the ledger, for pushes that move the bodies.
    const TO_BODIES: i32 = -1;
    ---
    /// The values that hold for all the liquid during a step.
    struct Flow {
        /// The only one, or any one of a mixture.
        material: Float4,
        /// Against gravity, or zero. In w, gravity's strength.
        up: Float4,
        /// The cosine of that material's contact angle.
        wetting: f32,
        /// Of gravity, the force fields, and tension on the scale of a cell.
        acceleration: f32,
        /// A bound on the first guess, in the solve's units.
        most_pressure: f32,
        has_tension: u32,
        /// Whether viscosity is solved for on the grid.
        is_thick: u32,
        /// Whether the tank's lid holds air.
        is_sealed: u32,
        /// The unknown at an absolute pressure of 0.
        vacuum: f32,
        /// The unknown at which sources stall.
        stall: f32,
    }

    /// A cell that is near a solid.
    struct Cut {
        /// The normal of the nearest solid, and in w the distance from the centre.
        nearest: Float4,
        /// Where the line from the centre beyond each low face passes through a wall, from 0 to 1.
        /// Zero if it doesn't. In w, how many bodies have a part in the cell.
        crossings: Float4,
        /// The area of the nearest body's contact with the tank that the cell's pressure acts on, in
        /// cells, and in w the volume between that area and the centre.
        seepage: Float4,
        /// The solid that covers most of each low face, and in w the nearest.
        solids: Int4,
        /// How much of each eighth of the cell is solid, a byte for each.
        front_eighths: u32,
        back_eighths: u32,
        /// A bit for each solid that has a part in this.
        first_near: u32,
        last_near: u32,
    }
}
