//! The picture's own grid over the tank: a volume for light to pass through, the flow that foam
//! rides on, and neighbour lists.

use std::sync::Arc;

use anyhow::Result;
use bytemuck::{Pod, Zeroable};

use super::foam::Foam;
use super::kernels::{Kernels, empty, launch, reserve};
use crate::compute::{Buffer, Queue, Value};
use crate::scene::{MAX_MATERIALS, Material, Scene, Vec3, linear};
use crate::sim::Snapshot;

const MOST_CELLS: f64 = 2.5e6;
/// Every GL 3.3 driver has 3D textures of this size.
const LONGEST_SIDE: f64 = 256.0;
const SUMS_PER_CELL: usize = 7;

/// The same layout as `Grid` in kernels/present_grid.cl.
#[repr(C)]
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
pub struct Layout {
    pub cells: [u32; 4],
    scale: [f32; 4],
    buckets: [u32; 4],
}

impl Layout {
    fn new(size: Vec3, spacing: f64) -> Self {
        // A whole number of spacings, or a lattice at rest would show as stripes.
        let least = (size.product() / MOST_CELLS).cbrt().max(size.max() / LONGEST_SIDE);
        let cell = (least / spacing).ceil().max(2.0) * spacing;
        let cells = size.map(|side| (side / cell).round().max(1.0));
        // At least four, so that a search never meets the same bucket twice.
        let buckets = size
            .map(|side| ((side / (2.0 * spacing)) as u32 + 1).clamp(4, 128).next_power_of_two());
        Self {
            cells: cells.push(cells.product()).map(|count| count as u32).into(),
            scale: cells.component_div(&size).push(spacing).cast::<f32>().into(),
            buckets: buckets.push(buckets.product()).into(),
        }
    }
}

pub struct Grid {
    pub layout: Value<Layout>,
    pub flow: Buffer<[f32; 4]>,
    pub texels: Arc<Buffer<u32>>,
    pub heads: Buffer<u32>,
    pub links: Arc<Buffer<u32>>,
    pub tints: Buffer<[f32; 4]>,
    sums: Buffer<i32>,
    uploaded_tints: Vec<[f32; 4]>,
}

impl Grid {
    /// Keeps the old grid if it still fits.
    pub fn fit(
        old: Option<Self>,
        queue: &Queue,
        scene: &Scene,
        snapshot: &Snapshot,
    ) -> Result<Self> {
        let layout = Layout::new(scene.tank.size, snapshot.spacing.into());
        if let Some(old) = old.filter(|old| old.layout.0 == layout) {
            return Ok(old);
        }
        let (context, cells) = (queue.context(), layout.cells[3] as usize);
        let grid = Self {
            layout: Value(layout),
            flow: Buffer::new(context, cells)?,
            texels: Arc::new(Buffer::new(context, cells)?),
            heads: Buffer::new(context, layout.buckets[3] as usize)?,
            links: empty(context)?,
            tints: Buffer::new(context, MAX_MATERIALS)?,
            sums: Buffer::new(context, SUMS_PER_CELL * cells)?,
            uploaded_tints: Vec::new(),
        };
        queue.clear(&grid.sums)?;
        Ok(grid)
    }

    pub fn fill(
        &mut self,
        queue: &Queue,
        kernels: &Kernels,
        scene: &Scene,
        snapshot: &Snapshot,
    ) -> Result<()> {
        let tints: Vec<_> = scene.materials.iter().map(tint).collect();
        if tints != self.uploaded_tints {
            queue.write(&self.tints, 0, &tints)?;
            self.uploaded_tints = tints;
        }
        let with_tints = u32::from(scene.materials.len() > 1);
        let with_flow = u32::from(Foam::is_wanted(scene));
        let only_tint = Value(self.uploaded_tints.first().copied().unwrap_or_default());

        reserve(queue.context(), &mut self.links, snapshot.count)?;
        queue.clear(&self.heads)?;
        let Self { layout, flow, texels, heads, links, tints, sums, .. } = &*self;
        let Snapshot { count, positions: places, velocities: motions, .. } = snapshot;
        launch(
            queue,
            &kernels.deposit,
            *count,
            &[
                &(*count as u32),
                layout,
                &with_flow,
                &with_tints,
                places,
                motions,
                tints,
                sums,
                heads,
                &**links,
            ],
        )?;
        launch(
            queue,
            &kernels.settle,
            flow.len(),
            &[layout, &with_tints, &only_tint, sums, flow, &**texels],
        )
    }
}

/// A material's extinction in each channel, from 0 to 1, and how readily it foams.
fn tint(material: &Material) -> [f32; 4] {
    const DARKEST: f32 = 7.0;
    let [red, green, blue] =
        material.color.map(|channel| (-linear(channel).ln()).min(DARKEST) / DARKEST);
    let foams = (1.0 - (material.viscosity / 0.05).sqrt()).max(0.0);
    [red, green, blue, foams as f32]
}
