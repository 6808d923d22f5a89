//! The liquid's heights around the tank, for a scene whose water goes on beyond it. It reads the volume.

use anyhow::Result;

use super::layout::{EDGE_SAMPLES, Grid};
use super::volume::Volume;
use crate::compute::Buffer;
use crate::launch::{Float4, Launcher, kernels};
use crate::picture::world::layout::{LAND, SEA};
use crate::picture::world::{Edges, surroundings};
use crate::scene::{Scene, Style};
use crate::sim::Snapshot;

kernels! {
    EDGES in "picture/prepare/edges.cl";
    Outputs edge_heights { grid: Grid, bounds: Float4, flow: [Float4], heights: [f32] }
}

/// `None` if the scene has no open water.
pub fn measure_edges(
    launcher: &Launcher,
    scene: &Scene,
    snapshot: &Snapshot,
    volume: &Volume,
) -> Result<Option<Edges>> {
    if scene.presentation.look.style != Style::Surface
        || ![LAND, SEA].contains(&surroundings(scene))
    {
        return Ok(None);
    }
    let bounds = Edges::bounds(scene, &snapshot.solids, snapshot.spacing.into());
    let corners =
        Float4([bounds.low.x, bounds.low.y, bounds.high.x, bounds.high.y].map(|it| it as f32));
    let heights = &Buffer::new(launcher.queue.context(), 4 * EDGE_SAMPLES)?;
    launcher.run(
        heights.len(),
        edge_heights { grid: volume.grid, bounds: corners, flow: &volume.flow, heights },
    )?;
    let heights = launcher.queue.read(heights, 0, heights.len())?;
    let side = |side: usize| {
        heights[side * EDGE_SAMPLES..][..EDGE_SAMPLES].iter().map(|&it| it.into()).collect()
    };
    Ok(Some(Edges { bounds, heights: std::array::from_fn(side) }))
}
