//! Divides a recipe into the programs that suit a driver, so that they can be built side by side.

use std::sync::{Arc, OnceLock};

use super::arguments::Signature;
use super::job::{Job, Unit, WarmUp};
use super::recipe::{Recipe, device_defines};
use super::workers;
use crate::compute::{Context, Device, Program, Result, Source};
use crate::files::cache::{Cache, Key};

/// Each program costs a driver some time of its own, and the largest decides when all are done.
const KERNELS_IN_PART: usize = 3;
/// Most deferred kernels are small.
const DEFERRED_IN_PART: usize = 8;

/// When a driver makes a kernel's machine code.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pipeline {
    /// In `clBuildProgram`. So small programs are best, and their binaries are worth keeping.
    AtBuild,
    /// At the kernel's first launch, as PoCL does. It keeps the code in a cache of its own, and
    /// asking for a binary would compile every kernel, in a general form that is never used.
    AtLaunch,
}

impl Pipeline {
    pub fn of(device: &Device) -> Self {
        let version = device.handle.version().unwrap_or_default().to_lowercase();
        if version.contains("pocl") { Self::AtLaunch } else { Self::AtBuild }
    }
}

/// One OpenCL program, with some of a recipe's kernels.
pub struct Part {
    context: Context,
    pipeline: Pipeline,
    unit: Arc<Unit>,
    key: Key,
    /// The size of a work-group, if workers may warm its kernels up.
    warm_up_group: Option<usize>,
    pub kernels: Vec<Signature>,
    pub is_deferred: bool,
    program: OnceLock<Program>,
}

impl Part {
    pub fn split(
        pipeline: Pipeline,
        context: &Context,
        recipe: &Recipe,
        group: usize,
        may_defer: bool,
    ) -> Vec<Arc<Self>> {
        let defines = [device_defines(group, context.device().platform.is_rusticl())];
        let mut parts = Vec::new();
        for (sources, kernels) in &recipe.programs {
            let mut add = |sources: &[Source], kernels: &[Signature], is_deferred| {
                let unit = Arc::new(Unit::new([&defines, sources].concat()));
                parts.push(Arc::new(Self {
                    context: context.clone(),
                    pipeline,
                    key: unit.key(context.device()),
                    unit,
                    warm_up_group: (recipe.can_warm_up && !recipe.is_edited).then_some(group),
                    kernels: kernels.to_vec(),
                    is_deferred,
                    program: OnceLock::new(),
                }));
            };
            if pipeline == Pipeline::AtLaunch {
                add(sources, kernels, false);
                continue;
            }
            let (deferred, first): (Vec<_>, Vec<_>) = kernels.iter().partition(|it| it.is_deferred);
            for kernels in first.chunks(KERNELS_IN_PART).chain(deferred.chunks(DEFERRED_IN_PART)) {
                let sources = Vec::from_iter(sources.iter().map(|it| keep_only(kernels, it)));
                add(&sources, kernels, may_defer && kernels[0].is_deferred);
            }
        }
        parts
    }

    /// Lets the workers build it, unless that has been done before.
    pub fn offer(&self) {
        let Some(cache) = Cache::shared().filter(|_| workers::are_enabled()) else { return };
        let offer = |key, warm_up, is_deferred| {
            let is_new = !cache.has(key);
            if is_new {
                let job = Job { unit: self.unit.clone(), key, warm_up };
                workers::offer(self.context.device(), job, is_deferred);
            }
            is_new
        };
        if self.pipeline == Pipeline::AtBuild {
            offer(self.key, None, self.is_deferred);
            return;
        }
        let Some(group) = self.warm_up_group else { return };
        // This process starts at the other end, so the two seldom compile the same kernel at once.
        for signature in self.kernels.iter().rev() {
            // The driver's cache can't be seen from here, so an empty entry stands for a kernel in it.
            // A worker makes that entry, unless this process is about to launch the kernel anyway.
            let (key, warm_up) =
                (Key::of((self.key, signature.name)), WarmUp::of(signature, group));
            if offer(key, Some(warm_up), signature.is_deferred) && !signature.is_deferred {
                cache.put(key, &[]);
            }
        }
    }

    pub fn is_being_built(&self) -> bool {
        workers::is_running(self.key)
    }

    pub fn program(&self) -> Result<&Program> {
        if let Some(program) = self.program.get() {
            return Ok(program);
        }
        workers::withdraw(self.key);
        workers::ensure_going_on()?;
        let program = match self.pipeline {
            Pipeline::AtLaunch => self.unit.compile(&self.context)?,
            Pipeline::AtBuild => self.unit.load_or_compile(&self.context)?,
        };
        Ok(self.program.get_or_init(|| program))
    }
}

/// A source with the lines of all other kernels left empty, so that a compiler spends no time on them.
fn keep_only(kernels: &[Signature], source: &Source) -> Source {
    let is_other_kernel = |code: &str| {
        let name = code.strip_prefix("kernel void ").and_then(|rest| rest.split_once('('));
        name.is_some_and(|(name, _)| kernels.iter().all(|kept| kept.name != name.trim()))
    };
    let mut kept = String::with_capacity(source.text.len());
    // The number of open braces, while within a kernel that is left out.
    let mut depth = None;
    for line in source.text.lines() {
        let code = line.split("//").next().unwrap_or_default();
        match depth.or_else(|| is_other_kernel(code).then_some(0)) {
            None => kept += line,
            Some(before) => {
                let closed = code.matches('}').count();
                let after = (before + code.matches('{').count()).saturating_sub(closed);
                depth = (after > 0 || closed == 0).then_some(after);
            }
        }
        kept.push('\n');
    }
    Source::new(source.name.clone(), kept)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::launch::PREFIX_SUM;

    #[test]
    fn other_kernels_are_left_out_and_every_line_keeps_its_number() {
        let text = "int shared(void) { return 1; }\nkernel void other(int a,\n  int b)\n{ // }\n  if (a) { b = 1; }\n}\n\
                    kernel void short_one() {}\nkernel void sum_blocks() {\n}\n";
        let kept = keep_only(PREFIX_SUM.kernels, &Source::new("a.cl", text));
        let expected =
            "int shared(void) { return 1; }\n\n\n\n\n\n\nkernel void sum_blocks() {\n}\n";
        assert_eq!(kept, Source::new("a.cl", expected));
    }
}
