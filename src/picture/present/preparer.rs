//! The order in which a picture's parts are made from a snapshot.

use std::sync::{Arc, Mutex};

use anyhow::{Context as _, Result};

use super::contents::Contents;
use super::diffuse::{DiffuseParticles, Whitewater};
use super::fitting::Fitting;
use super::picture::Picture;
use super::program::PictureKernels;
use super::trace::TracerProgram;
use super::volume::VolumeFiller;
use crate::compute::{Context, Queue};
use crate::launch::{Kernels, Launcher};
use crate::picture::render::{Frame, Poses};
use crate::scene::Scene;
use crate::sim::Snapshot;

pub struct Preparer {
    launcher: Launcher,
    handover_kernels: Arc<Mutex<Kernels>>,
    tracer: Arc<TracerProgram>,
    /// One is free when no picture holds it.
    pool: Vec<Arc<Contents>>,
    filler: VolumeFiller,
    fitting: Fitting,
    diffuse: Option<DiffuseParticles>,
    last_poses: Option<Poses>,
}

impl Preparer {
    pub fn new(context: &Context, kernels: PictureKernels) -> Result<Self> {
        let queue = Queue::new(context)?;
        Ok(Self {
            launcher: Launcher { queue, kernels: kernels.preparing },
            handover_kernels: kernels.handover,
            tracer: kernels.tracer,
            pool: Vec::new(),
            filler: VolumeFiller::new(context)?,
            fitting: Fitting::default(),
            diffuse: None,
            last_poses: None,
        })
    }

    #[cfg(test)]
    pub fn context(&self) -> &Context {
        self.launcher.queue.context()
    }

    pub fn set_kernels(&mut self, kernels: PictureKernels) {
        (self.launcher.kernels, self.handover_kernels) = (kernels.preparing, kernels.handover);
        self.tracer = kernels.tracer;
    }

    /// For when time has jumped: the foam goes, and what was wet is dry.
    pub fn forget_the_past(&mut self) {
        (self.diffuse, self.last_poses) = (None, None);
        self.filler.dry();
    }

    pub fn whitewater(&self) -> Result<Option<Whitewater>> {
        self.diffuse.as_ref().map(|it| it.save(&self.launcher.queue)).transpose()
    }

    pub fn set_whitewater(&mut self, saved: Option<&Whitewater>) -> Result<()> {
        self.diffuse =
            saved.map(|it| DiffuseParticles::load(&self.launcher.queue, it)).transpose()?;
        Ok(())
    }

    /// `capacity` is the most particles that the simulation can hold. `take` fills in the snapshot.
    pub fn prepare(
        &mut self,
        scene: &Arc<Scene>,
        capacity: usize,
        take: impl FnOnce(&mut Snapshot) -> Result<()>,
    ) -> Result<Picture> {
        let (launcher, queue) = (&self.launcher, &self.launcher.queue);
        let mut contents = match self.pool.iter().position(|it| Arc::strong_count(it) == 1) {
            Some(free) => self.pool.swap_remove(free),
            None => Arc::new(Contents::new(queue.context())?),
        };
        let Contents { snapshot, volume, visible, diffuse } =
            Arc::get_mut(&mut contents).context("a picture is still in use")?;
        take(snapshot)?;
        self.filler.fill(launcher, scene, snapshot, volume)?;
        visible.find(launcher, scene, snapshot, volume)?;

        let (old, old_copy) = (self.diffuse.take(), diffuse.take());
        if DiffuseParticles::are_wanted(scene) {
            let mut particles =
                old.map_or_else(|| DiffuseParticles::new(queue, capacity, snapshot.time), Ok)?;
            particles.advance(launcher, scene, snapshot, volume, &self.filler.tints, visible)?;
            *diffuse = Some(particles.copy(queue, old_copy)?);
            self.diffuse = Some(particles);
        }
        let (arrow_speed, color_range) = self.fitting.ranges(launcher, scene, snapshot)?;
        // The GL thread reads it all on another queue.
        queue.finish()?;

        let poses =
            Poses { time: snapshot.time, tank: snapshot.tank, solids: snapshot.solids.clone() };
        let [x, y, z, _] = volume.grid.cells.0.map(|count| count as u32);
        let frame = Frame {
            scene: scene.clone(),
            time: snapshot.time,
            spacing: snapshot.spacing.into(),
            tank: snapshot.tank,
            solids: snapshot.solids.clone(),
            before: self.last_poses.replace(poses),
            color_range,
            arrow_speed,
            cells: [x, y, z],
            splats: visible.count,
            diffuse_slots: diffuse.as_ref().map_or(0, |it| it.positions.len()),
            has_pockets: snapshot.has_pockets,
        };
        self.pool.push(contents.clone());
        let (tracer, kernels) = (self.tracer.clone(), self.handover_kernels.clone());
        Ok(Picture { frame, contents, tracer, kernels })
    }
}
