//! The kernels of a recipe: building them, and launching them by name.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::sync::Arc;
use std::thread;

use super::arguments::{Launch, Signature};
use super::part::{Part, Pipeline};
use super::progress::Pending;
use super::recipe::{Module, Recipe};
use super::workers;
use crate::compute::{Context, Error, Kernel, Queue, Result};

const WIDE_GROUP: usize = 256;

pub struct Kernels {
    pub recipe: Recipe,
    /// The size of every work-group. The kernels know it as `GROUP`.
    pub(super) group: usize,
    pub(super) by_name: HashMap<&'static str, Entry>,
}

/// A kernel, which is made when it is first needed.
pub(super) struct Entry {
    pub signature: Signature,
    part: Arc<Part>,
    kernel: OnceCell<Kernel>,
    /// Until the driver has compiled it.
    pending: Option<Pending>,
}

impl Entry {
    #[cfg(test)]
    pub fn is_built(&self) -> bool {
        self.kernel.get().is_some()
    }

    pub fn kernel(&self) -> Result<&Kernel> {
        if let Some(kernel) = self.kernel.get() {
            return Ok(kernel);
        }
        let kernel = self.part.program()?.kernel(self.signature.name)?;
        Ok(self.kernel.get_or_init(|| kernel))
    }
}

impl Kernels {
    /// In a live window, this leaves the deferred kernels to the workers. One that is launched before
    /// they have got to it is built then.
    pub fn build(context: &Context, recipe: Recipe) -> Result<Self> {
        Self::build_for(Pipeline::of(context.device()), workers::take_deferred(), context, recipe)
    }

    pub(super) fn build_for(
        pipeline: Pipeline,
        defers: bool,
        context: &Context,
        recipe: Recipe,
    ) -> Result<Self> {
        let mut group = recipe.group;
        loop {
            // A mistake in an edited kernel must show at once. So must a kernel's need for smaller
            // work-groups, on a device where another has had that need.
            let may_defer = defers && !recipe.is_edited && group == recipe.group;
            let parts = Part::split(pipeline, context, &recipe, group, may_defer);
            let by_name = build_parts(pipeline, &parts)?;
            // A kernel's largest work-group is known only once it is built. On Apple's CPUs it is 1
            // if the kernel has a barrier.
            let built = by_name.values().filter_map(|entry| entry.kernel.get());
            match built.map(|kernel| kernel.largest_work_group().max(1)).min() {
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
        let entry = self.by_name.get(name);
        let entry = entry.ok_or_else(|| Error::Refused(format!("`{name}` is not built")))?;
        if entry.pending.as_ref().is_some_and(Pending::finish) {
            workers::ensure_going_on()?;
        }
        entry.kernel()
    }
}

/// Builds the parts that are not deferred, together with any workers.
fn build_parts(pipeline: Pipeline, parts: &[Arc<Part>]) -> Result<HashMap<&'static str, Entry>> {
    parts.iter().rev().for_each(|part| part.offer());
    let mut by_name = HashMap::new();
    for part in parts {
        for &signature in &part.kernels {
            let is_awaited = match pipeline {
                Pipeline::AtBuild => !part.is_deferred,
                Pipeline::AtLaunch => !signature.is_deferred,
            };
            let pending = is_awaited.then(Pending::new);
            let entry = Entry { signature, part: part.clone(), kernel: OnceCell::new(), pending };
            by_name.insert(signature.name, entry);
        }
    }
    let mut left = Vec::from_iter(parts.iter().filter(|part| !part.is_deferred));
    while !left.is_empty() {
        // This thread waits for a worker only when nothing else is left to build.
        let free = left.iter().rposition(|part| !part.is_being_built());
        for signature in &left.remove(free.unwrap_or(0)).kernels {
            let entry = &by_name[signature.name];
            entry.kernel()?;
            if pipeline == Pipeline::AtBuild {
                entry.pending.as_ref().map(Pending::finish);
            }
        }
    }
    Ok(by_name)
}

/// Returns a build thread's result, or resumes its panic in this thread.
pub fn joined<T>(outcome: thread::Result<T>) -> T {
    outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
