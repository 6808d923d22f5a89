//! Changing the scene or the code of a running simulation, and keeping its water.

use std::collections::BTreeSet;

use anyhow::Result;

use super::buffers::Buffers;
use super::programs::{Code, Kernels, Recipe};
use super::setup::{self, Setup};
use super::simulation::{Simulation, capacity_for, room_for};
use super::solids::SolidState;
use super::state::{Progress, State};
use crate::compute::Context;
use crate::scene::{Scene, Vec3};

/// The compression that is let pass at first when a solid is put down in the water.
const BURIAL_ALLOWANCE: f64 = 0.02;

/// A new scene and code for a simulation. Its kernels can be built on any thread.
pub struct Change {
    context: Context,
    scene: Scene,
    code: Code,
    /// What to build, unless the running kernels will do.
    recipe: Result<Option<Recipe>>,
    built: Option<Kernels>,
}

impl Change {
    pub fn needs_build(&self) -> bool {
        !matches!(self.recipe, Ok(None))
    }

    pub fn build(&mut self) -> Result<()> {
        if let Some(recipe) = std::mem::replace(&mut self.recipe, Ok(None))? {
            self.built = Some(Kernels::build(&self.context, recipe)?);
        }
        Ok(())
    }
}

impl Simulation {
    /// The spacing and the fluids of `scene` are ignored: they only matter at the start.
    pub fn prepare(&self, scene: &Scene, code: &Code) -> Change {
        let recipe = self
            .recipe_for(scene, code)
            .map(|recipe| (recipe != self.kernels.recipe).then_some(recipe));
        Change {
            context: self.queue.context().clone(),
            scene: scene.clone(),
            code: code.clone(),
            recipe,
            built: None,
        }
    }

    /// Builds first, if that wasn't done. After an error the simulation is as it was.
    pub fn apply(&mut self, change: Change) -> Result<()> {
        let Change { context, scene, code, built, .. } = change;
        // Another change may have been applied since this one was prepared.
        let recipe = self.recipe_for(&scene, &code)?;
        let kernels = match built.filter(|kernels| kernels.recipe == recipe) {
            None if recipe != self.kernels.recipe => Some(Kernels::build(&context, recipe)?),
            ready => ready,
        };

        let (in_use, tuning) = (self.in_use_for(&scene), self.buffers.room.tuning);
        let capacity =
            capacity_for(&scene, self.spacing(), self.progress.first_count).max(self.count as f64);
        // Room is kept while it is enough, so that a slider doesn't reallocate at every move.
        let capacity = capacity.max(self.capacity() as f64);
        let room = room_for(
            context.device(),
            &scene,
            self.spacing(),
            capacity,
            tuning,
            setup::features(&scene, &in_use),
        )?;
        let setup = Setup::new(&self.queue, &scene, self.spacing(), in_use)?;

        let materials = self.material_map(&scene);
        let is_renumbered = self.setup.in_use.iter().any(|&index| materials[index] != index);
        let is_rebuilt =
            is_renumbered || room != self.buffers.room || scene.tank.size != self.scene().tank.size;
        let state = is_rebuilt.then(|| self.save()).transpose()?;
        let buffers =
            (room != self.buffers.room).then(|| Buffers::new(&self.queue, room)).transpose()?;

        let old = std::mem::replace(&mut self.setup, setup).scene;
        if let Some(kernels) = kernels {
            self.kernels = kernels;
        }
        if let Some(buffers) = buffers {
            self.buffers = buffers;
        }
        self.has_user_force = code.force.is_some();
        self.progress.carry_over(&old, &scene, self.stats.last_compression);
        if old.solids.len() != scene.solids.len() {
            self.queue.clear(&self.buffers.impulses)?;
        }
        if let Some(mark) = &mut self.mark {
            mark.progress.carry_over(&old, &scene, self.stats.last_compression);
        }

        let Some(mut state) = state else {
            self.old_solids = self.progress.solids.clone();
            return self.setup.solids.upload(
                &self.queue,
                self.setup.units,
                &self.old_solids,
                &self.old_solids,
            );
        };
        state
            .particles
            .iter_mut()
            .for_each(|particle| particle.material = materials[particle.material as usize] as u32);
        state.squeeze(old.tank.size, scene.tank.size);
        state.impulses = vec![Default::default(); scene.solids.len()];
        state.progress = self.progress.clone();
        self.load(&state)?;
        if self.mark.take().is_some() { self.mark() } else { Ok(()) }
    }

    fn recipe_for(&self, scene: &Scene, code: &Code) -> Result<Recipe> {
        Recipe::new(self.buffers.room.tuning, setup::features(scene, &self.in_use_for(scene)), code)
    }

    fn in_use_for(&self, scene: &Scene) -> BTreeSet<usize> {
        let materials = self.material_map(scene);
        setup::materials_in_use(scene, self.setup.in_use.iter().map(|&index| materials[index]))
    }

    /// The index in `scene` of each present material: that of its name, or else the nearest.
    fn material_map(&self, scene: &Scene) -> Vec<usize> {
        let named = |name: &str| scene.materials.iter().position(|material| material.name == name);
        (self.scene().materials.iter().enumerate())
            .map(|(index, material)| {
                named(&material.name).unwrap_or(index.min(scene.materials.len().saturating_sub(1)))
            })
            .collect()
    }
}

impl Progress {
    /// A solid that the edit left in its place keeps its motion. One that was moved starts afresh.
    fn carry_over(&mut self, old: &Scene, new: &Scene, compression: f64) {
        let mut unclaimed: Vec<_> =
            old.solids.iter().zip(std::mem::take(&mut self.solids)).collect();
        for solid in &new.solids {
            let same = unclaimed.iter().position(|(was, _)| {
                was.shape.pose == solid.shape.pose
                    && was.density.is_some() == solid.density.is_some()
                    && was.axle == solid.axle
            });
            if same.is_none_or(|index| unclaimed[index].0.shape != solid.shape) {
                self.allowance = self.allowance.max(BURIAL_ALLOWANCE);
            }
            let mut state =
                same.map_or_else(|| SolidState::first(solid), |index| unclaimed.remove(index).1);
            state.obey(solid);
            self.solids.push(state);
        }
        self.nozzle_travel.resize(new.emitters.len(), 0.0);
        if new.solver.method != old.solver.method || new.solver.tolerance < old.solver.tolerance {
            self.allowance = self.allowance.max(compression);
        }
    }
}

impl State {
    /// Moves the fluid in with the sides of a tank that shrank, and up by as much, to keep its
    /// volume. What then has no room under the lid is lost.
    fn squeeze(&mut self, old: Vec3, new: Vec3) {
        let limit = (new / self.spacing).cast::<f32>();
        let scale = |axis: usize| {
            let is_in_the_way =
                self.particles.iter().any(|particle| particle.position[axis] > limit[axis] - 0.25);
            if is_in_the_way { (new[axis] / old[axis]).min(1.0) as f32 } else { 1.0 }
        };
        let (x, z) = (scale(0), scale(2));
        self.particles.retain_mut(|particle| {
            let [px, py, pz] = particle.position;
            particle.position = [px * x, py / (x * z), pz * z];
            particle.position[1] <= limit.y
        });
    }
}
