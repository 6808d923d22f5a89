//! From modules to built kernels.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context as _, Result};

use super::arguments::{Launch, Signature};
use super::files::Includer;
use crate::compute::{Context, Kernel, Program, Queue, Source};

/// Some files in `kernels/`, and the kernels that they define. `kernels!` declares one.
#[derive(Clone, Copy, Debug)]
pub struct Module {
    pub files: &'static [&'static str],
    pub kernels: &'static [Signature],
}

/// Everything that decides what is built: one program or more.
#[derive(Clone, Debug, Default)]
pub struct Recipe {
    programs: Vec<(Vec<Source>, Vec<Signature>)>,
}

impl PartialEq for Recipe {
    fn eq(&self, other: &Self) -> bool {
        let [own, others] = [self, other].map(|it| it.programs.iter().map(|(sources, _)| sources));
        own.eq(others)
    }
}

impl Recipe {
    /// Adds a program. Files in `folder` replace the built-in ones, and `appendix` comes last.
    pub fn add(
        &mut self,
        declarations: String,
        modules: &[Module],
        folder: Option<&Path>,
        appendix: Option<&Source>,
    ) -> Result<()> {
        let mut includer = Includer::new(folder);
        includer.sources.push(Source::new("declarations", declarations));
        for file in modules.iter().flat_map(|module| module.files) {
            includer.include(file)?;
        }
        includer.sources.extend(appendix.cloned());
        let kernels = modules.iter().flat_map(|module| module.kernels).copied().collect();
        self.programs.push((includer.sources, kernels));
        Ok(())
    }
}

/// Faster, and still the same on every run. Unlike `-cl-fast-relaxed-math`, NaN stays visible.
const OPTIONS: &str = "-cl-mad-enable -cl-no-signed-zeros -cl-denorms-are-zero";

pub struct Kernels {
    pub recipe: Recipe,
    pub(super) by_name: HashMap<&'static str, (Signature, Kernel)>,
}

impl Kernels {
    pub fn build(context: &Context, recipe: Recipe) -> Result<Self> {
        Self::build_with(context, recipe, OPTIONS)
    }

    pub(super) fn build_with(context: &Context, recipe: Recipe, options: &str) -> Result<Self> {
        let mut by_name = HashMap::new();
        for (sources, signatures) in &recipe.programs {
            let program = Program::build(context, sources, options)?;
            for signature in signatures {
                by_name.insert(signature.name, (*signature, program.kernel(signature.name)?));
            }
        }
        Ok(Self { recipe, by_name })
    }

    /// Takes a module's kernels out, for another thread to launch.
    pub fn split_off(&mut self, module: Module) -> Self {
        let taken = module.kernels.iter().filter_map(|it| self.by_name.remove_entry(it.name));
        Self { by_name: taken.collect(), recipe: Recipe::default() }
    }

    /// Enqueues at least `items` work items, and at least one group.
    pub fn run<L: Launch>(
        &self,
        queue: &Queue,
        items: usize,
        group: usize,
        launch: L,
    ) -> Result<()> {
        let name = L::SIGNATURE.name;
        let (_, kernel) =
            self.by_name.get(name).with_context(|| format!("`{name}` is not built"))?;
        let mut arguments = Vec::with_capacity(32);
        launch.bind(&mut arguments);
        Ok(queue.run_groups(kernel, items.max(1), group, &arguments)?)
    }
}
