//! Spray, foam and bubbles. They are made from snapshots, so they can never change the solver's state.

use std::sync::Arc;

use anyhow::Result;

use super::grid::Grid;
use super::kernels::{Kernels, empty, launch, reserve};
use super::scan::Scan;
use crate::compute::{Buffer, DeviceKind, Queue, Value};
use crate::scene::{Scene, Style};
use crate::sim::Snapshot;

/// What a crest or a splash sheds in a second, as a multiple of its even share of the slots.
const FERTILITY: f64 = 4.5;

struct Motes {
    places: Arc<Buffer<[f32; 4]>>,
    motions: Buffer<[f32; 4]>,
}

pub struct Foam {
    now: Motes,
    next: Motes,
    /// How many slots are in use. Only the device knows.
    pub alive: Arc<Buffer<u32>>,
    tally: Arc<Buffer<u32>>,
    scan: Scan,
    time: f64,
    frame: u32,
}

impl Foam {
    pub fn is_wanted(scene: &Scene) -> bool {
        scene.look.style == Style::Surface && scene.look.foam > 0.0
    }

    /// Foam for a scene that can hold `particles`.
    pub fn new(queue: &Queue, particles: usize, time: f64) -> Result<Self> {
        let context = queue.context();
        let most = if context.device().kind() == DeviceKind::Cpu { 30_000 } else { 400_000 };
        let slots = (4 * particles).clamp(1000, most);
        let motes = || -> Result<_> {
            Ok(Motes {
                places: Arc::new(Buffer::new(context, slots)?),
                motions: Buffer::new(context, slots)?,
            })
        };
        let (alive, tally) = (Arc::new(queue.upload(&[0])?), empty(context)?);
        Ok(Self {
            now: motes()?,
            next: motes()?,
            alive,
            tally,
            scan: Scan::default(),
            time,
            frame: 0,
        })
    }

    pub fn places(&self) -> &Arc<Buffer<[f32; 4]>> {
        &self.now.places
    }

    /// Moves the motes on to the snapshot's time, and lets the `visible` particles shed new ones.
    pub fn advance(
        &mut self,
        queue: &Queue,
        kernels: &Kernels,
        scene: &Scene,
        snapshot: &Snapshot,
        grid: &Grid,
        (visible, count): (&Buffer<u32>, usize),
    ) -> Result<()> {
        let elapsed = snapshot.time - std::mem::replace(&mut self.time, snapshot.time);
        if elapsed <= 0.0 {
            return Ok(());
        }
        let dt = elapsed.min(0.1) as f32;
        self.frame = self.frame.wrapping_add(1);
        let slot_count = self.now.places.len();
        let tallied = slot_count + count;
        reserve(queue.context(), &mut self.tally, tallied + 1)?;

        let Self { now, next, alive, tally, frame, scan, .. } = self;
        let Grid { layout, flow, heads, links, tints, .. } = grid;
        let Snapshot {
            positions: places, velocities: motions, quantities: studies, spacing, ..
        } = snapshot;
        let (slots, sources, alive, tally) =
            (&(slot_count as u32), &(count as u32), &**alive, &**tally);
        let gravity = Value::<[f32; 4]>(snapshot.gravity.push(0.0).cast::<f32>().into());
        let share = slot_count as f64 / (snapshot.count.max(1) as f64).powf(2.0 / 3.0);
        let births = (FERTILITY * scene.look.foam * share) as f32 * dt;

        launch(
            queue,
            &kernels.move_motes,
            slot_count,
            &[
                slots,
                layout,
                &dt,
                &gravity,
                &scene.tank.open_sides(),
                alive,
                flow,
                &*now.places,
                &now.motions,
                tally,
            ],
        )?;
        launch(
            queue,
            &kernels.count_births,
            count + 1,
            &[
                sources, slots, layout, &births, frame, alive, visible, places, motions, studies,
                tints, heads, &**links, tally,
            ],
        )?;
        scan.run(queue, kernels, tally, tallied + 1)?;
        launch(
            queue,
            &kernels.keep_survivors,
            slot_count,
            &[
                slots,
                &(tallied as u32),
                tally,
                &*now.places,
                &now.motions,
                &*next.places,
                &next.motions,
                alive,
            ],
        )?;
        launch(
            queue,
            &kernels.bear_motes,
            count,
            &[
                sources,
                slots,
                spacing,
                &dt,
                frame,
                visible,
                tally,
                places,
                motions,
                studies,
                &*next.places,
                &next.motions,
            ],
        )?;
        std::mem::swap(now, next);
        Ok(())
    }
}
