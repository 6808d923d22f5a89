//! Copies the grid's results from the device.
//!
//! Reads `samples`, `weights`, `level_set` and `firmness`, and writes no buffer.

use super::grid::Grid;
use super::layout::{CELL, Flow, PADDED_TILE, TILE};
use super::tiles::Pass;
use crate::launch::Int4;
use crate::sim::error::Result;
use crate::sim::grid_values::{CellValues, GridValues};

/// From one node of a padded tile to the next, along each axis.
const STRIDES: [usize; 3] = [1, 5, 25];
/// The lattice of `samples` that has the pressure. The first three are the faces.
const CENTRES: usize = 3;

pub fn read(grid: &Grid, pass: &Pass, flow: Flow) -> Result<GridValues> {
    let (step, used) = (pass.step, pass.cells_of(0));
    let (queue, units, end) = (&step.launcher.queue, step.environment.units, used.end as usize);
    let liquid = grid.liquid(flow);
    let corners = queue.read(pass.grid.corners, 0, end / TILE)?;
    let samples = queue.read(grid.samples_of(pass).samples, 0, end / TILE * 4 * PADDED_TILE)?;
    let (weights, level_set) =
        (queue.read(liquid.weights, 0, end)?, queue.read(liquid.level_set, 0, end)?);
    // The stress solve adds a pressure of its own. Before the first step, nothing has been solved.
    let is_thick = flow.is_thick != 0 && step.dt > 0.0;
    let firmness = queue.read(grid.firmness(), 0, if is_thick { end } else { 0 })?;
    let to_pascals = if step.dt > 0.0 { f64::from(CELL) / step.dt * units.pressure() } else { 0.0 };

    let triple = |Int4([x, y, z, _])| [x, y, z].map(|it| it as usize);
    let size = triple(step.world.cells);
    let values = |i: usize| {
        let (slot, place, fill) = (i / TILE, [i & 3, i >> 2 & 3, i >> 4 & 3], weights[i].w());
        let at @ [x, y, z] = [0, 1, 2].map(|axis| triple(corners[slot])[axis] + place[axis]);
        let node: usize = (0..3).map(|axis| place[axis] * STRIDES[axis]).sum();
        let sample =
            |lattice: usize, on: usize| samples[(4 * slot + lattice) * PADDED_TILE + node + on].0;
        // A face that has no velocity has a weight of 0.
        let velocity = [0, 1, 2].map(|axis| {
            let (low, high) = (sample(axis, 0), sample(axis, STRIDES[axis]));
            (low[0] + high[0]) / (low[1] + high[1]).max(1.0) * units.length as f32
        });
        let unknown = sample(CENTRES, 0)[0] + firmness.get(i).map_or(0.0, |it| it.0[0]);
        let pressure = if level_set[i] > 1.0 { unknown * to_pascals as f32 } else { 0.0 };
        let index = x + size[0] * (y + size[1] * z);
        (fill > 0.0 && (0..3).all(|axis| at[axis] < size[axis])).then_some(CellValues {
            index,
            velocity,
            pressure,
            fill,
        })
    };
    let mut cells = Vec::from_iter((used.start as usize..end).filter_map(values));
    cells.sort_unstable_by_key(|cell| cell.index);
    Ok(GridValues { size, cell: f64::from(CELL) * units.length, cells })
}
