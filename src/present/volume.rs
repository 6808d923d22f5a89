//! What the picture's grid holds: texels for light to pass through, the flow that diffuse particles
//! ride on, and neighbour lists. All are filled from a snapshot.

use std::sync::Arc;

use anyhow::Result;

use super::buffers::{empty, reserve};
use super::layout::{Grid, SUMS_PER_CELL};
use crate::compute::{Buffer, Queue};
use crate::launch::{Float4, Int4, Launcher, kernels};
use crate::scene::{MAX_MATERIALS, Material, Scene, Vec3, linear};
use crate::sim::Snapshot;

kernels! {
    VOLUME in "present/volume.cl";
    Outputs particles_to_grid {
        count: u32, grid: Grid, with_flow: u32, with_tints: u32, positions: [[f32; 4]],
        velocities: [[f32; 4]], tints: [Float4], sums: [i32], heads: [u32], links: [u32],
    }
    Outputs resolve_cells {
        grid: Grid, with_tints: u32, only_tint: Float4, sums: [i32], flow: [Float4], texels: [u32],
    }
}

const MOST_CELLS: f64 = 2.5e6;
/// Every GL 3.3 driver has 3D textures of this size.
const LONGEST_SIDE: f64 = 256.0;

fn grid_over(size: Vec3, spacing: f64) -> Grid {
    // A whole number of spacings, or a lattice at rest would show as stripes.
    let least = (size.product() / MOST_CELLS).cbrt().max(size.max() / LONGEST_SIDE);
    let cell = (least / spacing).ceil().max(2.0) * spacing;
    let cells = size.map(|side| (side / cell).round().max(1.0));
    // At least four, so that a search never meets the same bucket twice.
    let buckets = size
        .map(|side| ((side / (2.0 * spacing)) as u32 + 1).clamp(4, 128).next_power_of_two() as i32);
    Grid {
        cells: Int4(cells.push(cells.product()).map(|count| count as i32).into()),
        scale: Float4::new(cells.component_div(&size), spacing),
        buckets: Int4(buckets.push(buckets.product()).into()),
    }
}

pub struct Volume {
    pub grid: Grid,
    pub flow: Buffer<Float4>,
    pub texels: Arc<Buffer<u32>>,
    pub heads: Buffer<u32>,
    pub links: Arc<Buffer<u32>>,
    pub tints: Buffer<Float4>,
    sums: Buffer<i32>,
    uploaded_tints: Vec<Float4>,
}

impl Volume {
    /// Keeps the old one if it still fits.
    pub fn fit(
        old: Option<Self>,
        queue: &Queue,
        scene: &Scene,
        snapshot: &Snapshot,
    ) -> Result<Self> {
        let grid = grid_over(scene.tank.size, snapshot.spacing.into());
        if let Some(old) = old.filter(|old| old.grid == grid) {
            return Ok(old);
        }
        let (context, cells) = (queue.context(), grid.cells.0[3] as usize);
        let volume = Self {
            grid,
            flow: Buffer::new(context, cells)?,
            texels: Arc::new(Buffer::new(context, cells)?),
            heads: Buffer::new(context, grid.buckets.0[3] as usize)?,
            links: empty(context)?,
            tints: Buffer::new(context, MAX_MATERIALS)?,
            sums: Buffer::new(context, SUMS_PER_CELL * cells)?,
            uploaded_tints: Vec::new(),
        };
        queue.clear(&volume.sums)?;
        Ok(volume)
    }

    /// Without `with_flow`, the flow holds only how full each cell is.
    pub fn fill(
        &mut self,
        launcher: &Launcher,
        scene: &Scene,
        snapshot: &Snapshot,
        with_flow: bool,
    ) -> Result<()> {
        let (queue, &Snapshot { count, ref positions, ref velocities, .. }) =
            (&launcher.queue, snapshot);
        let tints: Vec<_> = scene.materials.iter().map(tint).collect();
        if tints != self.uploaded_tints {
            queue.write(&self.tints, 0, &tints)?;
            self.uploaded_tints = tints;
        }
        let with_tints = u32::from(scene.materials.len() > 1);
        let only_tint = self.uploaded_tints.first().copied().unwrap_or_default();

        reserve(queue.context(), &mut self.links, count)?;
        queue.clear(&self.heads)?;
        let (grid, Self { flow, texels, heads, links, tints, sums, .. }) = (self.grid, &*self);
        let launch = particles_to_grid {
            count: count as u32,
            grid,
            with_flow: with_flow.into(),
            with_tints,
            positions,
            velocities,
            tints,
            sums,
            heads,
            links,
        };
        launcher.run(count, launch)?;
        launcher.run(flow.len(), resolve_cells { grid, with_tints, only_tint, sums, flow, texels })
    }
}

/// A material's extinction in each channel, from 0 to 1, and how readily it foams.
fn tint(material: &Material) -> Float4 {
    const DARKEST: f32 = 7.0;
    let [red, green, blue] =
        material.color.map(|channel| (-linear(channel).ln()).min(DARKEST) / DARKEST);
    let foams = (1.0 - (material.viscosity / 0.05).sqrt()).max(0.0);
    Float4([red, green, blue, foams as f32])
}
