//! Changing the scene or the code of a running simulation.

use std::collections::BTreeSet;

use super::configuration::Code;
use super::environment::Environment;
use super::error::{Error, Result};
use super::mark::Mark;
use super::memory_check::MemoryCheck;
use super::plan::Plan;
use super::sections::Sections;
use super::sources::capacity_for;
use super::squeeze::squeeze;
use super::staging::stage;
use super::state::{Progress, State};
use super::stepper::{Stepper, allocate};
use super::{materials, methods, warnings};
use crate::compute::Context;
use crate::launch::{Kernels, Recipe};
use crate::scene::Scene;

/// The compression that is allowed at first when a solid is put down in the water.
const BURIAL_ALLOWANCE: f64 = 0.02;

/// A change that is yet to be applied. Its kernels can be built on any thread.
pub struct Change {
    context: Context,
    scene: Scene,
    pub(super) code: Code,
    /// What to build, unless the running kernels will do.
    recipe: Result<Option<Recipe>>,
    built: Option<Kernels>,
}

/// What a change means to the simulation as it is at some moment.
struct Consequences {
    /// The new index of each present material.
    material_indices: Vec<usize>,
    materials_in_use: BTreeSet<usize>,
    plan: Plan,
}

impl Change {
    pub(super) fn new(running: &Stepper, scene: &Scene, code: &Code) -> Self {
        let (context, scene, code) =
            (running.launcher.queue.context().clone(), scene.clone(), code.clone());
        let mut change = Self { context, scene, code, recipe: Ok(None), built: None };
        change.recipe = change.recipe_for(running);
        change
    }

    pub fn needs_build(&self) -> bool {
        !matches!(self.recipe, Ok(None))
    }

    pub fn build(&mut self) -> Result<()> {
        if let Some(recipe) = std::mem::replace(&mut self.recipe, Ok(None))? {
            self.built = Some(Kernels::build(&self.context, recipe)?);
        }
        Ok(())
    }

    /// Builds first, if that wasn't done. All that can be refused comes before anything is replaced, so
    /// that after an error the simulation is as it was.
    pub(super) fn apply(mut self, running: &mut Stepper, mark: &mut Mark) -> Result<()> {
        let Consequences { material_indices, materials_in_use, plan } = self.consequences(running);
        plan.check_support(&self.scene)?;
        check_periods([&running.environment.written, &self.scene])?;
        let kernels = self.take_kernels(running)?;
        let (queue, old) = (&running.launcher.queue, &running.environment);
        let (scene, spacing, compression) =
            (&self.scene, running.spacing(), running.stats.last_compression);

        // Memory is kept while it is enough, so that a slider doesn't reallocate at every move.
        let first_count = old.sources.saved.first_count;
        let capacity =
            capacity_for(scene, spacing, first_count).max(running.particles.capacity as f64);
        let memory =
            MemoryCheck { device: queue.context().device(), plan, first_count: Some(first_count) };
        let dimensions = memory.dimensions(scene, spacing, capacity)?;

        // The particles go by way of the host if their buffers, their tank or their materials change.
        let (is_reallocated, old_size) =
            (dimensions != running.dimensions, old.scene.world.tank.size);
        let is_resized = scene.world.tank.size != old_size;
        let is_renumbered =
            old.materials.in_use.iter().any(|&index| material_indices[index] != index);
        let is_reloaded = is_reallocated || is_resized || is_renumbered;
        let mut particles = is_reloaded.then(|| running.particles.save(queue)).transpose()?;
        if let Some(particles) = particles.as_mut().filter(|_| is_resized) {
            squeeze(particles, spacing, old_size, scene)?;
        }
        let allocated = is_reallocated.then(|| allocate(queue, plan, dimensions)).transpose()?;

        let mut progress = running.progress()?;
        carry_over(&mut progress, [&old.written, scene], compression);
        let mut environment =
            Environment::new(queue, scene, &progress, old.units, plan.features, materials_in_use)?;
        (environment.hand, environment.solids.held) = (old.hand, old.solids.held);
        environment.load(queue, &progress)?;

        let old = std::mem::replace(&mut running.environment, environment).written;
        warnings::log(scene, Some(&old), spacing);
        running.plan = plan;
        if let Some(kernels) = kernels {
            running.launcher.kernels = kernels;
        }
        if let Some(allocated) = allocated {
            ((running.particles, running.solver), running.dimensions) = (allocated, dimensions);
        }
        let Some(mut particles) = particles else {
            mark.progress()
                .into_iter()
                .for_each(|marked| carry_over(marked, [&old, scene], compression));
            return Ok(());
        };
        for particle in &mut particles {
            particle.position.0[3] = material_indices[particle.material()] as f32;
        }
        running.load(&State { spacing, progress, particles })?;
        mark.renew(running)
    }

    fn consequences(&self, running: &Stepper) -> Consequences {
        let (Self { scene, code, .. }, present) = (self, &running.environment.materials);
        let material_indices = present.indices_in(&scene.world);
        let materials_in_use = materials::in_use(
            &scene.world,
            present.in_use.iter().map(|&index| material_indices[index]),
        );
        let method = methods::of(scene.solver.method);
        let mut plan = Plan::new(method, running.plan.tuning, scene, &materials_in_use, code);
        plan.features.keep_fields(running.plan.features.dye, running.plan.features.heat);
        Consequences { material_indices, materials_in_use, plan }
    }

    /// The kernels to run from now on, unless the running ones will do. Another change may have
    /// been applied since this one was built, so they are checked again.
    fn take_kernels(&mut self, running: &Stepper) -> Result<Option<Kernels>> {
        let Some(recipe) = self.recipe_for(running)? else { return Ok(None) };
        let built = self.built.take().filter(|kernels| kernels.recipe == recipe);
        Ok(Some(built.map_or_else(|| Kernels::build(&self.context, recipe), Ok)?))
    }

    fn recipe_for(&self, running: &Stepper) -> Result<Option<Recipe>> {
        let recipe = self.consequences(running).plan.recipe(&self.code)?;
        Ok((recipe != running.launcher.kernels.recipe).then_some(recipe))
    }
}

/// Makes a saved state follow a change of its scene, as a running simulation would.
pub fn change_saved(state: &mut State, [old, new]: [&Scene; 2]) -> Result<()> {
    check_periods([old, new])?;
    // Nothing has measured the compression yet.
    let is_bounded = methods::of(old.solver.method).scheme().is_incompressible;
    let compression = if is_bounded { old.solver.tolerance } else { BURIAL_ALLOWANCE };
    carry_over(&mut state.progress, [old, new], compression);
    if old.world.tank.size != new.world.tank.size {
        squeeze(&mut state.particles, state.spacing, old.world.tank.size, new)?;
    }
    Ok(())
}

/// The spacing was fitted to the periods.
fn check_periods([old, new]: [&Scene; 2]) -> Result<()> {
    if old.world.tank.periods() == new.world.tank.periods() {
        return Ok(());
    }
    Err(Error::BadCall(
        "a tank's periods can't change once a scene has begun: start it again".into(),
    ))
}

/// The change was made while the liquid had this mean compression.
fn carry_over(progress: &mut Progress, [old, new]: [&Scene; 2], compression: f64) {
    let [was, is] = [old, new].map(|scene| stage(scene, progress.clock.time(), progress.paddle));
    if progress.solids.carry_over(&was, &is) {
        progress.allowance = progress.allowance.max(BURIAL_ALLOWANCE);
    }
    progress.sources.nozzle_travel.resize(new.world.emitters.len(), 0.0);
    let family = |scene: &Scene| methods::of(scene.solver.method).scheme().family;
    if family(new) != family(old) {
        progress.solver = Sections::default();
    }
    if new.solver.method != old.solver.method || new.solver.tolerance < old.solver.tolerance {
        progress.allowance = progress.allowance.max(compression);
    }
}
