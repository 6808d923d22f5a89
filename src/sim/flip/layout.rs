//! What Rust and the FLIP kernels share.

use crate::launch::{Float4, Int4, shared};

shared! {
    /// A cell's width in spacings. It is the width of the cells that `World` counts.
    const CELL: f32 = 2.0;
    /// The cells in a tile. A padded tile also has a copy of the cells past its high sides.
    const TILE: usize = 64;
    const PADDED_TILE: usize = 125;
    /// The entries that a slot has in the table of links.
    const LINKS: usize = 38;
    /// How many particles one work item marks the tiles of.
    const MARKED_RUN: usize = 8;
    /// The bulk viscosity as a multiple of the shear viscosity. It makes a thread narrow as it
    /// stretches, even if the thread is too thin to have a pressure.
    const BULK_VISCOSITY: f32 = 2.0;
    /// The number of sums over the liquid around a body that is too small for the grid.
    const SURROUNDING_SUMS: usize = 7;
    const NO_SOLID: i32 = -1;
    /// Stands in for a ledger cause, to send impulses to the bodies instead.
    const TO_BODIES: i32 = -1;
    ---
    /// The values that hold for all the liquid during a step.
    struct Flow {
        /// The liquid's material, or any one material of a mixture.
        material: Float4,
        /// The unit vector opposite to gravity, or zero. Gravity's strength is in w.
        up: Float4,
        /// The cosine of that material's contact angle.
        wetting: f32,
        /// The sum of gravity, the force fields, and surface tension at the scale of a cell.
        acceleration: f32,
        /// A bound on the first guess of the pressure, in the solve's units.
        most_pressure: f32,
        has_tension: u32,
        /// Whether viscosity is solved for on the grid.
        is_thick: u32,
        /// Whether the tank's lid holds air.
        is_sealed: u32,
        /// An absolute pressure of 0, in the solve's units.
        vacuum: f32,
        /// The pressure at which sources stall, in the solve's units.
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
        /// The solid fraction of each octant of the cell, in one byte each.
        front_eighths: u32,
        back_eighths: u32,
        /// A bit for each solid that has a part in the cell.
        first_near: u32,
        last_near: u32,
    }
}
