//! The solver thread's half of a frame: it turns a snapshot into a [`Picture`] for the GL thread.

use std::sync::{Arc, Mutex};

use anyhow::{Context as _, Result};

use super::prepare::{
    Contents, DiffuseParticles, RangeFitter, VolumeFiller, Whitewater, has_coats, map_tiles,
    measure_edges,
};
use super::program::PictureKernels;
use super::traced::TracerProgram;
use super::world::{Frame, Poses};
use crate::compute::{Context, Queue};
use crate::launch::{Int4, Kernels, Launcher};
use crate::scene::{Scene, Style};
use crate::sim::{Simulation, Snapshot};

/// A frame, its data on the device, and the kernels that draw it. The preparer reuses the data's
/// buffers once this is dropped, so no kernel may still be reading them then.
pub struct Picture {
    pub frame: Frame,
    pub(super) contents: Arc<Contents>,
    pub(super) tracer: Arc<TracerProgram>,
    pub(super) kernels: Arc<Mutex<Kernels>>,
}

pub struct Preparer {
    launcher: Launcher,
    handover_kernels: Arc<Mutex<Kernels>>,
    tracers: [Arc<TracerProgram>; 2],
    /// Contents that no picture holds are reused.
    pool: Vec<Arc<Contents>>,
    filler: VolumeFiller,
    ranges: RangeFitter,
    diffuse: Option<DiffuseParticles>,
    last_poses: Option<Poses>,
}

impl Preparer {
    pub fn new(context: &Context, kernels: PictureKernels) -> Result<Self> {
        let queue = Queue::new(context)?;
        Ok(Self {
            launcher: Launcher { queue, kernels: kernels.preparing },
            handover_kernels: kernels.handover,
            tracers: kernels.tracers,
            pool: Vec::new(),
            filler: VolumeFiller::new(context)?,
            ranges: RangeFitter::default(),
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
        self.tracers = kernels.tracers;
    }

    /// Drops the foam, the wetness and the last poses, for when time has jumped.
    pub fn reset(&mut self) {
        (self.diffuse, self.last_poses) = (None, None);
        self.filler.reset();
    }

    pub fn whitewater(&self) -> Result<Option<Whitewater>> {
        self.diffuse.as_ref().map(|it| it.save(&self.launcher.queue)).transpose()
    }

    pub fn set_whitewater(&mut self, saved: Option<&Whitewater>) -> Result<()> {
        self.diffuse =
            saved.map(|it| DiffuseParticles::load(&self.launcher.queue, it)).transpose()?;
        Ok(())
    }

    /// The picture of a time within a simulation's last step. `scene` is the one to show, with its
    /// tracks applied for that time.
    pub fn picture_of(
        &mut self,
        simulation: &mut Simulation,
        scene: Scene,
        time: f64,
    ) -> Result<Picture> {
        let (scene, capacity) = (Arc::new(scene), simulation.capacity());
        let mut picture =
            self.prepare(&scene, capacity, |into| Ok(simulation.snapshot(time, into)?))?;
        if let Some(map) = map_tiles(simulation, scene.presentation.look.style)? {
            picture.frame.color_range = self.ranges.fit_map(&scene, &map);
            picture.frame.map = Some(map.into());
        }
        Ok(picture)
    }

    /// `capacity` is the most particles that the simulation can hold. `take` fills in the snapshot.
    pub(super) fn prepare(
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
        snapshot.wants_vorticity = scene.presentation.look.style == Style::Vorticity;
        take(snapshot)?;
        self.filler.fill(launcher, scene, snapshot, volume)?;
        visible.find(launcher, scene, snapshot, volume)?;

        let (old, old_copy) = (self.diffuse.take(), diffuse.take());
        if DiffuseParticles::are_wanted(scene) {
            let mut particles =
                old.map_or_else(|| DiffuseParticles::new(queue, capacity, snapshot.time), Ok)?;
            particles.advance(
                launcher,
                scene,
                snapshot,
                volume,
                &self.filler.mixer.tints,
                visible,
            )?;
            *diffuse = Some(particles.copy(queue, old_copy)?);
            self.diffuse = Some(particles);
        }
        let (arrow_speed, color_range) = self.ranges.fit(launcher, scene, snapshot)?;
        let edges = measure_edges(launcher, scene, snapshot, volume)?.map(Arc::new);
        // The GL thread reads the contents on another queue, so they must be complete.
        queue.finish()?;

        let poses = Poses {
            time: snapshot.time,
            tank: snapshot.tank,
            solids: snapshot.solids.clone(),
            camera: scene.presentation.camera,
        };
        let sides = |Int4([x, y, z, _])| [x, y, z].map(|count| count as u32);
        let frame = Frame {
            scene: scene.clone(),
            time: snapshot.time,
            spacing: snapshot.spacing.into(),
            tank: snapshot.tank,
            solids: snapshot.solids.clone(),
            before: self
                .last_poses
                .replace(poses)
                .map(|it| it.beside(&snapshot.solids, &scene.world.tank)),
            color_range,
            arrow_speed,
            cells: sides(volume.grid.cells),
            optics_cells: volume.mixture.cells.map(sides),
            has_coats: has_coats(scene, snapshot),
            edges,
            splats: if scene.presentation.look.style.is_map() { 0 } else { visible.count },
            diffuse_slots: diffuse.as_ref().map_or(0, |it| it.positions.len()),
            has_pockets: snapshot.has_pockets,
            map: None,
        };
        self.pool.push(contents.clone());
        let (tracer, kernels) =
            (self.tracers[usize::from(frame.is_plain())].clone(), self.handover_kernels.clone());
        Ok(Picture { frame, contents, tracer, kernels })
    }
}
