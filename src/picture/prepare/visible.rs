//! The list of the particles that can be seen. It reads a snapshot and the volume.

use anyhow::Result;

use super::buffers::reserve;
use super::layout::Grid;
use super::volume::Volume;
use crate::compute::{Buffer, Context};
use crate::launch::{Float4, Launcher, PrefixSum, kernels};
use crate::picture::world::uncut_size;
use crate::scene::{Scene, Style};
use crate::sim::Snapshot;

kernels! {
    VISIBLE in "picture/prepare/visible.cl";
    Outputs mark_visible {
        count: u32, grid: Grid, box_max: Float4, depth: f32, positions: [[f32; 4]],
        velocities: [[f32; 4]], flow: [Float4], marks: [u32],
    }
    Outputs list_visible { count: u32, offsets: [u32], visible: [u32] }
}

pub struct Visible {
    pub count: usize,
    pub indices: Buffer<u32>,
    marks: Buffer<u32>,
    prefix_sum: PrefixSum,
}

impl Visible {
    pub fn new(context: &Context) -> Result<Self> {
        Ok(Self {
            count: 0,
            indices: Buffer::new(context, 0)?,
            marks: Buffer::new(context, 0)?,
            prefix_sum: PrefixSum::default(),
        })
    }

    pub fn find(
        &mut self,
        launcher: &Launcher,
        scene: &Scene,
        snapshot: &Snapshot,
        &Volume { grid, ref flow, .. }: &Volume,
    ) -> Result<()> {
        let (queue, Snapshot { positions, velocities, .. }) = (&launcher.queue, snapshot);
        // There is one extra mark, which the prefix sum turns into the total.
        let (count, items) = (snapshot.count as u32, snapshot.count + 1);
        reserve(queue.context(), &mut self.marks, PrefixSum::padded(items))?;
        let (marks, box_max) = (&self.marks, uncut_size(scene).into());
        // Spheres leave gaps, through which the layers behind them show.
        let depth = snapshot.spacing
            * if scene.presentation.look.style == Style::Surface { 1.3 } else { 3.2 };
        let launch =
            mark_visible { count, grid, box_max, depth, positions, velocities, flow, marks };
        launcher.run(items, launch)?;
        self.prefix_sum.run(launcher, items, marks, marks)?;

        self.count = queue.read(marks, snapshot.count, 1)?[0] as usize;
        reserve(queue.context(), &mut self.indices, self.count)?;
        Ok(launcher
            .run(snapshot.count, list_visible { count, offsets: marks, visible: &self.indices })?)
    }
}
