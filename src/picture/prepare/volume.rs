//! What the picture's grid holds: the liquid's optics, the flow that diffuse particles ride on, what
//! is wet, and the particles in buckets. All are filled from a snapshot.

use anyhow::Result;

use super::buckets::{Buckets, Neighbours, buckets_over};
use super::buffers::reserve;
use super::coats::Coater;
use super::layout::{Grid, Tint};
use super::mixture::{Mixer, Mixture, Sums};
use crate::compute::{Buffer, Context};
use crate::launch::{Float2, Float4, Int4, Launcher, PrefixSum, kernels};
use crate::scene::{Material, Scene, Style, Vec3};
use crate::sim::Snapshot;

kernels! {
    VOLUME in "picture/prepare/volume.cl";
    Outputs particles_to_grid {
        count: u32, grid: Grid, with_flow: u32, planes: u32, unit: f32,
        positions: [[f32; 4]], velocities: [[f32; 4]], dyes: [[f32; 4]], tints: [Tint],
        sums: [i32], bucket_counts: [u32], ranks: [u32],
    }
    Outputs fill_buckets {
        count: u32, grid: Grid, positions: [[f32; 4]], velocities: [[f32; 4]], ranks: [u32],
        neighbours: (Neighbours),
    }
    Outputs resolve_cells {
        grid: Grid, with_flow: u32, drying: f32, wetting: f32, sums: [i32], last_wetness: [f32], flow: [Float4],
        wetness: [f32],
    }
}

/// How long a wet surface takes to dry, in seconds.
const DRYING: f64 = 7.0;
const MOST_CELLS: f64 = 2.5e6;
/// Every GL 3.3 driver has 3D textures of this size.
const LONGEST_SIDE: f64 = 256.0;

fn grid_over(size: Vec3, spacing: f64) -> Grid {
    // A cell is a whole number of spacings, or a lattice at rest would show as stripes.
    let least = (size.product() / MOST_CELLS).cbrt().max(size.max() / LONGEST_SIDE);
    let cell = (least / spacing).ceil().max(2.0) * spacing;
    let cells = size.map(|side| (side / cell).round().max(1.0));
    Grid {
        cells: Int4(cells.push(cells.product()).map(|count| count as i32).into()),
        scale: Float4::new(cells.component_div(&size), spacing),
        buckets: buckets_over(size, spacing),
    }
}

pub struct Volume {
    pub grid: Grid,
    pub flow: Buffer<Float4>,
    pub mixture: Mixture,
    pub coats: Buffer<Float2>,
    pub wetness: Buffer<f32>,
    pub buckets: Buckets,
}

impl Volume {
    pub fn empty(context: &Context) -> Result<Self> {
        Self::on(context, Grid::default())
    }

    fn on(context: &Context, grid: Grid) -> Result<Self> {
        let cells = grid.cells.0[3] as usize;
        Ok(Self {
            grid,
            flow: Buffer::new(context, cells)?,
            mixture: Mixture::new(context)?,
            coats: Buffer::new(context, 0)?,
            wetness: Buffer::new(context, cells)?,
            buckets: Buckets::new(context, grid.buckets)?,
        })
    }
}

/// Fills volumes, and keeps the wetness from one to the next.
pub struct VolumeFiller {
    pub mixer: Mixer,
    coater: Coater,
    grid: Grid,
    sums: Buffer<i32>,
    /// Each particle's place within its bucket.
    ranks: Buffer<u32>,
    prefix_sum: PrefixSum,
    /// How wet each cell was at `time`.
    last_wetness: Buffer<f32>,
    time: f64,
}

impl VolumeFiller {
    pub fn new(context: &Context) -> Result<Self> {
        Ok(Self {
            mixer: Mixer::new(context)?,
            coater: Coater::new(context)?,
            grid: Grid::default(),
            sums: Buffer::new(context, 0)?,
            ranks: Buffer::new(context, 0)?,
            prefix_sum: PrefixSum::default(),
            last_wetness: Buffer::new(context, 0)?,
            time: 0.0,
        })
    }

    /// Forgets the wetness and the ink's detail.
    pub fn reset(&mut self) {
        self.grid = Grid::default();
        self.mixer.reset();
    }

    pub fn fill(
        &mut self,
        launcher: &Launcher,
        scene: &Scene,
        snapshot: &Snapshot,
        volume: &mut Volume,
    ) -> Result<()> {
        let (queue, &Snapshot { count, time, ref positions, ref velocities, .. }) =
            (&launcher.queue, snapshot);
        let (context, grid) =
            (queue.context(), grid_over(scene.world.tank.size, snapshot.spacing.into()));
        if volume.grid != grid {
            *volume = Volume::on(context, grid)?;
        }
        if self.grid != grid {
            self.last_wetness = Buffer::new(context, volume.flow.len())?;
            queue.clear(&self.last_wetness)?;
            self.grid = grid;
        }
        let Sums { planes, unit } = self.mixer.begin(queue, scene, snapshot, grid)?;
        if self.sums.len() != planes as usize * volume.flow.len() {
            self.sums = Buffer::new(context, planes as usize * volume.flow.len())?;
        }

        self.coater.run(launcher, scene, snapshot, grid, &mut volume.coats)?;
        reserve(context, &mut self.ranks, count)?;
        volume.buckets.clear(queue, count)?;
        queue.clear(&self.sums)?;
        let Volume { flow, mixture, wetness, buckets, .. } = volume;
        let (flow, wetness, buckets) = (&*flow, &*wetness, &*buckets);
        let drying = ((time - std::mem::replace(&mut self.time, time)).max(0.0) / DRYING) as f32;
        let Self { mixer, sums, last_wetness, ranks, prefix_sum, .. } = self;
        let Buckets { starts, .. } = buckets;
        let with_flow = (scene.presentation.look.style == Style::Surface
            || scene.presentation.look.arrows > 0.0)
            .into();
        let launch = particles_to_grid {
            count: count as u32,
            grid,
            with_flow,
            planes,
            unit,
            positions,
            velocities,
            dyes: snapshot.dyes.as_ref().unwrap_or(positions),
            tints: &mixer.tints,
            sums,
            bucket_counts: starts,
            ranks,
        };
        launcher.run(count, launch)?;
        prefix_sum.run(launcher, grid.buckets.0[3] as usize + 1, starts, starts)?;
        let neighbours = buckets.arguments();
        let launch =
            fill_buckets { count: count as u32, grid, positions, velocities, ranks, neighbours };
        launcher.run(count, launch)?;
        // Neither grains nor what melts leave a wet mark.
        let wets = |it: &Material| !it.is_granular() && it.melting_point.is_none();
        let wetting = scene.world.materials.iter().any(|it| !it.is_air && wets(it)).into();
        let launch =
            resolve_cells { grid, with_flow, drying, wetting, sums, last_wetness, flow, wetness };
        launcher.run(flow.len(), launch)?;
        mixer.resolve(launcher, scene, snapshot, (grid, sums, flow), mixture)
    }
}
