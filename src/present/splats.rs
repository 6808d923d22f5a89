//! The particles that can be seen, each with the shape that it is drawn with. It reads a snapshot
//! and the volume.

use std::sync::Arc;

use anyhow::Result;

use super::buffers::{empty, reserve};
use super::layout::{DENSITY, Grid, MATERIAL, PRESSURE, SPEED, Splat, VORTICITY};
use super::volume::Volume;
use crate::compute::{Buffer, Context};
use crate::launch::{Float2, Float4, Launcher, PrefixSum, kernels};
use crate::scene::{Scene, Style};
use crate::sim::Snapshot;

kernels! {
    SPLATS in "present/splats.cl";
    Outputs mark_visible {
        count: u32, grid: Grid, box_max: Float4, depth: f32, positions: [[f32; 4]],
        velocities: [[f32; 4]], flow: [Float4], marks: [u32],
    }
    Outputs list_visible { count: u32, offsets: [u32], visible: [u32] }
    Outputs shape_liquid {
        count: u32, grid: Grid, visible: [u32], positions: [[f32; 4]], heads: [u32], links: [u32],
        splats: [Splat],
    }
    Outputs shape_spheres {
        count: u32, quantity: u32, range: Float2, visible: [u32], positions: [[f32; 4]],
        velocities: [[f32; 4]], quantities: [[f32; 4]], splats: [Splat],
    }
}

pub struct Splats {
    pub count: usize,
    /// The index of each one's particle.
    pub visible: Arc<Buffer<u32>>,
    pub shapes: Arc<Buffer<Splat>>,
    marks: Arc<Buffer<u32>>,
    prefix_sum: PrefixSum,
}

impl Splats {
    pub fn new(context: &Context) -> Result<Self> {
        Ok(Self {
            count: 0,
            visible: empty(context)?,
            shapes: empty(context)?,
            marks: empty(context)?,
            prefix_sum: PrefixSum::default(),
        })
    }

    pub fn find_visible(
        &mut self,
        launcher: &Launcher,
        scene: &Scene,
        snapshot: &Snapshot,
        &Volume { grid, ref flow, .. }: &Volume,
    ) -> Result<()> {
        let (queue, Snapshot { positions, velocities, .. }) = (&launcher.queue, snapshot);
        // One more, which the prefix sum turns into the total.
        let (count, items) = (snapshot.count as u32, snapshot.count + 1);
        reserve(queue.context(), &mut self.marks, PrefixSum::padded(items))?;
        let (marks, box_max) = (&*self.marks, scene.uncut_size().into());
        // Spheres leave gaps, through which the layers behind them show.
        let depth = snapshot.spacing * if scene.look.style == Style::Surface { 1.3 } else { 3.2 };
        let launch =
            mark_visible { count, grid, box_max, depth, positions, velocities, flow, marks };
        launcher.run(items, launch)?;
        self.prefix_sum.run(launcher, items, marks, marks)?;

        self.count = queue.read(marks, snapshot.count, 1)?[0] as usize;
        reserve(queue.context(), &mut self.visible, self.count)?;
        launcher.run(snapshot.count, list_visible { count, offsets: marks, visible: &self.visible })
    }

    pub fn shape(
        &mut self,
        launcher: &Launcher,
        scene: &Scene,
        Snapshot { positions, velocities, quantities, .. }: &Snapshot,
        &Volume { grid, ref heads, ref links, .. }: &Volume,
    ) -> Result<()> {
        reserve(launcher.queue.context(), &mut self.shapes, self.count)?;
        let (count, visible, splats) = (self.count as u32, &*self.visible, &*self.shapes);
        let quantity = match scene.look.style {
            Style::Surface => {
                let launch = shape_liquid { count, grid, visible, positions, heads, links, splats };
                return launcher.run(self.count, launch);
            }
            Style::Speed => SPEED,
            Style::Pressure => PRESSURE,
            Style::Density => DENSITY,
            Style::Vorticity => VORTICITY,
            Style::Material => MATERIAL,
        };
        let range = Float2(scene.color_range().map(|end| end as f32));
        let launch = shape_spheres {
            count,
            quantity,
            range,
            visible,
            positions,
            velocities,
            quantities,
            splats,
        };
        launcher.run(self.count, launch)
    }
}
