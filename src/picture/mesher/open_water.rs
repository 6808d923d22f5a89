//! The sea or the rivers beyond the tank, as a sheet of triangles with a hole for the simulated liquid.

use crate::launch::{Float2, Float4};
use crate::picture::shot::squares;
use crate::picture::world::World;
use crate::picture::world::layout::{WATER_CELLS, WATER_MARGIN, WATER_NODES};

/// Vertices, and triangles that face up.
pub type Sheet = (Vec<[f32; 3]>, Vec<[u32; 3]>);

/// `None` if the world has no open water.
pub fn sheet(world: &World) -> Option<Sheet> {
    let water = world.scenery.water.as_ref()?;
    let (Float4(bounds), Float2(growth)) = (water.grid.bounds, water.grid.growth);
    // The picture hides the liquid that is near the walls. The export has all of it, so the hole is wider.
    let hidden = world.tank.size.x as f32 - bounds[2];
    let line = |axis: usize, node: usize| {
        let (low, high) = (bounds[axis] - hidden, bounds[axis + 2] + hidden);
        let cells = node as f32 - WATER_MARGIN as f32;
        let within = cells.clamp(0.0, WATER_CELLS as f32);
        let beyond = (growth[axis] * (cells - within).abs()).exp_m1().copysign(cells - within);
        low + (high - low) * (within + beyond) / WATER_CELLS as f32
    };
    let place = |index: usize| [index % WATER_NODES, index / WATER_NODES];
    let vertex = |(index, Float4([height, ..])): (usize, &Float4)| {
        [line(0, place(index)[0]), *height, line(1, place(index)[1])]
    };
    let is_drawn = |[first, _]: &[[u32; 3]; 2]| {
        let within = WATER_MARGIN..WATER_MARGIN + WATER_CELLS;
        let is_wet = first.iter().all(|&at| water.nodes[at as usize].0[1] > 0.5);
        is_wet && !place(first[0] as usize).iter().all(|at| within.contains(at))
    };
    let triangles = squares(WATER_NODES as u32).filter(is_drawn).flatten().collect();
    Some((water.nodes.iter().enumerate().map(vertex).collect(), triangles))
}
