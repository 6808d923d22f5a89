//! The liquid's surface as a level set. It reads a snapshot and the bodies.

use anyhow::Result;
use bytemuck::Pod;

use super::bodies::{Bodies, BodyArguments};
use super::layout::{BRICK, BUCKETS, FINEST_DROP, Lattice};
use crate::compute::{Buffer, Queue};
use crate::launch::{Float2, Float4, Int4, Kernels, kernels};
use crate::picture::prepare::{Diffuse, reserve};
use crate::picture::world::{agitated_speed, nozzle_speed};
use crate::scene::{Scene, Vec3};
use crate::sim::Snapshot;

kernels! {
    SURFACE in "picture/surface/bulk.cl", "picture/surface/sheets.cl";
    Outputs scatter_particles {
        count: u32, bulk: Lattice, shift: f32, spacing: f32, nozzle_speed: f32, viscous: u32, positions: [[f32; 4]],
        velocities: [[f32; 4]], masses: [i32], speeds: [i32],
    }
    Outputs measure_solids { bulk: Lattice, bodies: (BodyArguments), solid: [i32] }
    Outputs resolve_bulk {
        bulk: Lattice, tank: Float4, volume: f32, masses: [i32], speeds: [i32], solid: [i32],
        shares: [Float2],
    }
    Outputs blur_bulk { bulk: Lattice, stride: i32, shares: [Float2], blurred: [Float2] }
    Outputs find_level_set {
        bulk: Lattice, agitated_speed: f32, shares: [Float2], level_set: [f32], agitation: [f32],
    }
    Outputs smooth_level_set {
        bulk: Lattice, tank: Float4, radius: f32, agitated_share: f32, agitation: [f32],
        level_set: [f32], smoothed: [f32],
    }
    Outputs link_particles {
        count: u32, spacing: f32, positions: [[f32; 4]], heads: [u32], links: [u32],
    }
    Outputs scatter_sheets {
        count: u32, bulk: Lattice, fine: Lattice, spacing: f32, shift: f32, nozzle_speed: f32, positions: [[f32; 4]],
        velocities: [[f32; 4]], quantities: [[f32; 4]], heads: [u32], links: [u32], level_set: [f32],
        sheets: [i32],
    }
    Outputs scatter_foam {
        bulk: Lattice, cover: f32, shift: f32, alive: [u32],
        diffuse_positions: [Float4], diffuse_velocities: [Float4], level_set: [f32], foam: [i32],
    }
    Outputs join_voxels {
        bulk: Lattice, fine: Lattice, level_set: [f32], sheets: [i32], foam: [i32], voxels: [i32],
    }
    Outputs mark_bricks { fine: Lattice, bricks: Int4, voxels: [i32], clearances: [u8] }
    Outputs spread_clearances { bricks: Int4, along: Int4, clearances: [u8], spread: [u8] }
}

/// Each pass's radius in cells, and how much of it agitated liquid gets. The last is narrow, to
/// remove the artefacts of the wide ones' few taps.
const SMOOTHING: [(f32, f32); 4] = [(2.0, 0.7), (4.5, 0.0), (8.0, 0.0), (2.5, 0.3)];
/// Voxels to a spacing, where there is room. Finer ones would show nothing more.
const FINEST: f64 = 2.5;
/// The viscosity in Pa·s above which a liquid has no ripples.
const VISCOUS: f64 = 0.02;

/// Nodes at the middles of cells of a side, with two more beyond each wall.
fn lattice(size: Vec3, cell: f64) -> Lattice {
    let nodes = size.map(|side| (side / cell).ceil() as i32 + 4);
    Lattice {
        nodes: Int4(nodes.push(nodes.product()).into()),
        origin: Float4::new(Vec3::repeat(-1.5 * cell), cell),
    }
}

/// The lattice with the first of the growing `cells` that gives at most `most` nodes.
fn lattice_within(size: Vec3, most: usize, mut cells: impl Iterator<Item = f64>) -> Lattice {
    let fits = |cell: &f64| size.map(|side| side / cell + 5.0).product() <= most as f64;
    lattice(size, cells.find(fits).unwrap_or(size.max()))
}

impl Lattice {
    pub fn count(&self) -> usize {
        self.nodes.0[3] as usize
    }
}

/// What a surface is built from.
pub struct Particles<'a> {
    pub scene: &'a Scene,
    pub snapshot: &'a Snapshot,
    pub diffuse: Option<&'a Diffuse>,
    /// How many seconds after the snapshot it is shown.
    pub shift: f32,
}

pub struct Surface {
    pub bulk: Lattice,
    pub fine: Lattice,
    pub bricks: Int4,
    pub voxels: Buffer<i32>,
    pub clearances: [Buffer<u8>; 2],
    pub agitation: Buffer<f32>,
    pub solid: Buffer<i32>,
    pub heads: Buffer<u32>,
    pub links: Buffer<u32>,
    /// Scratch sums, for the bulk and then for the voxels. They are zero between uses.
    sums: [Buffer<i32>; 2],
    shares: [Buffer<Float2>; 2],
    level_set: [Buffer<f32>; 2],
}

impl Surface {
    /// Whether the voxels are too wide to show a drop of one particle at its size.
    pub fn drops_strays(&self, spacing: f64) -> bool {
        spacing < f64::from(FINEST_DROP * self.fine.origin.w())
    }

    /// Keeps the old one if it still fits.
    pub fn fit(
        old: Option<Self>,
        queue: &Queue,
        size: Vec3,
        spacing: f64,
        most_voxels: usize,
    ) -> Result<Self> {
        // About 50 bytes a voxel at worst, in a quarter of the device's memory.
        let most = most_voxels.min(queue.context().device().memory() as usize / 200);
        let growing = |first: f64| (0..2000).map(move |step| first * 1.01_f64.powi(step));
        // A cell is a whole number of spacings, or particles in regular rows would show as stripes.
        let bulk = lattice_within(size, most, growing(1.0).map(|it| it.floor() * spacing));
        let fine = lattice_within(size, most, growing(spacing / FINEST));
        if let Some(old) = old.filter(|old| (old.bulk, old.fine) == (bulk, fine)) {
            return Ok(old);
        }
        let [x, y, z, _] = fine.nodes.0.map(|nodes| (nodes + BRICK - 1) / BRICK);
        fn pair<T: Pod>(queue: &Queue, len: usize) -> Result<[Buffer<T>; 2]> {
            Ok([Buffer::new(queue.context(), len)?, Buffer::new(queue.context(), len)?])
        }
        let context = queue.context();
        let surface = Self {
            bulk,
            fine,
            bricks: Int4([x, y, z, x * y * z]),
            voxels: Buffer::new(context, fine.count())?,
            clearances: pair(queue, (x * y * z) as usize)?,
            agitation: Buffer::new(context, bulk.count())?,
            solid: Buffer::new(context, bulk.count())?,
            heads: Buffer::new(context, BUCKETS.pow(3))?,
            links: Buffer::new(context, 0)?,
            sums: [
                Buffer::new(context, fine.count().max(bulk.count()))?,
                Buffer::new(context, bulk.count())?,
            ],
            shares: pair(queue, bulk.count())?,
            level_set: pair(queue, bulk.count())?,
        };
        surface.sums.iter().try_for_each(|sums| queue.clear(sums))?;
        Ok(surface)
    }

    pub fn build(
        &mut self,
        queue: &Queue,
        kernels: &Kernels,
        particles: &Particles,
        bodies: &Bodies,
    ) -> Result<()> {
        reserve(queue.context(), &mut self.links, particles.snapshot.count)?;
        self.find_bulk(queue, kernels, particles, bodies)?;
        self.add_detail(queue, kernels, particles)?;
        self.find_clearances(queue, kernels)
    }

    /// Leaves the result in `level_set[0]`.
    fn find_bulk(
        &self,
        queue: &Queue,
        kernels: &Kernels,
        &Particles { scene, snapshot, shift, .. }: &Particles,
        bodies: &Bodies,
    ) -> Result<()> {
        let &Self { bulk, ref solid, ref agitation, sums: [ref masses, ref speeds], .. } = self;
        let &Snapshot { count, spacing, ref positions, ref velocities, .. } = snapshot;
        let ([x, y, z, _], nodes, tank) =
            (bulk.nodes.0, bulk.count(), scene.world.tank.size.into());
        let materials = scene.world.materials.iter().enumerate();
        let viscous = materials
            .map(|(bit, it)| u32::from(it.viscosity > VISCOUS || it.can_yield()) << bit)
            .sum();
        let launch = scatter_particles {
            count: count as u32,
            bulk,
            shift,
            spacing,
            nozzle_speed: nozzle_speed(scene),
            viscous,
            positions,
            velocities,
            masses,
            speeds,
        };
        kernels.run(queue, count, launch)?;
        queue.clear(solid)?;
        let launch = measure_solids { bulk, bodies: bodies.arguments(), solid };
        kernels.run(queue, 4 * (x * z) as usize, launch)?;

        let (volume, shares) = ((spacing / bulk.origin.w()).powi(3), &self.shares[0]);
        kernels.run_wide(
            queue,
            nodes,
            resolve_bulk { bulk, tank, volume, masses, speeds, solid, shares },
        )?;
        for (pass, stride) in [1, x, x * y].into_iter().enumerate() {
            let (shares, blurred) = (&self.shares[pass % 2], &self.shares[1 - pass % 2]);
            kernels.run_wide(queue, nodes, blur_bulk { bulk, stride, shares, blurred })?;
        }
        let agitated_speed = agitated_speed(scene);
        let (shares, level_set) = (&self.shares[1], &self.level_set[0]);
        kernels.run_wide(
            queue,
            nodes,
            find_level_set { bulk, agitated_speed, shares, level_set, agitation },
        )?;
        for (pass, (radius, agitated_share)) in SMOOTHING.into_iter().enumerate() {
            let (level_set, smoothed) = (&self.level_set[pass % 2], &self.level_set[1 - pass % 2]);
            let launch = smooth_level_set {
                bulk,
                tank,
                radius,
                agitated_share,
                agitation,
                level_set,
                smoothed,
            };
            kernels.run_wide(queue, nodes, launch)?;
        }
        Ok(())
    }

    fn add_detail(&self, queue: &Queue, kernels: &Kernels, particles: &Particles) -> Result<()> {
        let &Self { bulk, fine, ref heads, ref links, ref voxels, .. } = self;
        let ([sheets, foam], level_set, shift) = (&self.sums, &self.level_set[0], particles.shift);
        let &Snapshot { spacing, ref positions, ref velocities, ref quantities, .. } =
            particles.snapshot;
        let (items, count) = (particles.snapshot.count, particles.snapshot.count as u32);
        queue.clear(heads)?;
        kernels.run(queue, items, link_particles { count, spacing, positions, heads, links })?;
        let launch = scatter_sheets {
            count,
            bulk,
            fine,
            spacing,
            shift,
            nozzle_speed: nozzle_speed(particles.scene),
            positions,
            velocities,
            quantities,
            heads,
            links,
            level_set,
            sheets,
        };
        kernels.run(queue, items, launch)?;
        if let Some(Diffuse { positions, velocities, alive }) = particles.diffuse {
            // Fewer diffuse particles each stand for more foam.
            let area =
                0.42 * particles.scene.world.tank.size.norm_squared() / positions.len() as f64;
            let launch = scatter_foam {
                bulk,
                cover: area as f32 / bulk.origin.w().powi(2),
                shift,
                alive,
                diffuse_positions: positions,
                diffuse_velocities: velocities,
                level_set,
                foam,
            };
            kernels.run(queue, positions.len(), launch)?;
        }
        kernels.run_wide(
            queue,
            fine.count(),
            join_voxels { bulk, fine, level_set, sheets, foam, voxels },
        )?;
        Ok(queue.clear(foam)?)
    }

    /// Leaves the result in `clearances[1]`.
    fn find_clearances(&self, queue: &Queue, kernels: &Kernels) -> Result<()> {
        let (&Self { fine, bricks, ref voxels, .. }, clearances) = (self, &self.clearances[0]);
        kernels.run(queue, clearances.len(), mark_bricks { fine, bricks, voxels, clearances })?;
        Ok((0..3).try_for_each(|axis| {
            let along = Int4(std::array::from_fn(|it| (it == axis).into()));
            let (clearances, spread) = (&self.clearances[axis % 2], &self.clearances[1 - axis % 2]);
            kernels.run(
                queue,
                spread.len(),
                spread_clearances { bricks, along, clearances, spread },
            )
        })?)
    }
}
