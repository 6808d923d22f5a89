//! A new scene and code for a running simulation.

use std::collections::BTreeSet;

use anyhow::Result;

use super::configuration::{Code, Features, Tuning};
use super::environment::Environment;
use super::{materials, methods};
use crate::compute::Context;
use crate::launch::{Kernels, Launcher, Recipe};
use crate::scene::Scene;

/// Its kernels can be built on any thread.
pub struct Change {
    context: Context,
    pub(super) scene: Scene,
    code: Code,
    tuning: Tuning,
    /// What to build, unless the running kernels will do.
    recipe: Result<Option<Recipe>>,
    built: Option<Kernels>,
}

/// What a change means to the simulation as it is at some moment.
pub(super) struct Consequences {
    /// The new index of each present material.
    pub material_indices: Vec<usize>,
    pub materials_in_use: BTreeSet<usize>,
    pub features: Features,
}

impl Change {
    pub(super) fn new(
        launcher: &Launcher,
        running: &Environment,
        tuning: Tuning,
        scene: &Scene,
        code: &Code,
    ) -> Self {
        let (context, scene, code) =
            (launcher.queue.context().clone(), scene.clone(), code.clone());
        let mut change = Self { context, scene, code, tuning, recipe: Ok(None), built: None };
        change.recipe = change.recipe_for(launcher, running);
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

    pub(super) fn consequences(&self, running: &Environment) -> Consequences {
        let material_indices = running.materials.indices_in(&self.scene);
        let present = running.materials.in_use.iter().map(|&index| material_indices[index]);
        let materials_in_use = materials::in_use(&self.scene, present);
        let mut features = Features::of(&self.scene, &materials_in_use, &self.code);
        features.dye |= running.features.dye;
        Consequences { material_indices, materials_in_use, features }
    }

    /// The kernels to run from now on, unless the running ones will do. Another change may have
    /// been applied since this one was built, so they are checked again.
    pub(super) fn take_kernels(
        &mut self,
        launcher: &Launcher,
        running: &Environment,
    ) -> Result<Option<Kernels>> {
        let Some(recipe) = self.recipe_for(launcher, running)? else { return Ok(None) };
        let built = self.built.take().filter(|kernels| kernels.recipe == recipe);
        built.map_or_else(|| Kernels::build(&self.context, recipe), Ok).map(Some)
    }

    fn recipe_for(&self, launcher: &Launcher, running: &Environment) -> Result<Option<Recipe>> {
        let recipe = methods::recipe(self.tuning, self.consequences(running).features, &self.code)?;
        Ok((recipe != launcher.kernels.recipe).then_some(recipe))
    }
}
