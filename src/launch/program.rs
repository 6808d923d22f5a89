//! Builds modules into OpenCL programs, and launches their kernels.

use std::collections::HashMap;
use std::path::Path;
use std::thread;

use super::arguments::{Launch, Signature};
use super::files::Includer;
use super::isolation::barrier;
use crate::compute::{Context, Error, Kernel, Program, Queue, Result, Source};

/// Some files in `kernels/`, and the kernels that they define. `kernels!` declares one.
#[derive(Clone, Copy, Debug)]
pub struct Module {
    pub files: &'static [&'static str],
    pub kernels: &'static [Signature],
}

/// Everything that decides what is built: one program or more.
#[derive(Clone, Debug)]
pub struct Recipe {
    group: usize,
    programs: Vec<(Vec<Source>, Vec<Signature>)>,
}

impl PartialEq for Recipe {
    fn eq(&self, other: &Self) -> bool {
        let [own, others] = [self, other].map(|it| it.programs.iter().map(|(sources, _)| sources));
        self.group == other.group && own.eq(others)
    }
}

impl Recipe {
    /// `group` is the size of work-group that is wanted, a power of two.
    pub fn new(group: usize) -> Self {
        Self { group, programs: Vec::new() }
    }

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
        if let Some(appendix) = appendix {
            let ours = [&[device_defines(self.group, false)], &includer.sources[..]].concat();
            includer.sources.extend([barrier(&ours), appendix.clone()]);
        }
        let kernels = modules.iter().flat_map(|module| module.kernels).copied().collect();
        self.programs.push((includer.sources, kernels));
        Ok(())
    }
}

/// These options are faster, and still give the same bits on every run. Unlike
/// `-cl-fast-relaxed-math`, they keep NaN detectable.
/// Without `-w`, a driver prints its count of warnings to standard error.
const OPTIONS: &str = "-w -cl-mad-enable -cl-no-signed-zeros -cl-denorms-are-zero";

const WIDE_GROUP: usize = 256;

/// They come first in every program.
fn device_defines(group: usize, is_rusticl: bool) -> Source {
    Source::new(
        "device",
        format!("#define GROUP {group}\n#define RUSTICL {}\n", u8::from(is_rusticl)),
    )
}

pub struct Kernels {
    pub recipe: Recipe,
    /// The size of every work-group. The kernels know it as `GROUP`.
    pub(super) group: usize,
    pub(super) by_name: HashMap<&'static str, (Signature, Kernel)>,
}

impl Kernels {
    pub fn build(context: &Context, recipe: Recipe) -> Result<Self> {
        Self::build_with(context, recipe, OPTIONS)
    }

    pub(super) fn build_with(context: &Context, recipe: Recipe, options: &str) -> Result<Self> {
        let (mut group, rusticl) = (recipe.group, context.device().platform.is_rusticl());
        loop {
            let mut by_name = HashMap::new();
            let defines = [device_defines(group, rusticl)];
            for (sources, signatures) in &recipe.programs {
                let program = Program::build(context, &[&defines, &sources[..]].concat(), options)?;
                for signature in signatures {
                    by_name.insert(signature.name, (*signature, program.kernel(signature.name)?));
                }
            }
            // A kernel's largest work-group is known only once it is built. On Apple's CPUs it is 1
            // if the kernel has a barrier.
            match by_name.values().map(|(_, kernel)| kernel.largest_work_group().max(1)).min() {
                Some(most) if most < group => group = 1 << most.ilog2(),
                _ => return Ok(Self { recipe, group, by_name }),
            }
            tracing::debug!("building again, for work-groups of {group}");
        }
    }

    /// Takes some modules' kernels out, for another thread to launch.
    pub fn split_off(&mut self, modules: &[Module]) -> Self {
        let kernels = modules.iter().flat_map(|module| module.kernels);
        let taken = kernels.filter_map(|it| self.by_name.remove_entry(it.name));
        Self { by_name: taken.collect(), recipe: Recipe::new(self.group), group: self.group }
    }

    /// Enqueues at least `items` work items, and at least one group.
    pub fn run<L: Launch>(&self, queue: &Queue, items: usize, launch: L) -> Result<()> {
        self.run_in_groups(queue, items, self.group, launch)
    }

    /// Enqueues a kernel in larger work-groups. It suits a kernel that doesn't use `GROUP`, and is
    /// so short that a GPU would take longer to start small groups than to run them.
    pub fn run_wide<L: Launch>(&self, queue: &Queue, items: usize, launch: L) -> Result<()> {
        let most = self.kernel::<L>()?.largest_work_group().clamp(1, WIDE_GROUP);
        self.run_in_groups(queue, items, 1 << most.ilog2(), launch)
    }

    fn run_in_groups<L: Launch>(
        &self,
        queue: &Queue,
        items: usize,
        group: usize,
        launch: L,
    ) -> Result<()> {
        let mut arguments = Vec::with_capacity(32);
        launch.bind(&mut arguments);
        queue.run_groups(self.kernel::<L>()?, items.max(1), group, &arguments)
    }

    fn kernel<L: Launch>(&self) -> Result<&Kernel> {
        let name = L::SIGNATURE.name;
        let built = self.by_name.get(name).map(|(_, kernel)| kernel);
        built.ok_or_else(|| Error::Refused(format!("`{name}` is not built")))
    }
}

/// Returns a build thread's result, or resumes its panic in this thread.
pub fn joined<T>(outcome: thread::Result<T>) -> T {
    outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
