//! What is to be built: the sources of each program, and the kernels in it.

use std::path::Path;

use super::arguments::Signature;
use super::files::Includer;
use super::isolation::barrier;
use crate::compute::{Result, Source};

/// Some files in `kernels/`, and the kernels that they define. `kernels!` declares one.
#[derive(Clone, Copy, Debug)]
pub struct Module {
    pub files: &'static [&'static str],
    pub kernels: &'static [Signature],
}

/// Everything that decides what is built: one program or more.
#[derive(Clone, Debug)]
pub struct Recipe {
    pub(super) group: usize,
    pub(super) programs: Vec<(Vec<Source>, Vec<Signature>)>,
    /// Whether files on disk may replace the built-in ones, and so any kernel may have a mistake.
    pub(super) is_edited: bool,
    /// Whether every kernel does no harm if all its arguments are zero, so that workers may launch it.
    pub(super) can_warm_up: bool,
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
        Self { group, programs: Vec::new(), is_edited: false, can_warm_up: false }
    }

    /// Lets workers warm the kernels up. The test `warm_up_all` must pass on the recipe.
    pub fn with_warm_up(self) -> Self {
        Self { can_warm_up: true, ..self }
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
        self.is_edited |= folder.is_some();
        let kernels = modules.iter().flat_map(|module| module.kernels).copied().collect();
        self.programs.push((includer.sources, kernels));
        Ok(())
    }
}

/// They come first in every program.
pub(super) fn device_defines(group: usize, is_rusticl: bool) -> Source {
    Source::new(
        "device",
        format!("#define GROUP {group}\n#define RUSTICL {}\n", u8::from(is_rusticl)),
    )
}
