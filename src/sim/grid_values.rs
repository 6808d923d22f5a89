//! What a solver's grid holds, for reading.

/// The grid of the last step, in the tank's frame and in SI units. Its first cell has a corner at the origin.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct GridValues {
    /// The number of cells along each axis. The last ones may reach beyond the tank.
    pub size: [usize; 3],
    /// The side of one, in metres.
    pub cell: f64,
    /// The cells that have any liquid, in the order of their indices.
    pub cells: Vec<CellValues>,
}

/// The liquid in one cell of the grid.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CellValues {
    /// It counts along x first, then y, and then z.
    pub index: usize,
    /// The velocity at the centre.
    pub velocity: [f32; 3],
    /// The pressure at the centre, above the atmosphere's. It is zero if the centre is not in the liquid.
    pub pressure: f32,
    /// The volume of the liquid that is counted to this cell, over the cell's own. A particle is shared among
    /// the eight nearest centres, so the sum is the liquid's volume, and a crowded cell has more than 1.
    pub fill: f32,
}
