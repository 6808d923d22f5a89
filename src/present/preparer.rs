//! The order in which a picture's parts are made from a snapshot.

use std::sync::{Arc, Mutex};

use anyhow::Result;

use super::buffers::empty;
use super::diffuse::DiffuseParticles;
use super::handover::Picture;
use super::program::PictureKernels;
use super::splats::Splats;
use super::volume::Volume;
use crate::compute::{Buffer, Context, Queue};
use crate::launch::{Float4, Kernels, Launcher};
use crate::render::Frame;
use crate::scene::Scene;
use crate::sim::Snapshot;

pub struct Preparer {
    launcher: Launcher,
    handover_kernels: Arc<Mutex<Kernels>>,
    volume: Option<Volume>,
    splats: Splats,
    diffuse: Option<DiffuseParticles>,
    /// Stand in for the diffuse particles' positions and count, and are never read.
    no_diffuse: (Arc<Buffer<Float4>>, Arc<Buffer<u32>>),
}

impl Preparer {
    pub fn new(context: &Context, kernels: PictureKernels) -> Result<Self> {
        let queue = Queue::new(context)?;
        Ok(Self {
            launcher: Launcher { queue, kernels: kernels.preparing },
            handover_kernels: kernels.handover,
            volume: None,
            splats: Splats::new(context)?,
            diffuse: None,
            no_diffuse: (empty(context)?, empty(context)?),
        })
    }

    pub fn set_kernels(&mut self, kernels: PictureKernels) {
        (self.launcher.kernels, self.handover_kernels) = (kernels.preparing, kernels.handover);
    }

    /// For when time has jumped.
    pub fn clear_diffuse(&mut self) {
        self.diffuse = None;
    }

    /// `capacity` is the most particles that the simulation can hold.
    pub fn prepare(
        &mut self,
        scene: &Arc<Scene>,
        snapshot: &Snapshot,
        capacity: usize,
    ) -> Result<Picture> {
        let (launcher, queue) = (&self.launcher, &self.launcher.queue);
        let wants_diffuse = DiffuseParticles::are_wanted(scene);
        let volume = Volume::fit(self.volume.take(), queue, scene, snapshot)?;
        let volume = self.volume.insert(volume);
        volume.fill(launcher, scene, snapshot, wants_diffuse)?;
        self.splats.find_visible(launcher, scene, snapshot, volume)?;
        self.splats.shape(launcher, scene, snapshot, volume)?;

        let old = self.diffuse.take();
        if wants_diffuse {
            let mut diffuse =
                old.map_or_else(|| DiffuseParticles::new(queue, capacity, snapshot.time), Ok)?;
            diffuse.advance(launcher, scene, snapshot, volume, &self.splats)?;
            self.diffuse = Some(diffuse);
        }
        queue.finish()?;

        let (diffuse, diffuse_count) = match &self.diffuse {
            Some(diffuse) => (diffuse.positions().clone(), diffuse.alive.clone()),
            None => self.no_diffuse.clone(),
        };
        let [x, y, z, _] = volume.grid.cells.0.map(|count| count as u32);
        let frame = Frame {
            scene: scene.clone(),
            spacing: snapshot.spacing.into(),
            tank: snapshot.tank,
            solids: snapshot.solids.clone(),
            cells: [x, y, z],
            splats: self.splats.count,
            diffuse_slots: diffuse.len(),
        };
        Ok(Picture {
            frame,
            kernels: self.handover_kernels.clone(),
            splats: self.splats.shapes.clone(),
            texels: volume.texels.clone(),
            diffuse,
            diffuse_count,
        })
    }
}
