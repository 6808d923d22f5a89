//! Diffuse particles: spray, foam and bubbles. They read a snapshot, the volume and the list of
//! visible particles, so they can never change the solver's state.

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::buckets::Neighbours;
use super::buffers::reserve;
use super::layout::{Grid, Tint};
use super::visible::Visible;
use super::volume::Volume;
use crate::compute::{Buffer, Context, DeviceKind, Queue};
use crate::launch::{Float4, Launcher, PrefixSum, arguments, kernels};
use crate::scene::{Scene, Style};
use crate::sim::{Snapshot, TrappedAir};

kernels! {
    DIFFUSE in "picture/prepare/diffuse.cl";
    Outputs advect_diffuse {
        slots: u32, grid: Grid, dt: f32, gravity: Float4, open_sides: u32, period: Float4, alive: [u32],
        flow: [Float4], now: (Now), counts: [u32],
    }
    Outputs count_emissions {
        count: u32, slots: u32, grid: Grid, max_rate: f32, air_weight: f32, frame: u32,
        alive: [u32], visible: [u32], fluid: (Fluid), tints: [Tint], neighbours: (Neighbours),
        counts: [u32],
    }
    Outputs count_bubbles {
        count: u32, first: u32, slots: u32, rate: f32, frame: u32, alive: [u32], lots: [Float4],
        counts: [u32],
    }
    Outputs emit_bubbles {
        count: u32, first: u32, slots: u32, grid: Grid, frame: u32, offsets: [u32], lots: [Float4], flow: [Float4],
        next: (Next),
    }
    Outputs compact_diffuse {
        slots: u32, counted: u32, offsets: [u32], now: (Now), next: (Next), alive: [u32],
    }
    Outputs emit_diffuse {
        count: u32, slots: u32, spacing: f32, dt: f32, frame: u32, visible: [u32], offsets: [u32],
        fluid: (Fluid), next: (Next),
    }
}

arguments! {
    Fluid { positions: [[f32; 4]], velocities: [[f32; 4]], quantities: [[f32; 4]] }
    Now { diffuse_positions: [Float4], diffuse_velocities: [Float4] }
    Next { next_positions: [Float4], next_velocities: [Float4] }
}

/// What a crest or a splash emits in a second, as a multiple of its even share of the slots.
const EMISSION_RATE: f64 = 4.5;

/// Trapping this share of the liquid's volume in air would fill every slot.
const FULLY_AERATED: f64 = 0.02;
/// Where the solver finds the trapped air, this share of what collisions suggest is added,
/// for air that is finer than its cells.
const UNRESOLVED_AIR: f32 = 0.5;

/// How many diffuse particles a GPU has room for, and a CPU.
const MOST_SLOTS: usize = 400_000;
const MOST_CPU_SLOTS: usize = 30_000;

/// The diffuse particles as plain data, for resuming an export.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Whitewater {
    slots: usize,
    /// A position and a velocity for each.
    particles: Vec<[[f32; 4]; 2]>,
    time: f64,
    frame: u32,
}

struct Slots {
    positions: Buffer<Float4>,
    velocities: Buffer<Float4>,
}

impl Slots {
    fn new(context: &Context, len: usize) -> Result<Self> {
        Ok(Self { positions: Buffer::new(context, len)?, velocities: Buffer::new(context, len)? })
    }
}

/// The diffuse particles of one picture.
pub struct Diffuse {
    pub positions: Buffer<Float4>,
    pub velocities: Buffer<Float4>,
    pub alive: Buffer<u32>,
}

pub struct DiffuseParticles {
    now: Slots,
    next: Slots,
    /// How many slots are in use. Only the device knows.
    alive: Buffer<u32>,
    counts: Buffer<u32>,
    prefix_sum: PrefixSum,
    time: f64,
    frame: u32,
}

impl DiffuseParticles {
    pub fn are_wanted(scene: &Scene) -> bool {
        scene.presentation.look.style == Style::Surface && scene.presentation.look.foam > 0.0
    }

    /// Starts with no particles, and with slots for a scene that can hold `particles`.
    pub fn new(queue: &Queue, particles: usize, time: f64) -> Result<Self> {
        let is_cpu = queue.context().device().kind() == DeviceKind::Cpu;
        let slots = (4 * particles).clamp(1000, if is_cpu { MOST_CPU_SLOTS } else { MOST_SLOTS });
        Self::load(queue, &Whitewater { slots, particles: Vec::new(), time, frame: 0 })
    }

    pub fn load(queue: &Queue, saved: &Whitewater) -> Result<Self> {
        let &Whitewater { slots, ref particles, time, frame } = saved;
        // The data may come from a file, and the kernels don't check it.
        ensure!(
            (particles.len().max(1)..=MOST_SLOTS).contains(&slots)
                && particles.as_flattened().as_flattened().iter().all(|it| it.is_finite()),
            "the saved whitewater is damaged"
        );
        let (context, now) = (queue.context(), Slots::new(queue.context(), slots)?);
        for (part, buffer) in [&now.positions, &now.velocities].into_iter().enumerate() {
            queue.write(buffer, 0, &Vec::from_iter(particles.iter().map(|it| Float4(it[part]))))?;
        }
        Ok(Self {
            now,
            next: Slots::new(context, slots)?,
            alive: queue.upload(&[particles.len() as u32])?,
            counts: Buffer::new(context, 0)?,
            prefix_sum: PrefixSum::default(),
            time,
            frame,
        })
    }

    pub fn save(&self, queue: &Queue) -> Result<Whitewater> {
        let (Slots { positions, velocities }, alive) =
            (&self.now, queue.read(&self.alive, 0, 1)?[0]);
        let pairs = (queue.read(positions, 0, alive as usize)?.into_iter()).zip(queue.read(
            velocities,
            0,
            alive as usize,
        )?);
        let particles = pairs.map(|(position, velocity)| [position.0, velocity.0]).collect();
        Ok(Whitewater { slots: positions.len(), particles, time: self.time, frame: self.frame })
    }

    /// A copy for a picture, since the particles move on while that is being drawn.
    pub fn copy(&self, queue: &Queue, old: Option<Diffuse>) -> Result<Diffuse> {
        let slots = self.now.positions.len();
        let copy = match old.filter(|old| old.positions.len() == slots) {
            Some(old) => old,
            None => {
                let Slots { positions, velocities } = Slots::new(queue.context(), slots)?;
                Diffuse { positions, velocities, alive: Buffer::new(queue.context(), 1)? }
            }
        };
        queue.copy(&self.now.positions, &copy.positions, slots)?;
        queue.copy(&self.now.velocities, &copy.velocities, slots)?;
        queue.copy(&self.alive, &copy.alive, 1)?;
        Ok(copy)
    }

    /// Moves them on to the snapshot's time, and lets the visible particles emit new ones.
    pub fn advance(
        &mut self,
        launcher: &Launcher,
        scene: &Scene,
        snapshot: &Snapshot,
        &Volume { grid, ref flow, ref buckets, .. }: &Volume,
        tints: &Buffer<Tint>,
        splats: &Visible,
    ) -> Result<()> {
        let elapsed = snapshot.time - std::mem::replace(&mut self.time, snapshot.time);
        if elapsed <= 0.0 {
            return Ok(());
        }
        self.frame = self.frame.wrapping_add(1);
        let (slot_count, dt, frame) =
            (self.now.positions.len(), elapsed.min(0.1) as f32, self.frame);
        let (trapped, first_lot) = (snapshot.trapped_air.as_ref(), slot_count + splats.count);
        let counted = first_lot + trapped.map_or(0, |air| air.lots.len());
        reserve(launcher.queue.context(), &mut self.counts, PrefixSum::padded(counted + 1))?;

        let &Snapshot { ref positions, ref velocities, ref quantities, spacing, .. } = snapshot;
        let fluid = Fluid { positions, velocities, quantities };
        let now = Now {
            diffuse_positions: &self.now.positions,
            diffuse_velocities: &self.now.velocities,
        };
        let next =
            Next { next_positions: &self.next.positions, next_velocities: &self.next.velocities };
        let (slots, count) = (slot_count as u32, splats.count as u32);
        let (alive, counts, visible) = (&self.alive, &self.counts, &splats.indices);

        let (gravity, open_sides) = (snapshot.gravity.into(), scene.world.tank.open_sides());
        let period = scene.world.tank.periods().0.into();
        let launch = advect_diffuse {
            slots,
            grid,
            dt,
            gravity,
            open_sides,
            period,
            alive,
            flow,
            now,
            counts,
        };
        launcher.run(slot_count, launch)?;

        let share = slot_count as f64 / (snapshot.count.max(1) as f64).powf(2.0 / 3.0);
        let launch = count_emissions {
            count,
            slots,
            grid,
            max_rate: (EMISSION_RATE * scene.presentation.look.foam * share) as f32 * dt,
            air_weight: if trapped.is_some() { UNRESOLVED_AIR } else { 1.0 },
            frame,
            alive,
            visible,
            fluid,
            tints,
            neighbours: buckets.arguments(),
            counts,
        };
        launcher.run(splats.count + 1, launch)?;

        let first = first_lot as u32;
        if let Some(TrappedAir { lots, seconds }) = trapped {
            let share = slot_count as f64 / (FULLY_AERATED * snapshot.count.max(1) as f64);
            let (count, rate) =
                (lots.len() as u32, (scene.presentation.look.foam * share / seconds) as f32 * dt);
            let launch = count_bubbles { count, first, slots, rate, frame, alive, lots, counts };
            launcher.run(lots.len() + 1, launch)?;
        }

        self.prefix_sum.run(launcher, counted + 1, counts, counts)?;
        let (offsets, counted) = (counts, counted as u32);
        launcher.run(slot_count, compact_diffuse { slots, counted, offsets, now, next, alive })?;
        let launch =
            emit_diffuse { count, slots, spacing, dt, frame, visible, offsets, fluid, next };
        launcher.run(splats.count, launch)?;
        if let Some(TrappedAir { lots, .. }) = trapped {
            let count = lots.len() as u32;
            let launch =
                emit_bubbles { count, first, slots, grid, frame, offsets, lots, flow, next };
            launcher.run(lots.len(), launch)?;
        }
        std::mem::swap(&mut self.now, &mut self.next);
        Ok(())
    }
}

#[cfg(test)]
impl Whitewater {
    /// Each particle is a position with its size, and a velocity with its seconds left.
    pub fn of(particles: Vec<[[f32; 4]; 2]>) -> Self {
        Self { slots: 1000, particles, time: 0.0, frame: 0 }
    }
}
